// The caller's side of one run over Redis. One rule mends every fault: a job that does not wait in the queue, and of
// which no worker is heard, is added again.

import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { MaxMarginError } from '../../../bindings/errors';
import { version } from '../../../package.json';
import { deserialize, serialize } from '../serialize';
import { executorError, type Job, type OnNote, type Transport } from '../wire';
import { atMost, type Server } from './connection';
import {
  type JobReference,
  jobField,
  type Message,
  openQueue,
  REFUSAL,
  Store,
  type StoredJob,
  sweep,
  TICK_MILLISECONDS,
  workerChannel,
} from './store';

const [START_MILLISECONDS, OUTAGE_MILLISECONDS] = [10_000, 60_000];
const CLOSE_MILLISECONDS = 2000;
/** A job that is lost so often is probably what kills its workers. */
const MAX_ATTEMPTS = 8;
/** The ticks of silence after which a job is lost, if it has left the queue and if a worker still holds it. */
const [GONE_TICKS, HELD_TICKS] = [2, 9];
/** A shared value leaves Redis once no job has needed it for so many ticks. */
const UNUSED_TICKS = 20;

interface Pending {
  readonly id: number;
  readonly job: Job;
  readonly onNote: OnNote | undefined;
  resolve(outcome: Uint8Array): void;
  reject(error: unknown): void;
  attempts: number;
  silentTicks: number;
}

export class RedisTransport implements Transport {
  workers = 0;
  readonly #run = randomUUID();
  readonly #store: Store;
  readonly #pending = new Map<number, Pending>();
  /** The keys of the shared values that Redis is believed to hold, with the ticks since each was needed. */
  readonly #stored = new Map<string, number>();
  #lastId = 0;
  #failure: unknown;
  #timer: NodeJS.Timeout | undefined;
  /** Time is counted in ticks, so that a busy event loop is not taken for an outage. */
  #ticksWithoutRedis = 0;
  #ticksWithoutWork = 0;

  private constructor(
    private readonly server: Server,
    private readonly redis: Redis,
    private readonly listener: Redis,
    private readonly queue: Queue<JobReference>,
    private readonly timeout: number | undefined,
  ) {
    this.#store = new Store(redis, this.#run);
  }

  /** Resolves once there is a worker. */
  static async open(server: Server, timeout: number | undefined, signal: AbortSignal): Promise<Transport> {
    const [redis, listener] = await server.connect(2, signal);
    const transport = new RedisTransport(server, redis, listener, await openQueue(redis), timeout);
    try {
      await transport.#start(signal);
      return transport;
    } catch (error) {
      await transport.close();
      throw error;
    }
  }

