// All that is kept in Redis. Nothing there is the only copy.
//
//   maxmargin:jobs:*        BullMQ's queue, for all runs. It carries JSON, so a job in it only refers to its bytes
//   maxmargin:run:RUN       a hash of the run's jobs and shared values, as bytes; the run is open while it exists
//   maxmargin:inbox:RUN     a list of what workers have to tell the run's caller
//   maxmargin:runs          the set of the runs' hashes, which tells whether the queue is in use

import type { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { LimitError } from '../../../bindings/errors';
import type { SharedValue } from '../wire';
import { loadPeers } from './connection';

export const PREFIX = 'maxmargin';
export const QUEUE = 'jobs';
/** How often workers report on their jobs, and callers look for those that have gone missing. */
export const TICK_MILLISECONDS = 500;
/** How long a run's keys outlive the last sign of its caller. */
const LIFE_MILLISECONDS = 20_000;
/** Redis takes no string above 512 MB. */
const MAX_BYTES = 500 * 2 ** 20;
const RUNS = `${PREFIX}:runs`;

/** The data of a job in the queue. It is the same in every release, so that any worker can tell that it is of another. */
export interface JobReference {
  readonly version: string;
  readonly run: string;
  readonly id: number;
}

/** A job without the bytes of its shared values, which are stored once for all. */
export interface StoredJob {
  readonly task: string;
  readonly data: Uint8Array;
  readonly shared: readonly Omit<SharedValue, 'bytes'>[];
  readonly wantsNotes: boolean;
}

/** With neither a note nor an outcome, it is a heartbeat. */
export interface Message {
  readonly id: number;
  readonly note?: Uint8Array;
  readonly outcome?: Uint8Array;
}

/** Starts a message that is plain text: why a worker refuses the run. It too is the same in every release. */
export const REFUSAL = 'refused: ';

export const jobField = (id: number): string => `job ${id}`;

/** Each worker subscribes to a channel that starts with this and ends with its count of threads. That takes no key. */
export const workerChannel = (database: number): string => `${PREFIX}:worker:${database}:`;

/** In one step, so that no message brings back the inbox of a run that has ended. */
const POST = `
  if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then return 0 end
  redis.call('RPUSH', KEYS[2], ARGV[2])
  return redis.call('PEXPIRE', KEYS[2], redis.call('PTTL', KEYS[1]))`;

function sendable(bytes: Uint8Array): Buffer {
  if (bytes.length <= MAX_BYTES) return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const megabytes = Math.ceil(bytes.length / 2 ** 20);
  throw new LimitError(
    `Redis takes at most 500 MB in one piece, and this has ${megabytes}; use less data, or threads()`,
  );
}

export async function openQueue(redis: Redis): Promise<Queue<JobReference>> {
  const { bullmq } = await loadPeers();
  const options = { connection: redis, prefix: PREFIX, skipMetasUpdate: true, skipVersionCheck: true };
  return new bullmq.Queue<JobReference>(QUEUE, options).on('error', () => {});
}

/** Deletes the queue unless a run is open, and says whether it did. A run that opens meanwhile adds its jobs again. */
export async function sweep(redis: Redis, queue: Queue<JobReference>): Promise<boolean> {
  const runs = await redis.smembers(RUNS);
  if (runs.length > 0 && (await redis.exists(runs)) > 0) return false;
  await queue.obliterate({ force: true });
  await redis.del(RUNS);
  return true;
}

/** The keys of one run. */
export class Store {
  readonly #hash: string;
  readonly #inbox: string;

  constructor(
    private readonly redis: Redis,
    run: string,
  ) {
    this.#hash = `${PREFIX}:run:${run}`;
    this.#inbox = `${PREFIX}:inbox:${run}`;
  }

  /** Opens the run, or keeps it from expiring. It gives false if Redis did not hold it. */
  async renew(): Promise<boolean> {
    const { redis } = this;
    const [added] = await Promise.all([
      redis.hsetnx(this.#hash, 'open', 1),
      redis.sadd(RUNS, this.#hash),
      ...[this.#hash, RUNS].map((key) => redis.pexpire(key, LIFE_MILLISECONDS)),
    ]);
    return added === 0;
  }

  async put(field: string, bytes: Uint8Array): Promise<void> {
    const { redis } = this;
    await Promise.all([
      redis.hset(this.#hash, field, sendable(bytes)),
      redis.pexpire(this.#hash, LIFE_MILLISECONDS),
    ]);
  }

  get(field: string): Promise<Buffer | null> {
    return this.redis.hgetBuffer(this.#hash, field);
  }

  async drop(field: string): Promise<void> {
    await this.redis.hdel(this.#hash, field);
  }

  /** Sends a message about a job if that is still wanted, and says whether it is. */
  async post(id: number, message: Uint8Array): Promise<boolean> {
    return (await this.redis.eval(POST, 2, this.#hash, this.#inbox, jobField(id), sendable(message))) === 1;
  }

  /** Waits a while for a message. It blocks `listener`, which must be a connection of its own. */
  async nextMessage(listener: Redis): Promise<Buffer | undefined> {
    return (await listener.blpopBuffer(this.#inbox, 5))?.[1];
  }

  async close(): Promise<void> {
    await Promise.all([this.redis.del(this.#hash, this.#inbox), this.redis.srem(RUNS, this.#hash)]);
  }
}
