// The package inside other programs: test runners and bundles.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, onTestFinished, test } from 'vitest';
import { emptyProject, installed, run } from './project';

const project = inject('project');

test.each([
  ['node', {}],
  ['jsdom', {}],
  ['node', { enableGlobally: true }],
  ['jsdom', { enableGlobally: true }],
  ['node', { enableGlobally: true, legacyFakeTimers: true }],
])('under Jest in %s, with the fake timers %j', (testEnvironment, fakeTimers) => {
  const config = { testEnvironment, fakeTimers, testRegex: 'jest-suite.cjs', transform: {} };
  const flags = ['--config', JSON.stringify(config), '--json', '--runInBand', '--no-watchman'];
  expect(JSON.parse(run(project, installed('jest'), flags))).toMatchObject({ numPassedTests: 2 });
});

test.each([
  ['esm', 'bundle.mjs'],
  ['cjs', 'bundle.cjs'],
])('a bundle as %s has threads beside the package, and says what it lacks elsewhere', (format, file) => {
  const program = `
    import * as library from 'maxmargin';
    import * as pool from 'maxmargin/threads';
    import { checkThreads } from './threads-scenario.mjs';
    checkThreads(library, pool);`;
  const elsewhere = emptyProject();
  onTestFinished(() => rmSync(elsewhere, { recursive: true }));
  function runBundleIn(folder: string) {
    const flags = ['--bundle', '--platform=node', `--format=${format}`, `--outfile=${join(folder, file)}`];
    run(project, installed('esbuild'), flags, program);
    return run(folder, process.execPath, [file]);
  }
  expect(runBundleIn(project)).toBe('same\n');
  expect(() => runBundleIn(elsewhere)).toThrow('mark maxmargin as external');
});
