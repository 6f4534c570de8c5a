import { mock } from 'node:test';
import { afterEach, expect, test, vi } from 'vitest';
import { closedPort } from './redis';
import { sentences } from './support';

const connection = `redis://127.0.0.1:${await closedPort()}`;

const fakers = {
  Vitest: () => vi.useFakeTimers(),
  'node:test': () => mock.timers.enable(),
};

afterEach(() => {
  vi.useRealTimers();
  mock.timers.reset();
});

test.each(
  Object.keys(fakers).flatMap((name) => [
    [name, 'before'],
    [name, 'after'],
  ]),
)('with the timers of %s, faked %s the import, long work ends and Redis is refused', async (name, when) => {
  vi.resetModules();
  if (when === 'before') fakers[name]();
  const { tagger, train } = await import('../../src');
  const { startWorker } = await import('../../src/parallel/bullmq');
  if (when === 'after') fakers[name]();
  const examples = sentences(5000);
  const model = await train(tagger(), examples, { maxPasses: 1 });
  expect(await model.predictMany(examples.map(({ input }) => input))).toHaveLength(5000);
  await expect(startWorker({ connection })).rejects.toThrow('needs real timers');
});
