// Threads run dist/, so build it first.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import { describe, expect, onTestFinished, test } from 'vitest';
import { crossValidate } from '../../src';
import { withRun } from '../../src/model/executor';
import { inProcess } from '../../src/parallel/in-process';
import { threads } from '../../src/threads';
import { keepsTheContract } from './contract';
import { fitData, sentences, startEndless, structure } from './support';

describe('in process', () => keepsTheContract(() => inProcess(2)));
describe('threads', () => keepsTheContract(() => threads(2)));

test.each([0, 1.5, -1, '2', 1e6, null])('threads(%j) is refused', (count) => {
  expect(() => threads(count as number)).toThrow('threads must be a whole number from 1 to 1024');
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
  ).rejects.toMatchObject({ code: 'executor', message: 'a job lost its thread 3 times' });
});

test('the jobs of a lane wait their turn in the thread, even if one of them is given up', async () => {
  const executor = threads(1);
  onTestFinished(executor.close);
  await withRun(executor, undefined, async (run) => {
    const [first, second] = [new AbortController(), new AbortController()];
    await startEndless(run, { lane: 0, signal: first.signal });
    const notes: string[] = [];
    const fit = (name: string, signal?: AbortSignal) =>
      run.perform('fitFold', fitData(run, 2), { lane: 0, signal, onNote: () => notes.push(name) });
    const [dropped, ...kept] = [fit('dropped', second.signal), ...[...'abcde'].map((name) => fit(name))];
    second.abort('no');
    await expect(dropped).rejects.toBe('no');
    await sleep(100);
    expect(notes).toEqual([]);
    first.abort();
    for (const { report } of await Promise.all(kept)) expect(report.passes).toBe(2);
    expect(notes).toEqual(notes.toSorted());
  });
});
