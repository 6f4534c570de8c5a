import { Core, withoutTrap } from '../../bindings/core';
import { InputError, locate } from '../../bindings/errors';
import { checkExample, checkIterable } from '../model/examples';
import type { ModelFile } from '../model/file';
import { type Header, shapesOf } from '../model/header';
import { checkKernel } from '../model/kernel';
import { modelOf } from '../model/model';
import { Pacer } from '../model/pacer';
import type { Model, Report } from '../model/types';
import type { Codec } from '../structures/definition';
import { checkOptions } from '../structures/option-specs';
import { checkStructure, definitions } from '../structures/table';
import type { AnyTask, Example, Structure, Task } from '../structures/types';
import { adaptStructure } from './adapt';
import { type TrainOptions, trainingOptions } from './options';
import { runPasses } from './passes';
import { setUpTraining } from './set-up';
import { resolveOptions, type Settings } from './settings';
import { Validation } from './validation';

export type Examples<T extends AnyTask> =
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

/** The core's weights as they stand, as a model file. */
function snapshot(core: Core, header: Header, settings: Settings): ModelFile {
  // A posterior also covers the weights whose mean is zero.
  const keepsEmpty = settings.learner === 'maxendnet' && settings.kernel === undefined;
  const sections = shapesOf(header).map((_, table) => {
    core.call.writeTable(table, keepsEmpty);
    return core.bytes();
  });
  if (settings.kernel === undefined) return { header, sections };
  core.call.findSupportVectors();
  const [supportVectors, gamma] = core.doubles();
  for (const index of [0, 1]) {
    core.call.writeSupportTable(index);
    sections.push(core.bytes());
  }
  const kernel = Number.isNaN(gamma) ? settings.kernel : checkKernel({ ...settings.kernel, gamma });
  return { header: { ...header, training: { ...header.training, kernel }, supportVectors }, sections };
}

async function learn(given: unknown, examples: Examples<Task>, options: unknown): Promise<ModelFile> {
  const start = performance.now();
  const checked = checkStructure(given);
  const { settings: wanted, hooks } = resolveOptions(checked, options);
  const { adapt, signal } = hooks;
  const { structure, schema: known } = adapt
    ? adaptStructure(checked, adapt)
    : { structure: checked, schema: null };
  signal?.throwIfAborted();
  const pacer = new Pacer(signal);
  const validation =
    hooks.validation === undefined ? undefined : await Validation.read(hooks.validation, pacer);
  const core = new Core();
  const codec = definitions[structure.kind].createCodec(core, structure.options, known);
  await addExamples(core, codec, examples, pacer);
  const schema = codec.close();
  codec.sendTargets(wanted.costs);
  const settings = setUpTraining(core, { ...wanted, ...codec.plan?.({ ...wanted }) }, adapt);
  const training = { ...checkOptions(settings, trainingOptions), ...(adapt && { adapted: true }) };
  const fileWith = (report: Report): ModelFile =>
    snapshot(core, { structure, schema, training, report }, settings);
  const report = await runPasses(core, codec, settings, pacer, async (soFar) => {
    const { passes: pass, primal, dual, gap } = soFar;
    const held = validation && { validation: validation.score(fileWith(soFar)) };
    return hooks.onProgress?.({
      pass,
      seconds: (performance.now() - start) / 1000,
      primal,
      dual,
      gap,
      ...held,
    });
  });
  signal?.throwIfAborted();
  const best = settings.keepBest ? validation?.best : undefined;
  const file = best && best.header.report?.passes !== report.passes ? best : fileWith(report);
  return validation?.calibrate(file) ?? file;
}

/** Learns a model from examples. The same examples, options and seed give the same model on every runtime. */
export async function train<T extends AnyTask>(
  structure: Structure<T>,
  examples: Examples<NoInfer<T>>,
  options: TrainOptions = {},
): Promise<Model<T>> {
  try {
    return modelOf<T>(await learn(structure, examples, options));
  } catch (error) {
    throw withoutTrap(error);
  }
}
