// Threads run dist/, so build it first.

import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import { describe, expect, onTestFinished, test } from 'vitest';
import { crossValidate, train } from '../../src';
import { withRun } from '../../src/base/executor';
import { threads } from '../../src/parallel/threads';
import { workloads } from '../train/conformance/workloads';
import { keepsTheContract } from './contract';
import { performFit, sentences, startEndless, structure } from './support';

describe('threads', () => keepsTheContract(() => threads(2)));

test.each([0, 1.5, -1, '2', 1e6, null])('threads(%j) is refused', (count) => {
  expect(() => threads(count as number)).toThrow('threads must be a whole number from 1 to 1024');
});

test('a thread starts while slow examples are read, but not for a structure that has no use for it', async () => {
  let started = 0;
  const count = () => started++;
  process.on('worker', count);
  onTestFinished(() => void process.off('worker', count));
  const executor = threads(2);
  onTestFinished(executor.close);
  for (const [name, expected] of [
    ['tagger', 0],
    ['grammar', 1],
  ] as const) {
    const [kind, examples] = workloads[name];
    async function* slowly() {
      yield* examples;
      await sleep(100);
      expect(started).toBe(expected);
    }
    await train(kind, slowly(), { executor, maxPasses: 1 });
  }
});

test('a fit whose thread is lost is done again, but not for ever', async () => {
  const started: Worker[] = [];
  const note = (worker: Worker) => started.push(worker);
  process.on('worker', note);
  onTestFinished(() => void process.off('worker', note));
  const executor = threads(1);
  onTestFinished(executor.close);
  const examples = sentences(2000);
  const options = { folds: 2, solver: 'subgradient', maxPasses: 100 } as const;
  const onProgress = () => void started[0].terminate();
  expect(await crossValidate(structure, examples, { ...options, executor, onProgress })).toEqual(
    await crossValidate(structure, examples, options),
  );
  expect(started).toHaveLength(2);
  const killer = setInterval(() => started.at(-1).terminate(), 20);
  onTestFinished(() => clearInterval(killer));
  await expect(
    crossValidate(structure, examples, { ...options, executor, maxPasses: 1e9 }),
  ).rejects.toMatchObject({
    code: 'executor',
    message: expect.stringContaining('a job lost its thread 3 times'),
  });
});

test('a thread that is lost while it is idle is replaced', async () => {
  const started = once(process, 'worker');
  const executor = threads(1);
  onTestFinished(executor.close);
  await withRun(executor, undefined, async (run) => {
    await performFit(run, 1);
    await (await started)[0].terminate();
    expect((await performFit(run, 2)).report.passes).toBe(2);
  });
});

test('jobs wait their turn, even if one that waits and the one at work are given up', async () => {
  const executor = threads(1);
  onTestFinished(executor.close);
  await withRun(executor, undefined, async (run) => {
    const [first, second] = [new AbortController(), new AbortController()];
    await startEndless(run, { signal: first.signal });
    const dropped = performFit(run, 1e9, { signal: second.signal });
    const kept = [1, 2, 3].map((passes) => performFit(run, passes));
    second.abort('no');
    await expect(dropped).rejects.toBe('no');
    first.abort();
    expect((await Promise.all(kept)).map(({ report }) => report.passes)).toEqual([1, 2, 3]);
  });
});
