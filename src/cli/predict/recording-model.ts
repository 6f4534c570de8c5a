import { InputError } from '../../../bindings/errors';
import { TrainedModel } from '../../analysis/model';
import { answerOn } from '../../analysis/predict-many/batcher';
import type { Call } from '../../analysis/predict-many/calls';
import type { Model } from '../../analysis/types';
import type { Executor } from '../../base/executor';
import type { Example } from '../../structures/types';

const callOf = ({ input, allowed }: Example): Call =>
  allowed === undefined || allowed === null ? [input] : [input, { allowed }];

/**
 * A model for `evaluate` on exactly these examples, whose predictions are kept in `answers`. Since `evaluate` expects
 * each at once, any workers make them beforehand.
 */
export async function recordingModel(
  model: Model,
  examples: Iterable<Example>,
  answers: unknown[],
  executor?: Executor,
): Promise<Model> {
  const asked = { model: model as TrainedModel, file: TrainedModel.fileOf(model), answers };
  try {
    if (executor) await answerOn(executor, { ...asked, method: 'predict' }, examples, callOf);
  } catch (error) {
    // Bad input ends the answers early. The model here takes over, and meets it where its file and line are known.
    if (!(error instanceof InputError)) throw error;
  }
  let next = 0;
  function predict(input: unknown, constraints?: unknown): unknown {
    if (next === answers.length) answers.push(model.predict(input, constraints));
    return answers[next++];
  }
  return Object.create(model, { predict: { value: predict } });
}
