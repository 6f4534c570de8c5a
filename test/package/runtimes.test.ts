import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, inject, test } from 'vitest';
import { withPage } from './chromium';
import { cases } from './consumer/cases.mjs';
import { formatCases, inferenceCases } from './consumer/entry-cases.mjs';
import { installed, repository, run } from './project';
import { bundleWorker } from './workerd';

const project = inject('project');

/** Loads dist/index.js with no bundler or import map, under the strictest policy that the docs allow. */
const inChromium = () =>
  withPage(async (page) => {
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
    return page.evaluate(() => globalThis.results);
  });

async function inWorkerd(condition: string, wasmImport: string) {
  const folder = join(project, condition);
  expect(await bundleWorker(join(project, 'worker.mjs'), folder, condition, '2024-01-01')).toEqual([
    wasmImport,
  ]);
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
  const bytes = readFileSync(join(repository, 'test/formats/import/fixtures/orders.crfsuite'));
  writeFileSync(
    join(project, 'files.mjs'),
    `export const crfsuiteModel = new Uint8Array([${bytes.join()}]);`,
  );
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

test.each([
  ['formats', formatCases],
  ['inference', inferenceCases],
])('in Node, each function of maxmargin/%s gives the right result', (entry, calls) => {
  const expected = Object.entries(calls).map(([name, [, result]]) => [name, result]);
  expect(inNode[entry]).toEqual(Object.fromEntries(expected));
});

test.each(Object.entries(otherRuntimes))(
  '%s reads, solves, predicts and saves the same as Node',
  async (_, results) => {
    expect(JSON.parse(await results())).toEqual(inNode);
  },
);
