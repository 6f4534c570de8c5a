import { Core, withoutTrap } from '../../bindings/core';
import { InputError, locate } from '../../bindings/errors';
import { checkExample, checkIterable } from '../model/examples';
import { TrainedModel } from '../model/model';
import { Pacer } from '../model/pacer';
import type { Model } from '../model/types';
import type { Codec } from '../structures/definition';
import { checkStructure, definitions } from '../structures/table';
import type { Example, Structure, Task } from '../structures/types';
import { resolveOptions, type TrainOptions } from './options';
import { runPasses } from './passes';

export type Examples<T extends Task> =
  Iterable<Example<T['input'], T['output']>> | AsyncIterable<Example<T['input'], T['output']>>;

async function addExamples(core: Core, codec: Codec, examples: Examples<Task>, pacer: Pacer): Promise<void> {
  checkIterable(examples, 'examples', true);
  let [total, useful] = [0, 0];
  await pacer.forEach(examples, (example, index) => {
    try {
      const { input, output, weight } = checkExample(example);
      const nodeCount = codec.addInput(input);
      codec.addOutput(output, nodeCount);
      core.call.endExample(nodeCount, weight ?? 1);
      total++;
      if (nodeCount > 0 && weight !== 0) useful++;
    } catch (error) {
      throw locate(error, { example: index });
    }
  });
  if (useful > 0) return;
  throw new InputError(
    total === 0 ? 'the training set is empty' : 'every training example is empty or has weight 0',
  );
}

/** Learns a model from examples. The same examples, options and seed give the same model on every runtime. */
export async function train<T extends Task>(
  structure: Structure<T>,
  examples: Examples<NoInfer<T>>,
  options: TrainOptions = {},
): Promise<Model<T>> {
  const start = performance.now();
  const checked = checkStructure(structure);
  const { settings, hooks } = resolveOptions(options);
  const definition = definitions[checked.kind];
  const tables = Array.from({ length: definition.tableCount }, (_, table) => table);
  const pacer = new Pacer(hooks.signal);
  hooks.signal?.throwIfAborted();
  try {
    const core = new Core();
    const codec = definition.createCodec(core, checked.options, null);
    await addExamples(core, codec, examples, pacer);
    const schema = codec.close();
    codec.sendTargets();
    if (settings.minCount > 1) for (const table of tables) core.call.dropRare(table, settings.minCount);
    core.call.startTraining(settings.C, settings.seed);
    const report = await runPasses(core, settings, pacer, (pass, figures) =>
      hooks.onProgress?.({ pass, seconds: (performance.now() - start) / 1000, ...figures }),
    );
    hooks.signal?.throwIfAborted();
    const sections = tables.map((table) => {
      core.call.writeTable(table, false);
      return core.bytes();
    });
    return new TrainedModel({
      header: { structure: checked, schema, training: settings, report },
      sections,
    }) as Model<T>;
  } catch (error) {
    throw withoutTrap(error);
  }
}
