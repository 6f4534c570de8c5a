import { availableParallelism } from 'node:os';
import { clearTimeout, setTimeout } from 'node:timers';
import { optionError } from '../../bindings/errors';
import type { Outcome } from '../parallel/wire';
import { describe } from '../structures/values';
import { type Errand, Seat } from './seat';

const MAX_THREADS = 1024;
/** With no run open, threads end after this long, so that an executor that nobody closes holds no memory. */
const IDLE_MILLISECONDS = 10_000;

interface Waiting extends Errand {
  resolve(outcome: Promise<Outcome>): void;
}

/** Hands each job to its lane's thread, or without a lane to the first that is free. */
export class ThreadPool {
  readonly size: number;
  readonly #seats: readonly Seat[];
  readonly #waiting = new Set<Waiting>();
  readonly #runs = new Set<string>();
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(size: unknown = availableParallelism()) {
    if (typeof size !== 'number' || !Number.isInteger(size) || size < 1 || size > MAX_THREADS)
      throw optionError(`threads must be a whole number from 1 to ${MAX_THREADS}, not ${describe(size)}`);
    this.size = size;
    this.#seats = Array.from({ length: size }, () => new Seat());
  }

  /** Resolves once the threads of the first lanes need nothing more from this one to start. Never rejects. */
  async start(run: string, lanes: number): Promise<void> {
    this.#hold(run);
    await Promise.all(this.#seats.slice(0, lanes).map((seat) => seat.start()));
  }

  perform(errand: Errand): Promise<Outcome> {
    this.#hold(errand.run);
    return new Promise((resolve, reject) => {
      const { signal } = errand.order;
      signal.throwIfAborted();
      const waiting = { ...errand, resolve };
      signal.addEventListener('abort', () => this.#waiting.delete(waiting) && reject(signal.reason));
      this.#waiting.add(waiting);
      this.#dispatch();
    });
  }

  /** Frees what the threads keep for a run. */
  forget(run: string): void {
    for (const seat of this.#seats) seat.forget(run);
    if (this.#runs.delete(run) && this.#runs.size === 0)
      this.#idleTimer = setTimeout(() => this.stop(), IDLE_MILLISECONDS).unref();
  }

  /** Ends the threads. A later job starts them again. */
  async stop(): Promise<void> {
    clearTimeout(this.#idleTimer);
    await Promise.all(this.#seats.map((seat) => seat.stop()));
  }

  #hold(run: string): void {
    clearTimeout(this.#idleTimer);
    this.#runs.add(run);
  }

  #dispatch(): void {
    for (const waiting of this.#waiting) {
      const { lane } = waiting.order;
      const choices = lane === undefined ? this.#seats : [this.#seats[lane % this.size]];
      const seat = choices.find((choice) => choice.canTake(waiting));
      if (seat === undefined) continue;
      this.#waiting.delete(waiting);
      waiting.resolve(seat.perform(waiting).finally(() => this.#dispatch()));
    }
  }
}
