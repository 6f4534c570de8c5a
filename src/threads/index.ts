import { setImmediate } from 'node:timers/promises';
import type { Executor } from '../model/executor';
import { isFake, nextTurn } from '../model/timers';
import { executorOn } from '../parallel/coordinator';
import { ThreadPool } from './pool';

export type { Executor };

/**
 * An executor on `count` threads of this process; by default, one for each core. Threads start when there is work
 * for them, and idle ones do not keep the process alive. In `predictMany` the caller's thread is one of the `count`.
 */
export function threads(count?: number): Executor {
  const pool = new ThreadPool(count);
  let runCount = 0;
  return executorOn(
    (supply) => {
      const run = String(runCount++);
      return {
        workers: pool.size,
        neighbours: {
          start: (lanes) => pool.start(run, lanes),
          listen: () => (isFake(setTimeout) ? nextTurn() : setImmediate()),
        },
        deliver: (order) => pool.perform({ run, order, supply }),
        end: async () => pool.forget(run),
      };
    },
    () => pool.stop(),
  );
}
