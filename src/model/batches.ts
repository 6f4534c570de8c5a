// A batch of questions to a model: the same work on the caller's thread and on a worker.

import { locate } from '../../bindings/errors';
import type { Context, Shared } from './executor';
import type { ModelFile } from './file';
import { TrainedModel } from './model';
import { Pacer } from './pacer';
import { type Packed, pack, unpack } from './packing';

/** A method of the model. A call is the list of its arguments. */
export type Method = 'predict' | 'nBest' | 'marginals';
export type Call = readonly unknown[];

interface Batch {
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

export async function answerEach(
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
