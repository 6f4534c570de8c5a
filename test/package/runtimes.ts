import { join, relative } from 'node:path';
import { expect } from 'vitest';
import { withPage } from './chromium';
import { installed, run } from './project';
import { bundleWorker } from './workerd';

/** Loads dist/ with no bundler or import map, under the strictest policy that the docs allow. */
const inChromium = (project: string, script: string) =>
  withPage(async (page) => {
    // Every request is answered from here, so there is no server.
    await page.route('**', (route) => {
      const { pathname } = new URL(route.request().url());
      if (pathname !== '/') return route.fulfill({ path: join(project, pathname) });
      return route.fulfill({
        contentType: 'text/html',
        headers: { 'content-security-policy': "script-src 'self' 'wasm-unsafe-eval'" },
        body: `<!doctype html><script type="module" src="${relative(project, script)}"></script>`,
      });
    });
    await page.goto('http://localhost/');
    return page.evaluate(() => globalThis.results);
  });

async function inWorkerd(scripts: string, condition: string, wasmImport: string) {
  const folder = join(scripts, condition);
  expect(await bundleWorker(join(scripts, 'worker.mjs'), folder, condition, '2024-01-01')).toEqual([
    wasmImport,
  ]);
  return run(folder, installed('workerd'), ['test', 'config.capnp']);
}

/**
 * For each runtime but Node with `import`, what its script in the folder `scripts` gives. A worker must import the
 * file `wasm` and no other.
 */
export const otherRuntimes = (project: string, scripts: string, wasm: string) =>
  Object.entries({
    'Node with require': () => run(scripts, process.execPath, ['require.cjs']),
    'Deno with no permissions': () => run(scripts, installed('deno'), ['run', '--no-prompt', 'import.mjs']),
    Bun: () => run(scripts, installed('bun'), ['--no-install', 'import.mjs']),
    Chromium: () => inChromium(project, join(scripts, 'page.mjs')),
    workerd: () => inWorkerd(scripts, 'workerd', wasm),
    'the edge-light build in workerd': () => inWorkerd(scripts, 'edge-light', `${wasm}?module`),
  });
