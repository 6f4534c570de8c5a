import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { chromium } from 'playwright-core';
import { beforeAll, expect, inject, test } from 'vitest';
import { cases } from './consumer/cases.mjs';
import { here, run } from './project';

const project = inject('project');
const installed = (program: string) => join(here, 'node_modules/.bin', program);

/** Loads dist/index.js with no bundler or import map, under the strictest policy that the docs allow. */
async function inChromium() {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? run(project, 'which', ['chromium']).trim(),
    args: ['--disable-gpu', '--disable-quic'],
  });
  try {
    const page = await browser.newPage();
    const errors: string[] = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    // Every request is answered from here, so there is no server.
    await page.route('**', (route) => {
      const { pathname } = new URL(route.request().url());
      if (pathname !== '/') return route.fulfill({ path: join(project, pathname) });
      return route.fulfill({
        contentType: 'text/html',
        headers: { 'content-security-policy': "script-src 'self' 'wasm-unsafe-eval'" },
        body: '<!doctype html><script type="module" src="page.mjs"></script>',
      });
    });
    await page.goto('http://localhost/');
    const results = await page.evaluate(() => globalThis.results);
    expect(errors).toEqual([]);
    return results;
  } finally {
    await browser.close();
  }
}

/** Bundles as edge platforms do, handing over the wasm as a compiled module. Node compatibility is off. */
async function inWorkerd(condition: string, wasmImport: string) {
  const folder = join(project, condition);
  const { metafile, warnings } = await build({
    entryPoints: [join(project, 'worker.mjs')],
    outfile: join(folder, 'worker.js'),
    bundle: true,
    format: 'esm',
    conditions: [condition, 'worker', 'browser'],
    external: [`./${wasmImport}`],
    metafile: true,
  });
  expect(warnings).toEqual([]);
  expect(Object.values(metafile.outputs)[0].imports.map(({ path }) => path)).toEqual([`./${wasmImport}`]);
  copyFileSync(join(project, 'node_modules/maxmargin/dist/core.wasm'), join(folder, 'core.wasm'));
  writeFileSync(
    join(folder, 'config.capnp'),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (services = [(name = "main", worker = (
      compatibilityDate = "2024-01-01",
      modules = [(name = "worker.js", esModule = embed "worker.js"), (name = "${wasmImport}", wasm = embed "core.wasm")],
    ))]);`,
  );
  return run(folder, installed('workerd'), ['test', 'config.capnp']);
}

const otherRuntimes = {
  'Node with require': () => run(project, process.execPath, ['require.cjs']),
  'Deno with no permissions': () => run(project, installed('deno'), ['run', '--no-prompt', 'import.mjs']),
  Bun: () => run(project, installed('bun'), ['--no-install', 'import.mjs']),
  Chromium: inChromium,
  workerd: () => inWorkerd('workerd', 'core.wasm'),
  'the edge-light build in workerd': () => inWorkerd('edge-light', 'core.wasm?module'),
};

let inNode: Record<string, unknown>;
beforeAll(() => {
  inNode = JSON.parse(run(project, process.execPath, ['import.mjs']));
});

test.each(cases)(
  'Node learns the right output: $name',
  ({ name, expected, summary = (output) => output }) => {
    const { prediction, afterLoading } = inNode[name];
    expect(afterLoading).toEqual(prediction);
    expect(summary(prediction)).toEqual(expected);
  },
);

test.each(Object.entries(otherRuntimes))('%s predicts and saves the same as Node', async (_, results) => {
  expect(JSON.parse(await results())).toEqual(inNode);
});
