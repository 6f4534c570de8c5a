/** @module threads */

import type { Executor } from '../../base/executor';
import { executorOn } from '../executor';
import { ThreadPool } from './pool';

export type { Executor };

/**
 * An executor on `count` threads of this process; by default, one for each core. One starts ahead of the work and
 * the rest as it needs them. Idle ones do not keep the process alive. In `predictMany` the caller's thread is one of the `count`.
 */
export function threads(count?: number): Executor {
  const pool = new ThreadPool(count);
  if (pool.workers > 1) pool.startSoon();
  return executorOn(
    async () => pool,
    () => pool.stop(),
  );
}
