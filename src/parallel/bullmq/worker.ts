// A worker process: its connections, and BullMQ's loop that takes jobs from the queue.

import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { version } from '../../../package.json';
import { count } from '../../base/values';
import type { ThreadPool } from '../threads/pool';
import { atMost, isRefusal, loadPeers, type Server } from './connection';
import { Processor } from './processor';
import {
  type JobReference,
  openQueue,
  PREFIX,
  QUEUE,
  sweep,
  TICK_MILLISECONDS,
  workerChannel,
} from './store';
import type { Worker } from './types';

/** A caller that is killed leaves the queue behind, so an idle worker tries this often to delete it. */
const SWEEP_MILLISECONDS = 2000;
const CLOSE_MILLISECONDS = 1000;

const QUEUE_OPTIONS = {
  prefix: PREFIX,
  /** A dead worker's lock has expired by the time that the caller removes its job. */
  lockDuration: 3000,
  /** Callers look for lost jobs. BullMQ's check would write a key even when there is no run. */
  skipStalledCheck: true,
  skipVersionCheck: true,
  drainDelay: 1,
  runRetryDelay: TICK_MILLISECONDS,
  removeOnComplete: { count: 0 },
  removeOnFail: { count: 0 },
};

type Log = (line: string) => void;

function logOutages(redis: Redis, server: Server, log: Log): void {
  let isAway = false;
  redis.on('reconnecting', () => {
    if (!isAway) log(`lost ${server.name}; trying until it is back`);
    isAway = true;
  });
  redis.on('ready', () => {
    if (isAway) log(`${server.name} is back`);
    isAway = false;
  });
}

export async function serve(server: Server, pool: ThreadPool, log: Log): Promise<Worker> {
  const { bullmq } = await loadPeers();
  const [redis, presence] = await server.connect(2);
  try {
    await presence.subscribe(`${workerChannel(server.database)}${randomUUID()}:${pool.workers}`);
  } catch (error) {
    for (const client of [redis, presence]) client.disconnect();
    throw server.explain(error);
  }
  logOutages(redis, server, log);
  let lastLogged = '';
  // BullMQ also reports outages, and the jobs that a caller removed, which need no line in the log.
  const logRefusal = (error: unknown): void => {
    const { message } = server.explain(error);
    if (!isRefusal(error) || message === lastLogged) return;
    lastLogged = message;
    log(message);
  };
  const queue = await openQueue(redis);
  const processor = new Processor(redis, pool, log);
  let isSwept = true;
  const sweeper = setInterval(async () => {
    if (!isSwept) isSwept = await sweep(redis, queue).catch(() => false);
  }, SWEEP_MILLISECONDS);
  async function process({ data }: { data: JobReference }): Promise<void> {
    await processor.process(data).catch(logRefusal);
    isSwept = false;
    sweeper.refresh();
  }
  const options = { ...QUEUE_OPTIONS, connection: redis, concurrency: pool.workers };
  const worker = new bullmq.Worker<JobReference>(QUEUE, process, options).on('error', logRefusal);
  log(`maxmargin ${version} is waiting for jobs from ${server.name}, with ${count(pool.workers, 'thread')}`);

  async function close(): Promise<void> {
    clearInterval(sweeper);
    presence.disconnect();
    const closed = worker.close();
    processor.close();
    await pool.stop();
    await atMost(CLOSE_MILLISECONDS, closed);
    redis.disconnect();
    await atMost(CLOSE_MILLISECONDS, Promise.all([closed, queue.close()]));
  }

  let closing: Promise<void> | undefined;
  return {
    close(): Promise<void> {
      closing ??= close();
      return closing;
    },
  };
}