  send(job: Job, signal: AbortSignal, onNote?: OnNote): Promise<Uint8Array> {
    return new Promise((resolve, reject) => {
      if (this.#failure !== undefined) throw this.#failure;
      const pending = { id: ++this.#lastId, job, onNote, resolve, reject, attempts: 0, silentTicks: 0 };
      this.#pending.set(pending.id, pending);
      signal.addEventListener('abort', () => this.#forget(pending));
      this.#inBackground(this.#submit(pending));
    });
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    this.#fail(executorError('the run has ended'));
    this.listener.disconnect();
    const closed = this.#store.close().then(() => sweep(this.redis, this.queue));
    // If Redis is away, the keys are left to expire.
    await atMost(this.redis.status === 'ready' ? CLOSE_MILLISECONDS : 0, closed);
    this.redis.disconnect();
    await atMost(CLOSE_MILLISECONDS, this.queue.close());
  }

  async #start(signal: AbortSignal): Promise<void> {
    this.#inBackground(this.#listen());
    this.#inBackground(this.#checkHealth());
    this.#timer = setInterval(() => this.#tick(), TICK_MILLISECONDS);
    const patience = this.timeout ?? START_MILLISECONDS;
    for (const deadline = performance.now() + patience; this.workers === 0; await sleep(5)) {
      signal.throwIfAborted();
      if (this.#failure !== undefined) throw this.#failure;
      if (performance.now() > deadline && this.#ticksWithoutRedis === 0) throw this.#noWorker(patience);
    }
  }

  #queueId({ id, attempts }: Pending): string {
    return `${this.#run}-${id}-${attempts}`;
  }

  /** Redis takes commands in the order of their sending, so a job is queued after all that it needs is stored. */
  async #submit(pending: Pending): Promise<void> {
    const { id, job, onNote } = pending;
    pending.attempts++;
    pending.silentTicks = 0;
    for (const { key, bytes } of job.shared) {
      if (!this.#stored.has(key)) this.#inBackground(this.#store.put(key, bytes));
      this.#stored.set(key, 0);
    }
    const shared = job.shared.map(({ name, key }) => ({ name, key }));
    const stored: StoredJob = { ...job, shared, wantsNotes: onNote !== undefined };
    this.#inBackground(this.#store.put(jobField(id), serialize(stored)));
    await this.queue.add(job.task, { version, run: this.#run, id }, { jobId: this.#queueId(pending) });
  }

  /** A worker that has the job, or takes it later, finds its bytes gone and drops it. */
  #forget({ id }: Pending): void {
    this.#pending.delete(id);
    this.#inBackground(this.#store.drop(jobField(id)));
  }

  async #listen(): Promise<void> {
    while (this.#failure === undefined) {
      const bytes = await this.#store.nextMessage(this.listener);
      if (bytes === undefined) continue;
      if (bytes.toString('utf8', 0, REFUSAL.length) === REFUSAL)
        throw executorError(bytes.toString('utf8', REFUSAL.length));
      const { id, note, outcome } = deserialize<Message>(bytes);
      const pending = this.#pending.get(id);
      this.#ticksWithoutWork = 0;
      if (pending === undefined) continue;
      pending.silentTicks = 0;
      if (note) pending.onNote?.(note);
      if (outcome === undefined) continue;
      this.#forget(pending);
      pending.resolve(outcome);
    }
  }

  #tick(): void {
    const patience = this.timeout ?? OUTAGE_MILLISECONDS;
    const isOver = (ticks: number): boolean => ticks * TICK_MILLISECONDS > patience;
    if (this.#ticksWithoutRedis === 0) this.#inBackground(this.#checkHealth());
    else if (isOver(this.#ticksWithoutRedis++))
      this.#fail(executorError(`${this.server.name} has not answered for ${patience / 1000} s`));
    if (isOver(this.#ticksWithoutWork)) this.#fail(this.#noWorker(patience));
  }

  async #checkHealth(): Promise<void> {
    if (this.#failure !== undefined) return;
    this.#ticksWithoutRedis = 1;
    const [wasOpen, channels, activeCount, isPaused] = await Promise.all([
      this.#store.renew(),
      this.redis.pubsub('CHANNELS', `${workerChannel(this.server.database)}*`),
      this.queue.getActiveCount(),
      this.queue.isPaused(),
    ]);
    this.workers = channels.reduce((sum: number, name) => sum + Number(String(name).split(':').pop()), 0);
    const isMoving = this.#pending.size === 0 || (this.workers > 0 && activeCount > 0);
    this.#ticksWithoutWork = isMoving ? 0 : this.#ticksWithoutWork + 1;
    if (!wasOpen) this.#stored.clear();
    // A sweep pauses the queue first, and may have been cut short.
    if (isPaused) await this.queue.resume();
    this.#dropUnusedValues();
    await Promise.all(Array.from(this.#pending.values(), (pending) => this.#retryIfLost(pending)));
    this.#ticksWithoutRedis = 0;
  }

  #dropUnusedValues(): void {
    const needed = new Set(
      [...this.#pending.values()].flatMap(({ job }) => job.shared.map(({ key }) => key)),
    );
    for (const [key, ticks] of this.#stored) {
      this.#stored.set(key, needed.has(key) ? 0 : ticks + 1);
      if (needed.has(key) || ticks < UNUSED_TICKS) continue;
      this.#stored.delete(key);
      this.#inBackground(this.#store.drop(key));
    }
  }

  async #retryIfLost(pending: Pending): Promise<void> {
    if (++pending.silentTicks < GONE_TICKS) return;
    const state = await this.queue.getJobState(this.#queueId(pending));
    if (state === 'waiting') pending.silentTicks = 0;
    const isLost = pending.silentTicks >= (state === 'active' ? HELD_TICKS : GONE_TICKS);
    if (!isLost || !this.#pending.has(pending.id)) return;
    if (pending.attempts === MAX_ATTEMPTS)
      throw executorError(
        `a job was lost ${MAX_ATTEMPTS} times; its workers, or Redis, may be running out of memory`,
      );
    await Promise.all([this.queue.remove(this.#queueId(pending)), this.#submit(pending)]);
  }

  #noWorker(milliseconds: number): MaxMarginError {
    return executorError(
      `no worker has served ${this.server.name} for ${milliseconds / 1000} s; start one with: maxmargin worker --redis URL`,
    );
  }

  #inBackground(work: Promise<unknown>): void {
    work.catch((error) => this.#fail(error));
  }

  #fail(error: unknown): void {
    this.#failure ??= error instanceof MaxMarginError ? error : this.server.explain(error);
    for (const { reject } of this.#pending.values()) reject(this.#failure);
    this.#pending.clear();
  }
}
