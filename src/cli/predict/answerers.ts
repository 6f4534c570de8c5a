// Who answers the questions of `predict`: the model itself, or workers.

import { InputError } from '../../../bindings/errors';
import { TrainedModel } from '../../analysis/model';
import { Batcher } from '../../analysis/predict-many/batcher';
import type { Call, Method } from '../../analysis/predict-many/calls';
import type { Model } from '../../analysis/types';
import { checkExecutor, type Executor, type Run, withRun } from '../../base/executor';
import type { Predictor, Question, Reply } from '../../formats/format';
import { textOf } from '../../formats/shared/stream';

export interface Answerer {
  readonly predictor: Predictor;
  /** Gives the texts that are ready, in order. They must be taken before the next call. */
  add(replies: readonly Reply[]): Promise<Iterable<string>>;
  /** Gives all the rest. */
  flush(): Promise<Iterable<string>>;
}

export function answeringHere(predictor: Predictor): Answerer {
  function* texts(replies: readonly Reply[]): Generator<string> {
    for (const reply of replies) yield textOf(reply, predictor);
  }
  return { predictor, add: async (replies) => texts(replies), flush: async () => [] };
}

/** One method of the model, with its answers that have not been written yet. */
interface Asked {
  readonly method: Method;
  readonly batcher: Batcher;
  readonly answers: unknown[];
}

class Workers implements Answerer {
  readonly #asked: Asked[];
  readonly #waiting: Reply[] = [];
  /** Bad input ends the workers' answers. The model here takes over, and meets the error where its line is known. */
  #hasFailed = false;

  constructor(
    run: Run,
    model: TrainedModel,
    readonly predictor: Predictor,
    private readonly n: number | undefined,
  ) {
    const methods: Method[] = [predictor.nBest ? 'nBest' : 'predict'];
    if (predictor.marginals) methods.push('marginals');
    const file = TrainedModel.fileOf(model);
    this.#asked = methods.map((method) => {
      const answers: unknown[] = [];
      return { method, answers, batcher: new Batcher(run, { model, file, method, answers }) };
    });
  }

  async add(replies: readonly Reply[]): Promise<Iterable<string>> {
    for (const reply of replies) this.#waiting.push(reply);
    await this.#withEach(async ({ method, batcher }) => {
      for (const reply of replies) {
        const room = typeof reply === 'string' ? undefined : batcher.add(this.#callOf(method, reply));
        if (room) await room;
      }
    });
    return this.#ready();
  }

  async flush(): Promise<Iterable<string>> {
    await this.#withEach(({ batcher }) => batcher.finish());
    return this.#ready();
  }

  #callOf(method: Method, { input, constraints }: Question): Call {
    const call = method === 'nBest' ? [input, this.n] : [input];
    return constraints === undefined ? call : [...call, constraints];
  }

  async #withEach(work: (asked: Asked) => Promise<void>): Promise<void> {
    try {
      for (const asked of this.#hasFailed ? [] : this.#asked) await work(asked);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.#hasFailed = true;
    }
  }

  *#ready(): Generator<string> {
    const answered = Math.min(...this.#asked.map(({ answers }) => answers.length));
    let used = 0;
    const ahead = { ...this.predictor };
    for (const { method, answers } of this.#asked) Object.assign(ahead, { [method]: () => answers[used] });
    let written = 0;
    for (const reply of this.#waiting) {
      if (typeof reply === 'string') yield reply;
      else if (used < answered) {
        yield reply.answer(ahead);
        used++;
      } else if (this.#hasFailed) yield reply.answer(this.predictor);
      else break;
      written++;
    }
    this.#waiting.splice(0, written);
    for (const { answers } of this.#asked) answers.splice(0, used);
  }
}

/** Keeps one run open for all of `work`, so that each worker loads the model once. `n` is that of `nBest`. */
export function answeringOn(
  executor: Executor,
  model: Model,
  predictor: Predictor,
  n: number | undefined,
  work: (answerer: Answerer) => Promise<void>,
): Promise<void> {
  checkExecutor(executor, TrainedModel.fileOf(model).header.structure);
  return withRun(executor, undefined, (run) => work(new Workers(run, model as TrainedModel, predictor, n)));
}
