// A worker's side of asking a model many questions.

import { answerEach, askerOf, type Call, type Method } from './calls';
import type { Context, Shared } from './executor';
import type { ModelFile } from './file';
import { TrainedModel } from './model';
import { type Packed, pack, unpack } from './packing';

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

/** The task. */
export async function answerBatch(
  { model: key, method, first, calls }: Batch,
  context: Context,
): Promise<Answers> {
  if (!context.cache.has(key)) context.cache.set(key, new TrainedModel(await context.fetch(key)));
  const model = context.cache.get(key) as TrainedModel;
  const start = performance.now();
  const answers = await answerEach(
    askerOf(model, method),
    unpack(calls) as Iterable<Call>,
    first,
    context.signal,
  );
  return { answers: pack(answers), milliseconds: performance.now() - start };
}
