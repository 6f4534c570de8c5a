import { expect, test } from 'vitest';
import { type Context, withRun } from '../../src/model/executor';
import { inProcess } from '../../src/parallel/in-process';
import { tasks } from '../../src/parallel/tasks';

Object.assign(tasks, {
  async double(key: string, { fetch, share, cache }: Context) {
    cache.set('visits', Number(cache.get('visits') ?? 0) + 1);
    const doubled = (await fetch<Float64Array>(key)).map((value) => 2 * value);
    return { key: share(doubled), visits: cache.get('visits') };
  },
});

test.each([false, true])('a task hands its result to the next by key; erratic: %s', async (isErratic) => {
  const executor = inProcess(2, { isErratic });
  for (let again = 0; again < 2; again++) {
    await withRun(executor, undefined, async (run) => {
      let last = { key: run.share(new Float64Array(10_000).fill(1)), visits: 0 };
      for (let round = 0; round < 5; round++) {
        const next = await run.perform('double' as never, last.key as never, { lane: 1 });
        run.release(last.key);
        last = next;
      }
      expect(await run.fetch(last.key)).toEqual(new Float64Array(10_000).fill(32));
      expect(last.visits).toBe(5);
      // Only the first value goes out: a worker keeps those that it made.
      expect(Math.round(run.traffic.sent / 80_000)).toBe(isErratic ? 2 : 1);
    });
  }
});
