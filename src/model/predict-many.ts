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

const countedFromZero = new WeakSet<TrainedModel>();

/**
 * Whether `predictMany` is a callback, which gets a key in place of options. `map` also passes its collection.
 * `Array.from` and iterators pass the index alone, and are told from a mistaken number by starting at 0.
 */
function isKey(model: TrainedModel, options: unknown, collection: unknown): boolean {
  if (options === 0) countedFromZero.add(model);
  if (typeof options === 'number' && countedFromZero.has(model)) return true;
  return typeof options !== 'object' && collection !== undefined;
}

function checkOptions(options: unknown): PredictManyOptions {
  if (!isRecord(options))
    throw optionError(`the options of predictMany must be { executor, signal }, not ${describe(options)}`);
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
  collection: unknown,
): Promise<unknown[]> {
  checkIterable(inputs, 'inputs', true);
  const { executor, signal } = checkOptions(isKey(model, options, collection) ? {} : (options ?? {}));
  signal?.throwIfAborted();
  if (executor === undefined) return answerEach(model.predict, inputs, 0, signal);
  const answers: unknown[] = [];
  const asked = { model, file: TrainedModel.fileOf(model), method: 'predict' } as const;
  await answerOn(executor, { ...asked, items: inputs, callOf: (input) => [input], answers }, signal);
  return answers;
}
