import { availableParallelism } from 'node:os';
import { clearTimeout, setTimeout } from 'node:timers';
import { setImmediate } from 'node:timers/promises';
import { MessageChannel } from 'node:worker_threads';
import { Tinypool } from 'tinypool';
import { LimitError, optionError } from '../../../bindings/errors';
import { isWithin } from '../../base/checks';
import { memoize } from '../../base/memoize';
import { isFake, nextTurn } from '../../base/timers';
import { describe } from '../../base/values';
import { executorError, type Job, type OnNote, type Transport } from '../wire';
import { threadUrl } from './locate';
import type { Request } from './thread';

const MAX_THREADS = 1024;
/** Without a job, threads end after this long, so that an executor that nobody closes holds no memory. */
const IDLE_MILLISECONDS = 10_000;
/** A job that loses so many threads is probably what ends them. */
const MAX_ATTEMPTS = 3;

type Thread = Tinypool['threads'][number];

/** Gives each job to the first thread that is free. Withdrawing a job ends its thread. */
export class ThreadPool implements Transport {
  readonly workers: number;
  /** Without the idle millisecond of a timer, if it can. */
  readonly poll = (): Promise<void> => (isFake(globalThis.setTimeout) ? nextTurn() : setImmediate());
  #pool: Tinypool | undefined;
  #jobCount = 0;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(size: unknown = availableParallelism()) {
    if (!isWithin(size, 1, MAX_THREADS))
      throw optionError(`threads must be a whole number from 1 to ${MAX_THREADS}, not ${describe(size)}`);
    this.workers = size;
  }

  async send(job: Job, signal: AbortSignal, onNote?: OnNote, attempt: number = 1): Promise<Uint8Array> {
    const pool = this.#open();
    const channel = onNote && new MessageChannel();
    if (onNote) channel?.port1.on('message', onNote);
    this.#jobCount++;
    try {
      // A view would be cloned with all of its buffer, and twice.
      const data = new Uint8Array(job.data);
      const request: Request = { job: { ...job, data }, port: channel?.port2 };
      const outcome = pool.run(request, {
        signal,
        transferList: [data.buffer, ...(channel ? [channel.port2] : [])],
      });
      pool.threads.forEach(this.#watch);
      return await outcome;
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      signal.throwIfAborted();
      if (code === 'ERR_WORKER_OUT_OF_MEMORY')
        throw new LimitError('a thread ran out of memory; use less data, or raise --max-old-space-size');
      if (attempt === MAX_ATTEMPTS) throw executorError(`a job lost its thread ${attempt} times: ${message}`);
    } finally {
      channel?.port1.close();
      pool.threads.forEach(this.#watch);
      if (--this.#jobCount === 0) this.#stopIfIdle();
    }
    return this.send(job, signal, onNote, attempt + 1);
  }

  /** Starts a thread ahead of the first job. If it cannot, that job says so. */
  prepare(): void {
    if (this.#pool || this.workers === 1) return;
    try {
      this.#open().threads.forEach(this.#watch);
      this.#stopIfIdle();
    } catch {}
  }

  /** Ends the threads. A later job starts them again. */
  async stop(): Promise<void> {
    const pool = this.#pool;
    this.#pool = undefined;
    await pool?.destroy().catch(() => {});
  }

  #stopIfIdle(): void {
    this.#idleTimer = setTimeout(() => this.stop(), IDLE_MILLISECONDS).unref();
  }

  #open(): Tinypool {
    clearTimeout(this.#idleTimer);
    if (this.#pool) return this.#pool;
    const pool = new Tinypool({
      filename: threadUrl(),
      minThreads: 1,
      maxThreads: this.workers,
      idleTimeout: IDLE_MILLISECONDS,
      // A thread refuses some of a process's flags, such as --input-type; one that waits on atomics collects no garbage.
      execArgv: [],
      useAtomics: false,
    });
    // A thread has failed without a job, and may have been the one that the queue was waiting for.
    this.#pool = pool.on('error', () => pool === this.#pool && this.stop());
    return pool;
  }

  /** tinypool replaces a thread that fails, but does not notice one that just ends. */
  readonly #watch = memoize((thread: Thread) =>
    thread.once('exit', () => {
      if (this.#pool?.threads.includes(thread)) thread.emit('error', new Error('it was ended'));
    }),
  );
}
