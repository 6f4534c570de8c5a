import { locate } from '../../bindings/errors';
import type { Context, Shared } from './executor';
import type { ModelFile } from './file';
import { TrainedModel } from './model';
import { Pacer } from './pacer';

export interface Batch {
  readonly model: Shared<ModelFile>;
  /** The index of the first input among them all. */
  readonly first: number;
  readonly inputs: readonly unknown[];
}

/** The task of `predictMany`. */
export async function predictBatch(
  { model: key, first, inputs }: Batch,
  context: Context,
): Promise<unknown[]> {
  if (!context.cache.has(key)) context.cache.set(key, new TrainedModel(await context.fetch(key)));
  const model = context.cache.get(key) as TrainedModel;
  const outputs: unknown[] = [];
  await new Pacer(context.signal).forEach(inputs, (input, index) => {
    try {
      outputs.push(model.predict(input));
    } catch (error) {
      throw locate(error, { example: first + index });
    }
  });
  return outputs;
}
