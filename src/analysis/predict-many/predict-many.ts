import { optionError } from '../../../bindings/errors';
import { checkIterable } from '../../base/examples';
import { checkSignal } from '../../base/pacer';
import { isRecord } from '../../base/values';
import type { ModelFile } from '../../model/file/container';
import type { PredictManyOptions } from '../types';
import { answerOn } from './batcher';
import { answerEach, type Callable } from './calls';

function checkOptions(options: unknown): PredictManyOptions {
  // As a callback of `map`, it gets an index here.
  if (!isRecord(options)) return {};
  const { executor, signal, ...others } = options as PredictManyOptions;
  if (Object.values(others).some((value) => value !== undefined))
    throw optionError(
      'predictMany takes only executor and signal; for constraints, call predict on each input',
    );
  return { executor, signal: checkSignal(signal) };
}

export async function predictMany(
  model: Callable,
  fileOf: () => ModelFile,
  inputs: Iterable<unknown> | AsyncIterable<unknown>,
  options: unknown,
): Promise<unknown[]> {
  checkIterable(inputs, 'inputs', true);
  const { executor, signal } = checkOptions(options);
  signal?.throwIfAborted();
  if (executor === undefined)
    return answerEach(model.predict as (input: unknown) => unknown, inputs, 0, signal);
  const answers: unknown[] = [];
  await answerOn(
    executor,
    { model, file: fileOf(), method: 'predict', answers },
    inputs,
    (input) => [input],
    signal,
  );
  return answers;
}
