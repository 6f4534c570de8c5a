// Puts training examples into the core.

import type { Core } from '../../../bindings/core';
import { InputError, locate } from '../../../bindings/errors';
import { checkExample, checkIterable } from '../../base/examples';
import type { Pacer } from '../../base/pacer';
import type { TrainingCodec } from '../../structures/contract';
import { UNLABELLED } from '../../structures/shared/labels/knowledge';
import type { AnyTask, Example, KnownOutput, Task } from '../../structures/types';
import type { Settings } from '../options/settings';
import { type Layering, layersOf } from './cost-layers';

/** Examples for a structure, from any iterable or async iterable. */
export type Examples<T extends AnyTask> =
  Iterable<Example<T['input'], T['output']>> | AsyncIterable<Example<T['input'], T['output']>>;

/** Examples whose outputs may be missing or known only in part. */
export type PartialExample<T extends AnyTask> = Omit<Example<T['input']>, 'output'> & {
  readonly output?: KnownOutput<T> | null;
};
/** Examples whose outputs may be known in part, or not at all. */
export type PartialExamples<T extends AnyTask> =
  Iterable<PartialExample<T>> | AsyncIterable<PartialExample<T>>;

export interface Reading {
  /** The model is one for another to build on, which passes over examples without an output. */
  readonly isPretraining?: boolean;
  /** The examples stay as they are, though they are no array. */
  readonly areKept?: boolean;
}

/** With `costs`, further layers follow the user's examples in the core. */
export async function addExamples(
  core: Core,
  codec: TrainingCodec,
  examples: Examples<Task>,
  { partial, learner, costs }: Settings,
  pacer: Pacer,
  { isPretraining, areKept }: Reading = {},
): Promise<Layering & { weights: number[] }> {
  checkIterable(examples, 'examples', true);
  const weights: number[] = [];
  const levels: number[] = [];
  const repeats: { input: unknown; output: unknown; weight: number; level: number }[] = [];
  let nodes = 0;
  await pacer.forEach(examples, (example, index) => {
    try {
      const { input, output = UNLABELLED, weight: given } = checkExample(example, !partial);
      const weight = given ?? 1;
      if (output === UNLABELLED && learner === 'crf' && !isPretraining)
        throw new InputError("a CRF learns nothing from an example without an output; use learner: 'm3n'");
      const nodeCount = codec.addInput(input);
      codec.addOutput(output, nodeCount);
      const layers = costs && layersOf(codec.mistakeCosts?.(costs) ?? []);
      if (layers) levels.push(layers[0].level);
      weights.push(weight * (layers?.[0].weight ?? 1));
      core.call.endExample(nodeCount, weights[index]);
      if (nodeCount === 0 || weight === 0) return;
      if (layers && layers.length > 1) {
        // A stream may use its arrays again for the next example.
        const kept =
          areKept || Array.isArray(examples) ? { input, output } : structuredClone({ input, output });
        for (const layer of layers.slice(1))
          repeats.push({ ...kept, level: layer.level, weight: weight * layer.weight });
      }
      nodes += nodeCount;
    } catch (error) {
      throw locate(error, { example: index });
    }
  });
  if (nodes === 0)
    throw new InputError(
      weights.length === 0 ? 'the training set is empty' : 'every training example is empty or has weight 0',
    );
  if (costs === undefined) return { weights, levels, nodes };
  core.call.beginRepeats();
  await pacer.forEach(repeats, ({ input, output, level, weight }) => {
    const nodeCount = codec.addInput(input);
    codec.addOutput(output, nodeCount, true);
    core.call.endExample(nodeCount, weight);
    weights.push(weight);
    levels.push(level);
  });
  return { weights, levels, nodes };
}
