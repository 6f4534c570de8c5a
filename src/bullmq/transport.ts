// The coordinator's side of one run over Redis.

import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { MaxMarginError } from '../../bindings/errors';
import { version } from '../../package.json';
import type { Order, Supply, Transport } from '../parallel/coordinator';
import { decode, encode, executorError, type Outcome } from '../parallel/wire';
import { atMost, loadPeers, type Server } from './connection';
import {
  jobField,
  type Letter,
  PREFIX,
  QUEUE,
  REFUSAL,
  Store,
  TICK_MILLISECONDS,
  type Ticket,
  ticketId,
  valueField,
  workerChannel,
} from './store';

const [START_MILLISECONDS, OUTAGE_MILLISECONDS] = [10_000, 60_000];
const CLOSE_MILLISECONDS = 2000;
/** A job that is lost so often is probably what kills its workers. */
const MAX_ATTEMPTS = 8;

interface Pending {
  readonly order: Order;
  resolve(outcome: Outcome): void;
  reject(error: unknown): void;
  attempts: number;
  /** It takes two audits in a row to call a ticket lost, for its outcome may be on its way. */
  wasMissing: boolean;
}

export class RedisTransport implements Transport {
  workers = 0;
  readonly #run = randomUUID();
  readonly #store: Store;
  /** By ticket. */
  readonly #pending = new Map<string, Pending>();
  /** The tickets that may still be in the queue. */
  readonly #issued = new Set<string>();
  /** The keys of the values that Redis is believed to hold. */
  readonly #stored = new Set<string>();
  /** The tickets that BullMQ is still adding, which a command sent now would overtake. */
  readonly #adding = new Map<string, Promise<unknown>>();
  #failure: unknown;
  #timer: NodeJS.Timeout | undefined;
  /** Time is counted in ticks, so that a busy event loop is not taken for an outage. */
  #ticksWithoutRedis = 0;
  #ticksWithoutWork = 0;

  private constructor(
    private readonly server: Server,
    private readonly redis: Redis,
    private readonly listener: Redis,
    private readonly queue: Queue<Ticket>,
    private readonly supply: Supply,
    private readonly timeout: number | undefined,
  ) {
    this.#store = new Store(redis, this.#run);
  }

  /** Resolves once there is a worker. */
  static async open(
    server: Server,
    timeout: number | undefined,
    supply: Supply,
    signal: AbortSignal,
  ): Promise<Transport> {
    const { bullmq } = await loadPeers();
    const [redis, listener] = await server.connect(2, signal);
    const options = { connection: redis, prefix: PREFIX, skipMetasUpdate: true, skipVersionCheck: true };
    const queue = new bullmq.Queue<Ticket>(QUEUE, options).on('error', () => {});
    const transport = new RedisTransport(server, redis, listener, queue, supply, timeout);
    try {
      await transport.#start(signal);
      return transport;
    } catch (error) {
      await transport.end();
      throw error;
    }
  }

