// Asks a model many questions on an executor: in batches, of which only a few are under way at a time.

import { answerEach, askerOf, type Call, type Method } from './calls';
import { type Desk, Desks } from './desks';
import { checkExecutor, type Executor, type Run, type Shared, unlessInput, withRun } from './executor';
import type { ModelFile } from './file';
import type { TrainedModel } from './model';
import { unlessAborted } from './pacer';
import { pack, unpack } from './packing';

interface Questions<Item> {
  readonly model: TrainedModel;
  /** What the model is made of, for workers. */
  readonly file: ModelFile;
  readonly method: Method;
  readonly items: Iterable<Item> | AsyncIterable<Item>;
  callOf(item: Item): Call;
  /** Gets the answers, in order. After an error it holds some of those before it. */
  readonly answers: unknown[];
  /** Hears how long the model took over each batch. */
  onBatch?(count: number, milliseconds: number): void;
}

interface Underway {
  readonly answers: Promise<Iterable<unknown>>;
  isSettled: boolean;
}

/** More calls may be added after `finish`, which waits for the answers so far. */
export class Batcher {
  readonly #desks: Desks;
  readonly #underway: Underway[] = [];
  #key: Shared<ModelFile> | undefined;
  /** Where the calls that are being gathered will go. */
  #desk: Desk | undefined;
  #calls: Call[] = [];
  #sent = 0;
  #hasFailed = false;

  constructor(
    private readonly run: Run,
    private readonly questions: Omit<Questions<unknown>, 'items' | 'callOf'> & { readonly items?: unknown },
    private readonly signal: AbortSignal | undefined,
  ) {
    const { items } = questions;
    this.#desks = new Desks(run, Array.isArray(items) ? items.length : undefined);
  }

  /** Gives a promise if the source has to wait. */
  add(call: Call): Promise<void> | undefined {
    this.#desk ??= this.#desks.first(call[0]);
    return this.#calls.push(call) < this.#desk.size ? undefined : this.#turnOver(this.#desk);
  }

  async finish(): Promise<void> {
    if (this.#hasFailed) return;
    if (this.#desk && this.#calls.length > 0) this.#send(this.#desk);
    while (this.#underway.length > 0) await this.#collect();
  }

  async #turnOver(desk: Desk): Promise<void> {
    const [desks, underway] = [this.#desks, this.#underway];
    const last = this.#calls[this.#calls.length - 1];
    this.#send(desk);
    if (desk === desks.own)
      await Promise.allSettled([underway.at(-1)?.answers, this.run.neighbours?.listen()]);
    while (underway[0]?.isSettled || desks.isFull(underway.length)) await this.#collect();
    // A model is loaded at its first call, so each helper begins by repeating one.
    await desks.recruit(this.#sent, (lane) => this.#perform([last], this.#sent - 1, lane));
    this.#desk = desks.next();
  }

  #send(desk: Desk): void {
    const batch = { answers: this.#answer(desk, this.#calls, this.#sent), isSettled: false };
    const settle = (): void => {
      batch.isSettled = true;
    };
    this.#desks.track(desk, batch.answers);
    // Its failure is looked at in its turn, if at all.
    batch.answers.then(settle, settle);
    this.#underway.push(batch);
    this.#sent += this.#calls.length;
    this.#calls = [];
  }

  async #answer(desk: Desk, calls: readonly Call[], first: number): Promise<Iterable<unknown>> {
    try {
      const [answers, milliseconds] = await (desk === this.#desks.own
        ? this.#answerHere(calls, first)
        : this.#perform(calls, first, desk.lane));
      desk.note(calls.length, milliseconds);
      this.questions.onBatch?.(calls.length, milliseconds);
      return answers;
    } catch (error) {
      if (desk === this.#desks.own) throw error;
      unlessInput(error);
      // Here an input that cannot travel, such as a proxy, gets its answer, and a bad one the usual error.
      return (await this.#answerHere(calls, first))[0];
    }
  }

  async #answerHere(calls: readonly Call[], first: number): Promise<[unknown[], number]> {
    const { model, method } = this.questions;
    const start = performance.now();
    const answers = await answerEach(askerOf(model, method), calls, first, this.signal);
    return [answers, performance.now() - start];
  }

  async #perform(calls: readonly Call[], first: number, lane?: number): Promise<[Iterable<unknown>, number]> {
    this.#key ??= this.run.share(this.questions.file);
    const batch = { model: this.#key, method: this.questions.method, first, calls: pack(calls) };
    const { answers, milliseconds } = await this.run.perform('answerBatch', batch, { lane });
    return [unpack(answers), milliseconds];
  }

  async #collect(): Promise<void> {
    try {
      for (const answer of (await this.#underway.shift()?.answers) ?? []) this.questions.answers.push(answer);
    } catch (error) {
      this.#hasFailed = true;
      throw error;
    }
  }
}

/** The answers, and the first error, are those of asking in turn. */
export function answerOn<Item>(
  executor: Executor,
  questions: Questions<Item>,
  signal?: AbortSignal,
): Promise<void> {
  const { file, items, callOf } = questions;
  async function feed(run: Run): Promise<void> {
    const batcher = new Batcher(run, questions, signal);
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
  checkExecutor(executor, file.header.structure);
  return withRun(executor, signal, (run) => unlessAborted(feed(run), signal));
}
