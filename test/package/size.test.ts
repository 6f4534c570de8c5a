import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { entrySize } from '../../bench/harness/entry-size';
import { run } from './project';

const project = inject('project');
const dist = join(project, 'node_modules/maxmargin/dist');

test('the main entry is at most 200 KB gzipped, wasm included, bundled or as it is', () => {
  for (const bytes of Object.values(entrySize(join(dist, 'index.js')))) {
    expect(bytes).toBeLessThanOrEqual(200_000);
    // No count that leaves the wasm out could reach this.
    expect(bytes).toBeGreaterThan(statSync(join(dist, 'core.wasm')).size / 2.5);
  }
});

test.each([
  ['import', "await import('maxmargin')", 'module'],
  ['require', "require('maxmargin')", 'commonjs'],
])('errors and models keep their names through minifying: %s', (_, library, type) => {
  const script = `const { load, tagger, train } = ${library};
    try { load(new Uint8Array()); } catch (error) { console.log(error); }
    train(tagger(), [{ input: ['a', 'b'], output: ['A', 'B'] }]).then(console.log);`;
  const output = run(project, process.execPath, [`--input-type=${type}`, '--eval', script]);
  expect(output).toMatch(/^ModelError: the model file is empty$/m);
  expect(output).toMatch(/^TrainedModel \{$/m);
});