  deliver(order: Order): Promise<Outcome> {
    const ticket = ticketId(this.#run, order.id);
    return new Promise((resolve, reject) => {
      if (this.#failure !== undefined) throw this.#failure;
      const pending = { order, resolve, reject, attempts: 0, wasMissing: false };
      this.#pending.set(ticket, pending);
      order.signal.addEventListener('abort', () => this.#settle(ticket, true));
      this.#submit(ticket, pending);
    });
  }

  release(key: string): void {
    this.#stored.delete(key);
    this.#watch(this.#store.drop(valueField(key)));
  }

  async end(): Promise<void> {
    clearInterval(this.#timer);
    this.#fail(executorError('the run has ended'));
    this.listener.disconnect();
    const closed = Promise.all(this.#adding.values()).then(() => this.#store.close([...this.#issued]));
    // If Redis is away, the keys are left to expire.
    if (this.redis.status === 'ready') await atMost(CLOSE_MILLISECONDS, closed);
    else closed.catch(() => {});
    this.redis.disconnect();
    await atMost(CLOSE_MILLISECONDS, this.queue.close());
  }

  async #start(signal: AbortSignal): Promise<void> {
    this.#watch(this.#listen());
    this.#watch(this.#audit());
    this.#timer = setInterval(() => this.#tick(), TICK_MILLISECONDS);
    const patience = this.timeout ?? START_MILLISECONDS;
    for (const deadline = performance.now() + patience; this.workers === 0; await sleep(5)) {
      signal.throwIfAborted();
      if (this.#failure !== undefined) throw this.#failure;
      if (performance.now() > deadline && this.#ticksWithoutRedis === 0) throw this.#noWorker(patience);
    }
  }

  /** Redis takes commands in the order of their sending, so the ticket comes after all that its job needs. */
  #submit(ticket: string, pending: Pending): void {
    const job = pending.order.job();
    if (pending.attempts++ > 0) this.#watch(this.#store.withdraw(ticket));
    pending.wasMissing = false;
    this.#issued.add(ticket);
    for (const key of job.keys) if (!this.#stored.has(key)) this.#upload(key);
    this.#watch(this.#store.put(jobField(job.id), encode(job)));
    const added = this.queue.add(job.task, { version, run: this.#run, id: job.id }, { jobId: ticket });
    const prolonged = added.then(() => this.#store.prolong(ticket));
    this.#adding.set(ticket, this.#watch(prolonged.then(() => this.#adding.delete(ticket))));
  }

  #upload(key: string): void {
    const bytes = this.supply(key);
    if (bytes === undefined) return;
    this.#stored.add(key);
    this.#watch(this.#store.put(valueField(key), bytes));
  }

  /** Forgets a job. A worker that still has it notices, and stops. */
  #settle(ticket: string, mayBeQueued: boolean): void {
    const pending = this.#pending.get(ticket);
    if (pending === undefined) return;
    this.#pending.delete(ticket);
    this.#watch(this.#store.drop(jobField(pending.order.id)));
    if (mayBeQueued)
      this.#watch(Promise.resolve(this.#adding.get(ticket)).then(() => this.#store.withdraw(ticket)));
  }

  async #listen(): Promise<void> {
    while (this.#failure === undefined) {
      const bytes = await this.#store.nextLetter(this.listener);
      if (bytes === undefined) continue;
      this.#ticksWithoutWork = 0;
      if (bytes.toString('utf8', 0, REFUSAL.length) === REFUSAL)
        throw executorError(bytes.toString('utf8', REFUSAL.length));
      this.#read(decode(bytes));
    }
  }

  #read(letter: Letter): void {
    if ('need' in letter) {
      this.#upload(letter.need);
      return;
    }
    const ticket = ticketId(this.#run, letter.id);
    const pending = this.#pending.get(ticket);
    if (pending === undefined) return;
    if ('note' in letter) {
      pending.order.notify(letter.note);
      return;
    }
    const { outcome } = letter;
    if ('shared' in outcome) for (const [key] of outcome.shared) this.#stored.add(key);
    this.#settle(ticket, pending.attempts > 1);
    pending.resolve(outcome);
  }

  #tick(): void {
    const patience = this.timeout ?? OUTAGE_MILLISECONDS;
    const isOver = (ticks: number): boolean => ticks * TICK_MILLISECONDS > patience;
    if (this.#ticksWithoutRedis === 0) this.#watch(this.#audit());
    else if (isOver(this.#ticksWithoutRedis++))
      this.#fail(executorError(`${this.server.name} has not answered for ${patience / 1000} s`));
    if (isOver(this.#ticksWithoutWork)) this.#fail(this.#noWorker(patience));
  }

  async #audit(): Promise<void> {
    if (this.#failure !== undefined) return;
    this.#ticksWithoutRedis = 1;
    const issued = [...this.#issued].filter((ticket) => !this.#adding.has(ticket));
    const [{ wasOpen, isMoving, missing }, channels] = await Promise.all([
      this.#store.audit(issued),
      this.redis.pubsub('CHANNELS', `${workerChannel(this.server.database)}*`),
    ]);
    this.#ticksWithoutRedis = 0;
    this.#ticksWithoutWork = isMoving || this.#pending.size === 0 ? 0 : this.#ticksWithoutWork + 1;
    this.workers = channels.reduce((sum: number, name) => sum + Number(String(name).split(':').pop()), 0);
    if (!wasOpen) this.#stored.clear();
    const gone = new Set(missing);
    for (const ticket of issued) this.#review(ticket, gone.has(ticket));
  }

  #review(ticket: string, isMissing: boolean): void {
    const pending = this.#pending.get(ticket);
    if (pending === undefined) {
      // A worker that died just after it answered has left its ticket.
      if (isMissing) this.#watch(this.#store.withdraw(ticket).then(() => this.#issued.delete(ticket)));
    } else if (!isMissing || !pending.wasMissing) {
      pending.wasMissing = isMissing;
    } else if (pending.attempts < MAX_ATTEMPTS) {
      this.#submit(ticket, pending);
    } else {
      this.#fail(
        executorError(
          `a job was lost ${MAX_ATTEMPTS} times; its workers, or Redis, may be running out of memory`,
        ),
      );
    }
  }

  #noWorker(milliseconds: number): MaxMarginError {
    return executorError(
      `no worker has served ${this.server.name} for ${milliseconds / 1000} s; start one with: maxmargin worker --redis URL`,
    );
  }

  #watch(work: Promise<unknown>): Promise<unknown> {
    return work.catch((error) => this.#fail(error));
  }

  #fail(error: unknown): void {
    this.#failure ??= error instanceof MaxMarginError ? error : this.server.explain(error);
    for (const { reject } of this.#pending.values()) reject(this.#failure);
    this.#pending.clear();
  }
}
