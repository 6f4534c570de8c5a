import { optionError } from '../../bindings/errors';
import { describe, isRecord } from '../structures/values';
import { answerOn } from './batcher';
import { answerEach } from './calls';
import { checkIterable } from './examples';
import type { Executor } from './executor';
import { TrainedModel } from './model';

/** The options of `predictMany`. */
export interface PredictManyOptions {
  /** Where to run. Inputs go there in batches, so one must not change after it has been handed over. */
  readonly executor?: Executor;
  /** When it aborts, the promise rejects with its reason. */
  readonly signal?: AbortSignal;
}

function checkOptions(options: unknown): PredictManyOptions {
  // As a callback of `map`, it gets an index here.
  if (!isRecord(options)) return {};
  const { executor, signal, ...others } = options as PredictManyOptions;
  if (Object.values(others).some((value) => value !== undefined))
    throw optionError(
      'predictMany takes only executor and signal; for constraints, call predict on each input',
    );
  if (signal !== undefined && typeof signal?.throwIfAborted !== 'function')
    throw optionError(`signal must be an AbortSignal, not ${describe(signal)}`);
  return { executor, signal };
}

export async function predictMany(
  model: TrainedModel,
  inputs: Iterable<unknown> | AsyncIterable<unknown>,
  options: unknown,
): Promise<unknown[]> {
  checkIterable(inputs, 'inputs', true);
  const { executor, signal } = checkOptions(options);
  signal?.throwIfAborted();
  if (executor === undefined) return answerEach(model.predict, inputs, 0, signal);
  const answers: unknown[] = [];
  const asked = { model, file: TrainedModel.fileOf(model), method: 'predict' } as const;
  await answerOn(executor, { ...asked, items: inputs, callOf: (input) => [input], answers }, signal);
  return answers;
}
