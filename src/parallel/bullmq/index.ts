/** @module bullmq */

import { optionError } from '../../../bindings/errors';
import type { Executor } from '../../base/executor';
import { suggest } from '../../base/option-specs';
import { describe, isRecord } from '../../base/values';
import { executorOn } from '../executor';
import { ThreadPool } from '../threads/pool';
import { Server } from './connection';
import { RedisTransport } from './transport';
import type { BullmqOptions, Worker, WorkerOptions } from './types';
import { serve } from './worker';

export type { Connection } from './types';
export type { BullmqOptions, Executor, Worker, WorkerOptions };

/** It never shows a value, which might be a URL with its password. */
function checkNames(caller: string, options: unknown, known: readonly string[]): void {
  if (!isRecord(options) || options.connection === undefined)
    throw optionError(`${caller} needs a connection, as in ${caller}({ connection: 'redis://host:6379' })`);
  const stranger = Object.keys(options).find((name) => !known.includes(name) && options[name] !== undefined);
  if (stranger !== undefined)
    throw optionError(`unknown option ${describe(stranger)}; ${suggest(stranger, known)}`);
}

/**
 * An executor on the workers that serve a Redis; `maxmargin worker` and `startWorker` start one. It is connected only
 * while it has work. It needs the packages bullmq and ioredis.
 */
export function bullmq(options: BullmqOptions): Executor {
  checkNames('bullmq', options, ['connection', 'timeout']);
  const { connection, timeout } = options;
  if (timeout !== undefined && !(typeof timeout === 'number' && timeout >= 1000))
    throw optionError('timeout must be a number of milliseconds, from 1000 up');
  const server = new Server(connection);
  return executorOn((signal) => RedisTransport.open(server, timeout, signal));
}

/** Does the jobs of every `bullmq()` executor on this Redis, until it is closed. It resolves once it is connected. */
export async function startWorker(options: WorkerOptions): Promise<Worker> {
  checkNames('startWorker', options, ['connection', 'threads', 'log']);
  const { connection, threads, log = (): void => {} } = options;
  if (typeof log !== 'function') throw optionError('log must be a function');
  return serve(new Server(connection), new ThreadPool(threads), log);
}
