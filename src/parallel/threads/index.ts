/** @module threads */

import type { Executor } from '../../base/executor';
import { executorOn } from '../executor';
import { ThreadPool } from './pool';

export type { Executor };

/**
 * An executor on `count` threads of this process; by default, one for each core. Threads start when there is work
 * for them, and idle ones do not keep the process alive. In `predictMany` the caller's thread is one of the `count`.
 */
export function threads(count?: number): Executor {
  const pool = new ThreadPool(count);
  return executorOn(
    async () => pool,
    () => pool.stop(),
    () => pool.prepare(),
  );
}
