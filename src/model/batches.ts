// Asks a model many questions on an executor: in batches, of which only a few are under way at a time.

import { type InputError, locate } from '../../bindings/errors';
import { type Context, checkExecutor, type Executor, type Run, type Shared, withRun } from './executor';
import type { ModelFile } from './file';
import { TrainedModel } from './model';
import { Pacer } from './pacer';
import { type Packed, pack, unpack } from './packing';

/** A batch should take about this long: far more than its journey, and little for the last one to be waited for. */
const BATCH_MILLISECONDS = 100;
const MAX_BATCH = 8192;
const BATCHES_PER_WORKER = 3;

/** A method of the model. A call is the list of its arguments. */
export type Method = 'predict' | 'nBest' | 'marginals';
export type Call = readonly unknown[];

export interface Batch {
  readonly model: Shared<ModelFile>;
  readonly method: Method;
  /** The index of the first call among them all. */
  readonly first: number;
  readonly calls: Packed;
}

interface Answers {
  readonly answers: Packed;
  /** It decides only the size of later batches. */
  readonly milliseconds: number;
}

async function answerEach(
  model: TrainedModel,
  method: Method,
  calls: Iterable<Call>,
  first: number,
  signal?: AbortSignal,
): Promise<unknown[]> {
  const ask = model[method] as (...call: Call) => unknown;
  const answers: unknown[] = [];
  await new Pacer(signal).forEach(calls, (call, index) => {
    try {
      answers.push(ask(...call));
    } catch (error) {
      throw locate(error, { example: first + index });
    }
  });
  return answers;
}

/** The task. */
export async function answerBatch(
  { model: key, method, first, calls }: Batch,
  context: Context,
): Promise<Answers> {
  if (!context.cache.has(key)) context.cache.set(key, new TrainedModel(await context.fetch(key)));
  const model = context.cache.get(key) as TrainedModel;
  const start = performance.now();
  const answers = await answerEach(model, method, unpack(calls) as Iterable<Call>, first, context.signal);
  return { answers: pack(answers), milliseconds: performance.now() - start };
}

export interface Questions<Item> {
  readonly method: Method;
  readonly items: Iterable<Item> | AsyncIterable<Item>;
  callOf(item: Item): Call;
  /** Gets the answers, in order. After an error it holds some of those before it. */
  readonly answers: unknown[];
}

class Batcher {
  readonly #key: Shared<ModelFile>;
  readonly #underway: Promise<Iterable<unknown>>[] = [];
  #calls: Call[] = [];
  #sent = 0;
  #size = 1;
  #hasFailed = false;

  constructor(
    private readonly run: Run,
    private readonly model: TrainedModel,
    private readonly method: Method,
    private readonly answers: unknown[],
    private readonly signal: AbortSignal | undefined,
  ) {
    this.#key = run.share(TrainedModel.fileOf(model));
  }

  /** Gives a promise if the source has to wait. */
  add(call: Call): Promise<void> | undefined {
    if (this.#calls.push(call) < this.#size) return undefined;
    this.#send();
    return this.#underway.length < BATCHES_PER_WORKER * this.run.workers ? undefined : this.#collect();
  }

  async finish(): Promise<void> {
    if (this.#hasFailed) return;
    if (this.#calls.length > 0) this.#send();
    while (this.#underway.length > 0) await this.#collect();
  }

  #send(): void {
    const answers = this.#answer(this.#calls, this.#sent);
    // Its failure is looked at in its turn, if at all.
    answers.catch(() => {});
    this.#underway.push(answers);
    this.#sent += this.#calls.length;
    this.#calls = [];
  }

  async #answer(calls: readonly Call[], first: number): Promise<Iterable<unknown>> {
    const { model, method } = this;
    try {
      const batch = { model: this.#key, method, first, calls: pack(calls) };
      const { answers, milliseconds } = await this.run.perform('answerBatch', batch);
      const fitting = Math.ceil((calls.length * BATCH_MILLISECONDS) / Math.max(milliseconds, 0.01));
      this.#size = Math.min(fitting, 8 * calls.length, MAX_BATCH);
      return unpack(answers);
    } catch (error) {
      if ((error as InputError | undefined)?.code !== 'input') throw error;
      // Here an input that cannot travel, such as a proxy, gets its answer, and a bad one the usual error.
      return answerEach(model, method, calls, first, this.signal);
    }
  }

  async #collect(): Promise<void> {
    try {
      for (const answer of (await this.#underway.shift()) ?? []) this.answers.push(answer);
    } catch (error) {
      this.#hasFailed = true;
      throw error;
    }
  }
}

/** Rejects when `signal` aborts, for a source may wait for ever. */
function unlessAborted(work: Promise<void>, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    signal?.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}

/** The answers, and the first error, are those of asking in turn. */
export function answerOn<Item>(
  executor: Executor,
  model: TrainedModel,
  { method, items, callOf, answers }: Questions<Item>,
  signal?: AbortSignal,
): Promise<void> {
  async function feed(run: Run): Promise<void> {
    const batcher = new Batcher(run, model, method, answers, signal);
    try {
      if (Symbol.iterator in items) {
        for (const item of items) {
          const room = batcher.add(callOf(item));
          if (room) await room;
        }
      } else {
        for await (const item of items) {
          signal?.throwIfAborted();
          await batcher.add(callOf(item));
        }
      }
    } finally {
      // If the source fails, a bad input before that comes first.
      await batcher.finish();
    }
  }
  checkExecutor(executor, TrainedModel.fileOf(model).header.structure);
  return withRun(executor, signal, (run) => unlessAborted(feed(run), signal));
}
