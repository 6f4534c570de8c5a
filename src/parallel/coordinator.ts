import {
  type Executor,
  makeExecutor,
  type Neighbours,
  type OpenRun,
  type PerformOptions,
  type Shared,
} from '../model/executor';
import { toError } from '../model/failures';
import type { TaskData, TaskName, TaskResult } from './tasks';
import { decode, encode, executorError, type Job, type Outcome, releasedError } from './wire';

/** A job that waits for a worker, or for its outcome. */
export interface Order {
  readonly id: number;
  readonly lane: number | undefined;
  /** Aborted when the outcome is no longer wanted. */
  readonly signal: AbortSignal;
  /** Call it on sending the job. */
  job(): Job;
  notify(note: unknown): void;
}

/** Call it on sending a shared value. It gives `undefined` for one that was released. */
export type Supply = (key: string) => Uint8Array | undefined;

/** How the jobs of one run get to workers. It is all that one executor does differently from another. */
export interface Transport {
  readonly workers: number;
  readonly neighbours?: Neighbours;
  deliver(order: Order): Promise<Outcome>;
  release?(key: string): void;
  /** Called once, after every order has been aborted. It never rejects. */
  end(): Promise<void>;
}

/** Keeps every shared value, those of tasks too, so that it can send again whatever a worker or a broker loses. */
class Coordinator implements OpenRun {
  readonly traffic = { sent: 0, received: 0 };
  readonly #values = new Map<string, Uint8Array>();
  /** What gives up each task that is under way. */
  readonly #pending = new Set<(reason: unknown) => void>();
  readonly #life = new AbortController();
  readonly #signal: AbortSignal | undefined;
  readonly #onAbort = (): void => this.abort(this.#signal?.reason);
  readonly #onEnd: () => void;
  #transport: Transport | undefined;
  #ending: Promise<void> | undefined;
  #lastId = 0;

  constructor(signal: AbortSignal | undefined, onEnd: () => void) {
    this.#signal = signal;
    this.#onEnd = onEnd;
    signal?.addEventListener('abort', this.#onAbort);
  }

  async open(connect: Connect): Promise<void> {
    const supply: Supply = (key) => {
      const bytes = this.#values.get(key);
      this.traffic.sent += bytes?.length ?? 0;
      return bytes;
    };
    this.#transport = await connect(supply, this.#life.signal);
    if (!this.#life.signal.aborted) return;
    await this.#transport.end();
    this.#transport = undefined;
    throw this.#life.signal.reason;
  }

  get workers(): number {
    return Math.max(1, this.#transport?.workers ?? 1);
  }

  get neighbours(): Neighbours | undefined {
    return this.#transport?.neighbours;
  }

  share<Value>(value: Value): Shared<Value> {
    const key = String(++this.#lastId);
    this.#values.set(key, encode(value));
    return key;
  }

  async fetch<Value>(key: Shared<Value>): Promise<Value> {
    this.#life.signal.throwIfAborted();
    const bytes = this.#values.get(key);
    if (bytes === undefined) throw releasedError(key);
    return decode(bytes);
  }

  release(key: Shared<unknown>): void {
    if (this.#values.delete(key)) this.#transport?.release?.(key);
  }

  perform<Name extends TaskName>(
    task: Name,
    data: TaskData<Name>,
    options: PerformOptions = {},
  ): Promise<TaskResult<Name>> {
    const result = this.#perform(task, data, options);
    // A caller that stops at its first failure never looks at the rest.
    result.catch(() => {});
    return result as Promise<TaskResult<Name>>;
  }

  async #perform(task: string, given: unknown, { lane, signal, onNote }: PerformOptions): Promise<unknown> {
    this.#life.signal.throwIfAborted();
    signal?.throwIfAborted();
    const [id, data] = [++this.#lastId, encode(given)];
    const wanted = new AbortController();
    const giveUp = (reason: unknown): void => wanted.abort(reason);
    const onAbort = (): void => giveUp(signal?.reason);
    const order: Order = {
      id,
      lane,
      signal: wanted.signal,
      job: () => {
        this.traffic.sent += data.length;
        return { id, task, data, keys: [...this.#values.keys()] };
      },
      notify: (note) => {
        try {
          if (this.#pending.has(giveUp) && !wanted.signal.aborted) onNote?.(note);
        } catch (error) {
          giveUp(error);
        }
      },
    };
    this.#pending.add(giveUp);
    signal?.addEventListener('abort', onAbort);
    try {
      return this.#accept(
        await new Promise((resolve, reject) => {
          wanted.signal.addEventListener('abort', () => reject(wanted.signal.reason));
          (this.#transport as Transport).deliver(order).then(resolve, reject);
        }),
      );
    } finally {
      this.#pending.delete(giveUp);
      signal?.removeEventListener('abort', onAbort);
    }
  }

  #accept(outcome: Outcome): unknown {
    if ('failure' in outcome) throw toError(outcome.failure);
    this.traffic.received += outcome.result.length;
    for (const [key, bytes] of outcome.shared) {
      this.#values.set(key, bytes);
      this.traffic.received += bytes.length;
    }
    return decode(outcome.result);
  }

  /** Rejects the tasks that are under way, and those to come. */
  abort(reason: unknown): void {
    this.#life.abort(reason);
    for (const giveUp of this.#pending) giveUp(reason);
  }

  end(): Promise<void> {
    this.#ending ??= this.#end();
    return this.#ending;
  }

  async #end(): Promise<void> {
    this.#signal?.removeEventListener('abort', this.#onAbort);
    this.abort(executorError('the run has ended'));
    this.#values.clear();
    await this.#transport?.end();
    this.#onEnd();
  }
}

/** Opens the transport of one run. When `signal` aborts, it rejects with the reason. */
type Connect = (supply: Supply, signal: AbortSignal) => Transport | Promise<Transport>;

/** The executor on a kind of transport. `dispose` frees what its runs have in common. */
export function executorOn(connect: Connect, dispose?: () => Promise<void>): Executor {
  const runs = new Set<Coordinator>();
  let closing: Promise<void> | undefined;

  async function open(signal?: AbortSignal): Promise<OpenRun> {
    if (closing !== undefined) throw executorError('the executor is closed');
    const run: Coordinator = new Coordinator(signal, () => runs.delete(run));
    runs.add(run);
    try {
      await run.open(connect);
      return run;
    } catch (error) {
      await run.end();
      throw error;
    }
  }

  async function close(): Promise<void> {
    for (const run of runs) run.abort(executorError('the executor was closed before the work was done'));
    await Promise.all([...runs].map((run) => run.end()));
    await dispose?.();
  }

  return makeExecutor(open, () => {
    closing ??= close();
    return closing;
  });
}
