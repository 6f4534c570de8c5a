// Puts training examples into the core.

import type { Core } from '../../../bindings/core';
import { InputError } from '../../../bindings/errors';
import { checkExample, checkIterable, locating } from '../../base/examples';
import type { Pacer } from '../../base/pacer';
import { IN_ROWS, type SparseRows, type SparseSource } from '../../base/sparse-rows';
import { isRecord } from '../../base/values';
import type { TrainingCodec } from '../../structures/contract';
import { UNLABELLED } from '../../structures/shared/labels/knowledge';
import type { AnyTask, Example, KnownOutput, Task } from '../../structures/types';
import type { Settings } from '../options/options';
import { type Layering, layersOf } from './cost-layers';
import { copyOf, keepAll } from './keep-all';

/** Deeper than features may nest. */
const MAX_LEVELS = 40;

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

/** With `costs`, further layers follow the user's examples in the core. Pretraining passes over those without an output. */
export async function addExamples(
  core: Core,
  codec: TrainingCodec,
  source: Examples<Task>,
  settings: Settings,
  pacer: Pacer,
  isPretraining = false,
): Promise<Layering & { weights: number[] }> {
  const { partial, clusters, learner, costs, scale } = settings;
  checkIterable(source, 'examples', true);
  // With costs, inputs are kept.
  const sparse = costs === undefined ? codec.sparseRows : undefined;
  const runs = sparse && (source as SparseSource<Example>)[IN_ROWS]?.();
  const examples =
    (await codec.examplesFrom?.(() => keepAll(source, pacer), { ...settings }, pacer)) ?? source;
  // A stream may use its arrays again for the next example.
  const isStream = examples === source && !Array.isArray(source);
  const weights: number[] = [];
  const levels: number[] = [];
  const repeats: { input: unknown; output: unknown; weight: number; level: number }[] = [];
  let nodes = 0;
  const add = locating((example, index) => {
    const { input, output: told = UNLABELLED, weight: given } = checkExample(example, !partial && !clusters);
    const output = clusters ? UNLABELLED : told;
    const weight = given ?? 1;
    if (output === UNLABELLED && learner === 'crf' && !isPretraining && !clusters)
      throw new InputError("a CRF learns nothing from an example without an output; use learner: 'm3n'");
    const nodeCount = codec.addInput(input);
    codec.addOutput(output, nodeCount);
    const layers = costs && layersOf(codec.targets.mistakeCosts?.(costs) ?? []);
    if (layers) levels.push(layers[0].level);
    weights.push(weight * (layers?.[0].weight ?? 1));
    core.call.endExample(nodeCount, weights[index]);
    if (nodeCount === 0 || weight === 0) return;
    if (layers && layers.length > 1) {
      const kept = isStream ? copyOf({ input, output }, MAX_LEVELS, isRecord) : { input, output };
      for (const layer of layers.slice(1))
        repeats.push({ ...kept, level: layer.level, weight: weight * layer.weight });
    }
    nodes += nodeCount;
  });
  const addOutput = locating((output) => codec.addOutput(clusters ? UNLABELLED : output, 1));
  function addRun({ rows, outputs }: SparseRows): void {
    const { hasConstant = false, hasPairs = false } = sparse ?? {};
    for (const output of outputs) addOutput(output, weights.push(1) - 1);
    core.packet.ints(rows);
    core.send().addSparseRows(outputs.length, hasConstant, hasPairs, scale === 'auto');
    nodes += outputs.length;
  }
  await (runs
    ? pacer.forEach(runs, (item) => ('rows' in item ? addRun(item) : add(item, weights.length)))
    : pacer.forEach(examples, add));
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
