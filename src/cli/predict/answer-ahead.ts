// `evaluate` asks a model one question at a time and expects the answer at once. To use an executor, the questions
// are gathered first, and the model is then replaced by one that hands the answers out in the same order.

import { InputError } from '../../../bindings/errors';
import { TrainedModel } from '../../analysis/model';
import { answerOn } from '../../analysis/predict-many/batcher';
import type { Call } from '../../analysis/predict-many/calls';
import type { Model } from '../../analysis/types';
import type { Executor } from '../../base/executor';
import type { Example } from '../../structures/types';

const callOf = ({ input, allowed }: Example): Call =>
  allowed === undefined || allowed === null ? [input] : [input, { allowed }];

/** A model for `evaluate` on exactly these examples. */
export async function evaluatingAhead(
  model: Model,
  examples: Iterable<Example>,
  executor?: Executor,
): Promise<Model> {
  if (executor === undefined) return model;
  const answers: unknown[] = [];
  const asked = {
    model: model as TrainedModel,
    file: TrainedModel.fileOf(model),
    method: 'predict',
  } as const;
  try {
    await answerOn(executor, { ...asked, answers }, examples, callOf);
  } catch (error) {
    // Bad input ends the answers early. The model here takes over, and meets it where its file and line are known.
    if (!(error instanceof InputError)) throw error;
  }
  let next = 0;
  const predict: Model['predict'] = (...call) =>
    next < answers.length ? answers[next++] : model.predict(...call);
  return Object.create(null, { save: { value: model.save }, predict: { value: predict } });
}
