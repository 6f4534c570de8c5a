// Takes tickets from the queue. Tasks run on threads, so this one is always free to renew their locks.

import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Redis } from 'ioredis';
import { version } from '../../package.json';
import { count } from '../structures/values';
import type { ThreadPool } from '../threads/pool';
import { atMost, isRefusal, loadPeers, type Server } from './connection';
import { Shift } from './shift';
import { PREFIX, QUEUE, REFUSAL, Store, TICK_MILLISECONDS, type Ticket, workerChannel } from './store';
import type { Worker } from './types';

const CLOSE_MILLISECONDS = 1000;

const QUEUE_OPTIONS = {
  prefix: PREFIX,
  /** So long after a worker dies, its job counts as missing. */
  lockDuration: 4000,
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

/** The runs that a worker has taken part in and that may still be open. */
class Shifts {
  readonly #shifts = new Map<string, Shift>();
  #isReviewing = false;
  #isClosed = false;

  constructor(
    private readonly redis: Redis,
    private readonly pool: ThreadPool,
    private readonly log: Log,
  ) {}

  async perform({ version: theirs, run, id }: Partial<Ticket>): Promise<void> {
    // A ticket that has expired comes empty.
    if (run === undefined || id === undefined || this.#isClosed) return;
    const store = new Store(this.redis, run);
    if (theirs !== version) {
      const reason = `the worker ${process.pid} on ${hostname()} runs maxmargin ${version} and refuses a job from maxmargin ${theirs}; install one version everywhere`;
      this.log(reason);
      return store.post(Buffer.from(REFUSAL + reason));
    }
    const shift = this.#shifts.get(run) ?? new Shift(run, store, this.pool);
    this.#shifts.set(run, shift);
    return shift.perform(id);
  }

  async review(): Promise<void> {
    if (this.#isReviewing) return;
    this.#isReviewing = true;
    try {
      for (const [run, shift] of this.#shifts) {
        if (!(await shift.isOver())) continue;
        this.#shifts.delete(run);
        shift.end();
      }
    } finally {
      this.#isReviewing = false;
    }
  }

  close(): void {
    this.#isClosed = true;
    for (const shift of this.#shifts.values()) shift.end();
  }
}

export async function serve(server: Server, pool: ThreadPool, log: Log): Promise<Worker> {
  const { bullmq } = await loadPeers();
  const [redis, presence] = await server.connect(2);
  try {
    await presence.subscribe(`${workerChannel(server.database)}${randomUUID()}:${pool.size}`);
  } catch (error) {
    for (const client of [redis, presence]) client.disconnect();
    throw server.explain(error);
  }
  logOutages(redis, server, log);
  let lastComplaint = '';
  // BullMQ also reports outages, and the tickets that a coordinator withdrew; neither is news.
  const complain = (error: unknown): void => {
    const { message } = server.explain(error);
    if (!isRefusal(error) || message === lastComplaint) return;
    lastComplaint = message;
    log(message);
  };
  const shifts = new Shifts(redis, pool, log);
  const timer = setInterval(() => shifts.review().catch(complain), TICK_MILLISECONDS);
  const sweep = (): Promise<void> => new Store(redis, '').sweep().catch(complain);
  const worker = new bullmq.Worker<Partial<Ticket>>(
    QUEUE,
    ({ data }) => shifts.perform(data).catch(complain),
    {
      ...QUEUE_OPTIONS,
      connection: redis,
      concurrency: pool.size,
    },
  );
  worker.on('error', complain).on('drained', sweep);
  log(`maxmargin ${version} is waiting for jobs from ${server.name}, with ${count(pool.size, 'thread')}`);

  async function close(): Promise<void> {
    clearInterval(timer);
    presence.disconnect();
    const closed = worker.close();
    shifts.close();
    await pool.stop();
    await atMost(CLOSE_MILLISECONDS, closed.then(sweep));
    redis.disconnect();
    await atMost(CLOSE_MILLISECONDS, closed);
  }

  let closing: Promise<void> | undefined;
  return {
    close(): Promise<void> {
      closing ??= close();
      return closing;
    },
  };
}
