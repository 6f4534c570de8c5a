// Makes many calls to a model on an executor: in batches, of which only a few are under way at a time.
//
// Beside threads the caller takes the place of one, for its model is loaded and its inputs need no copying.

import { checkExecutor, type Executor, type Run, type Task, withRun } from '../../base/executor';
import { unlessAborted } from '../../base/pacer';
import type { ModelFile } from '../../model/file/container';
import { answerEach, type Call, type Callable, callerOf, type Method } from './calls';

const BATCHES_PER_WORKER = 3;
/** A batch has this share of the calls that each worker has had, so that none is left with much at the end. */
const BATCH_SHARE = 1 / 8;
const MAX_BATCH = 1024;
/** The caller's own batches are shorter, for threads get no new work meanwhile. */
const OWN_SHARE = 1 / 16;
/** The caller does without threads for so long, since they take longer than that to start. */
const SOLO_MILLISECONDS = 40;

export interface CallBatch {
  readonly file: ModelFile;
  readonly method: Method;
  readonly calls: readonly Call[];
}

export const ANSWER: Task<CallBatch, unknown[]> = 'answer';

interface CallTarget {
  readonly model: Callable;
  /** What the model is made of, for workers. */
  readonly file: ModelFile;
  readonly method: Method;
  /** Gets the answers, in order. After an error it holds some of those before it. */
  readonly answers: unknown[];
}

interface Batch {
  readonly answers: Promise<unknown[]>;
  isDone: boolean;
}

export class Batcher {
  readonly #batches: Batch[] = [];
  readonly #soloUntil = performance.now() + SOLO_MILLISECONDS;
  #calls: Call[] = [];
  #sent = 0;
  /** The jobs that workers have, once they have had any. */
  #jobCount: number | undefined;

  constructor(
    private readonly run: Run,
    private readonly target: CallTarget,
    private readonly signal?: AbortSignal,
  ) {}

  /** Gives a promise if the source has to wait. */
  add(call: Call): Promise<void> | undefined {
    const size = Math.min(MAX_BATCH, (BATCH_SHARE * this.#sent) / this.run.workers);
    return this.#calls.push(call) < (this.#answersHere ? OWN_SHARE * size : size)
      ? undefined
      : this.#send(false);
  }

  /** Waits for the answers to all calls so far. */
  finish(): Promise<void> {
    return this.#send(true);
  }

  get #takesPart(): boolean {
    return this.run.poll !== undefined && this.run.workers > 1;
  }

  get #answersHere(): boolean {
    return this.#takesPart && (this.#jobCount ?? Infinity) >= this.run.workers - 1;
  }

  /** Sends the calls that are gathered, and takes in the answers that are ready or must be waited for. */
  async #send(isLast: boolean): Promise<void> {
    const [batches, calls, first, isOwn] = [this.#batches, this.#calls, this.#sent, this.#answersHere];
    this.#calls = [];
    this.#sent += calls.length;
    if (calls.length > 0) {
      const answers = isOwn ? this.#answerHere(calls, first) : this.#answerThere(calls, first);
      const batch = { answers, isDone: false };
      // Its failure is looked at in its turn, if at all.
      const settled = Promise.allSettled([answers]).then(() => (batch.isDone = true));
      batches.push(batch);
      await Promise.all([isOwn && settled, this.run.poll?.()]);
      if (isOwn && this.#jobCount === undefined && performance.now() > this.#soloUntil)
        this.#warmUp(calls[0]);
    }
    const most = isLast ? 0 : this.#takesPart ? Infinity : BATCHES_PER_WORKER * this.run.workers;
    while (batches.length > most || batches[0]?.isDone) {
      this.target.answers.push(...(await batches[0].answers));
      batches.shift();
    }
  }

  /** Each thread loads the model by repeating a call, so that no answer waits for one to start. */
  #warmUp(call: Call): void {
    for (let thread = 1; thread < this.run.workers; thread++) this.#answerThere([call], 0).catch(() => {});
  }

  #answerHere(calls: readonly Call[], first: number): Promise<unknown[]> {
    return answerEach(callerOf(this.target.model, this.target.method), calls, first, this.signal);
  }

  async #answerThere(calls: readonly Call[], first: number): Promise<unknown[]> {
    const { file, method } = this.target;
    this.#jobCount = (this.#jobCount ?? 0) + 1;
    try {
      return await this.run.perform(ANSWER, { method, calls }, { shared: { file } });
    } catch (error) {
      if (Object(error).code !== 'input') throw error;
      // Here an input that cannot travel gets its answer, and a bad one the usual error.
      return await this.#answerHere(calls, first);
    } finally {
      this.#jobCount--;
    }
  }
}

/** The answers, and the first error, are those of asking in turn. */
export function answerOn<Item>(
  executor: Executor,
  target: CallTarget,
  items: Iterable<Item> | AsyncIterable<Item>,
  callOf: (item: Item) => Call,
  signal?: AbortSignal,
): Promise<void> {
  async function feed(batcher: Batcher): Promise<void> {
    try {
      for await (const item of items) {
        signal?.throwIfAborted();
        const room = batcher.add(callOf(item));
        if (room) await room;
      }
    } finally {
      // If the source fails, a bad input before that comes first.
      await batcher.finish();
    }
  }
  checkExecutor(executor, target.file.header.structure);
  return withRun(executor, signal, (run) => unlessAborted(feed(new Batcher(run, target, signal)), signal));
}
