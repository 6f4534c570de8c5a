// Real threads, worker processes and Redis. Each run must end with the bytes of one in this process.

import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { load, train } from '../../../src';
import { bullmq } from '../../../src/parallel/bullmq';
import { workspace } from '../../cli/run';
import { inProcess } from '../../parallel/in-process';
import { DIST, useRedis } from '../../parallel/redis';
import { sentences } from '../../parallel/support';
import { sameBytes, workloads } from '../conformance/workloads';

const redis = useRedis();
const { path, read, run, start, succeed, write } = workspace();
const eventually = (look) => expect.poll(look, { timeout: 30_000, interval: 10 });

const [structure, examples, given] = workloads['trees, second order'];
const options = { ...given, shards: 3, tolerance: 0.002 };
const expected = await train(structure, examples, { ...options, executor: inProcess() });

async function expectSameModel(executor, onProgress?) {
  const model = await train(structure, examples, { ...options, executor, onProgress });
  await executor.close();
  expect(model.report).toMatchObject({ stop: 'converged', certificate: 'relaxed' });
  expect(sameBytes(model, expected)).toBe(true);
}

/** Calls `before` after the second pass, and `during` once the next batches are in Redis. */
async function survives(before, during) {
  let mishap: Promise<void> | undefined;
  const jobs = async () => (await redis.keys()).filter((key) => /:jobs:.*-\d+$/.test(key)).length;
  await expectSameModel(bullmq({ connection: redis.url }), async ({ pass }) => {
    if (pass !== 2) return;
    await before();
    mishap = eventually(jobs).toBeGreaterThanOrEqual(options.shards).then(during);
  });
  expect(mishap).toBeDefined();
  await mishap;
}

test('threads', async () => {
  const { threads } = await import(pathToFileURL(join(DIST, 'threads/index.js')).href);
  await expectSameModel(threads(2));
});

test('a worker that is killed with a batch in hand', async () => {
  const worker = await redis.startWorker({ threads: 2 });
  async function freezeAtWork() {
    worker.kill('SIGCONT');
    await sleep(15);
    worker.kill('SIGSTOP');
    await sleep(20);
    return redis.activeJobs();
  }
  await survives(
    () => void worker.kill('SIGSTOP'),
    async () => {
      await eventually(freezeAtWork).toBeGreaterThan(0);
      await worker.kill();
      await redis.startWorker();
    },
  );
  expect(await redis.keys()).toEqual([]);
}, 60_000);

test.each([
  ['jobs that are delivered twice', async () => expect(await redis.duplicateJobs()).toBeGreaterThan(0)],
  ['a Redis that restarts empty', redis.restart],
])(
  '%s',
  async (_, mishap) => {
    const worker = await redis.startWorker({ threads: 2 });
    await survives(
      () => void worker.kill('SIGSTOP'),
      () => mishap().finally(() => void worker.kill('SIGCONT')),
    );
  },
  60_000,
);

const lines = (count) =>
  sentences(count)
    .map((example) => JSON.stringify(example))
    .join('\n');

test.each([
  [
    'a run with shards',
    300,
    () => `--tolerance 0.05 --shards 2 --redis ${redis.url}`,
    '--tolerance 0.05 --shards 2 --threads 1',
  ],
  ['a run on one thread', 3000, () => '--tolerance 0.002', '--tolerance 0.002'],
])(
  '%s that is killed goes on from its --checkpoint',
  async (_, count, flags, plainFlags) => {
    const worker = flags().includes('redis') && (await redis.startWorker({ threads: 2 }));
    write('noisy.jsonl', lines(count));
    const line = `train noisy.jsonl -o ${count}.bin --checkpoint ${count}.run ${flags()}`;
    const child = start(line);
    const closed = once(child, 'close');
    await eventually(() => existsSync(path(`${count}.run`))).toBe(true);
    child.kill('SIGKILL');
    await closed;
    expect(existsSync(path(`${count}.bin`))).toBe(false);
    // A run that began anew would do one pass and write its checkpoint; one that resumes has no pass left to do.
    const kept = read(`${count}.run`);
    expect(run(`${line} --max-passes 1`).status).toBe(0);
    expect(read(`${count}.run`).equals(kept)).toBe(true);
    succeed(line);
    succeed(`train noisy.jsonl -o whole.bin ${plainFlags}`);
    expect(load(read('whole.bin')).report.stop).toBe('converged');
    expect(read(`${count}.bin`).equals(read('whole.bin'))).toBe(true);
    if (worker) await worker.kill();
  },
  90_000,
);

test('--checkpoint never replaces a file that is something else', () => {
  write('few.jsonl', lines(5));
  write('notes.txt', 'my notes');
  for (const [name, message] of [
    ['notes.txt', 'no maxmargin checkpoint'],
    ['few.jsonl', 'it is also an input'],
    ['few.bin', 'a file of its own'],
  ])
    expect(run(`train few.jsonl -o few.bin --checkpoint ${name}`).stderr).toContain(message);
  expect(read('notes.txt').toString()).toBe('my notes');
});
