// `evaluate` asks a model one question at a time and expects the answer at once. To use an executor, the questions
// are gathered first, and the model is then replaced by one that hands the answers out in the same order.

import { InputError } from '../../bindings/errors';
import { answerOn } from '../model/batcher';
import type { Call } from '../model/calls';
import type { Executor } from '../model/executor';
import { TrainedModel } from '../model/model';
import type { Model } from '../model/types';
import type { Example } from '../structures/types';

type Ask = (...call: Call) => unknown;

/** Gathering reads the file a second time, which pays only where an answer takes so many times as long as its reading. */
const ANSWER_PER_READING = 4;
const PROBE_MILLISECONDS = 15;

/** The mean time of something, leaving out the first report, which includes setting up. */
class Pace {
  milliseconds = 0;
  #count: number | undefined;

  get mean(): number {
    return this.milliseconds / (this.#count ?? 0);
  }

  note(count: number, milliseconds: number): void {
    if (this.#count !== undefined) this.milliseconds += milliseconds;
    this.#count = this.#count === undefined ? 0 : this.#count + count;
  }
}

function* whileItPays(calls: Iterable<Call>, answering: Pace): Generator<Call> {
  const reading = new Pace();
  let start = performance.now();
  for (const call of calls) {
    reading.note(1, performance.now() - start);
    yield call;
    if (reading.milliseconds > PROBE_MILLISECONDS && answering.mean < ANSWER_PER_READING * reading.mean)
      return;
    start = performance.now();
  }
}

/** Bad input ends the answers early. `ask` then takes over, and meets the error where its file and line are known. */
async function answersTo(calls: Iterable<Call>, ask: Ask, model: Model, executor: Executor): Promise<Ask> {
  const answers: unknown[] = [];
  const answering = new Pace();
  try {
    await answerOn(executor, {
      model: model as TrainedModel,
      file: TrainedModel.fileOf(model),
      method: 'predict',
      items: whileItPays(calls, answering),
      callOf: (call) => call,
      answers,
      onBatch: (count, milliseconds) => answering.note(count, milliseconds),
    });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  let next = 0;
  return (...call) => (next < answers.length ? answers[next++] : ask(...call));
}

/** A model for `evaluate` on exactly these examples. */
export async function evaluatingAhead(
  model: Model,
  examples: Iterable<Example>,
  executor?: Executor,
): Promise<Model> {
  if (executor === undefined) return model;
  function* calls(): Generator<Call> {
    for (const { input, allowed } of examples)
      yield allowed === undefined || allowed === null ? [input] : [input, { allowed }];
  }
  const predict = await answersTo(calls(), model.predict as Ask, model, executor);
  return Object.create(null, { save: { value: model.save }, predict: { value: predict } });
}
