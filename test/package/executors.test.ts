import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { closedPort } from '../parallel/redis';
import { installed, run } from './project';

const project = inject('project');

test.each([
  ['Node', process.execPath, ['threads.mjs'], 1],
  ['Node with require, and with both module formats at once', process.execPath, ['threads.cjs'], 3],
  ['Deno', installed('deno'), ['run', '--no-prompt', '--allow-read', '--allow-env', 'threads.mjs'], 1],
  ['Bun', installed('bun'), ['--no-install', 'threads.mjs'], 1],
])('threads work in %s, and let the process end', (_, program, args, checks) => {
  expect(run(project, program, args)).toBe('same\n'.repeat(checks));
});

test('bullmq and ioredis are not installed with the package, and their absence is explained', async () => {
  const connection = `redis://127.0.0.1:${await closedPort()}`;
  const remedy = 'run: npm install bullmq ioredis';
  const maxmargin = join(project, 'node_modules/.bin/maxmargin');
  expect(() => run(project, maxmargin, ['worker', '--redis', connection])).toThrow(remedy);
  const script = `require('maxmargin/bullmq').startWorker({ connection: '${connection}' }).catch((e) => console.log(e.message))`;
  expect(run(project, process.execPath, ['--eval', script])).toContain(remedy);
});
