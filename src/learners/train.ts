import { Core, withoutTrap } from '../../bindings/core';
import { InputError, locate } from '../../bindings/errors';
import { checkExample, checkIterable } from '../model/examples';
import type { ModelFile } from '../model/file';
import { type Header, shapesOf } from '../model/header';
import { checkKernel } from '../model/kernel';
import { modelOf } from '../model/model';
import { Pacer } from '../model/pacer';
import type { Model, Report } from '../model/types';
import type { Codec, Groundwork, Options } from '../structures/definition';
import { UNLABELLED } from '../structures/knowledge';
import type { Laplacian } from '../structures/laplacian/types';
import { checkOptions } from '../structures/option-specs';
import { type CheckedStructure, checkStructure, definitions, type Tasks } from '../structures/table';
import type { AnyTask, Example, KnownOutput, Structure, Task, WithUsualLearners } from '../structures/types';
import { adaptStructure } from './adapt';
import { learnLaplacian } from './laplacian/learn';
import { type LaplacianTrainOptions, resolveLaplacianOptions } from './laplacian/options';
import { sendKnowledge } from './latent';
import { type TrainOptions, trainingOptions } from './options';
import { Passes } from './passes';
import { Rounds } from './rounds';
import { setUpTraining } from './set-up';
import { resolveOptions, type Settings } from './settings';
import { Validation } from './validation';

export type Examples<T extends AnyTask> =
  Iterable<Example<T['input'], T['output']>> | AsyncIterable<Example<T['input'], T['output']>>;

/** Examples whose outputs may be missing or known only in part. */
export type PartialExample<T extends AnyTask> = Omit<Example<T['input']>, 'output'> & {
  readonly output?: KnownOutput<T> | null;
};
export type PartialExamples<T extends AnyTask> =
  Iterable<PartialExample<T>> | AsyncIterable<PartialExample<T>>;

/** Returns each example's weight. */
export async function addExamples(
  core: Core,
  codec: Codec,
  examples: Examples<Task>,
  { partial, learner }: Settings,
  pacer: Pacer,
  isGroundwork = false,
): Promise<number[]> {
  checkIterable(examples, 'examples', true);
  const weights: number[] = [];
  let useful = 0;
  await pacer.forEach(examples, (example, index) => {
    try {
      const { input, output = UNLABELLED, weight } = checkExample(example, !partial);
      if (output === UNLABELLED && learner === 'crf' && !isGroundwork)
        throw new InputError("a CRF learns nothing from an example without an output; use learner: 'm3n'");
      const nodeCount = codec.addInput(input);
      codec.addOutput(output, nodeCount);
      core.call.endExample(nodeCount, weight ?? 1);
      weights.push(weight ?? 1);
      if (nodeCount > 0 && weight !== 0) useful++;
    } catch (error) {
      throw locate(error, { example: index });
    }
  });
  if (useful > 0) return weights;
  throw new InputError(
    weights.length === 0 ? 'the training set is empty' : 'every training example is empty or has weight 0',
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

/** Trains the model that a structure builds on, if it has one. The examples are then read twice, so they are kept. */
async function layGroundwork(
  { kind, options }: CheckedStructure,
  source: Examples<Task>,
  { seed, partial }: Settings,
  signal: AbortSignal | undefined,
): Promise<{ examples: Examples<Task>; groundwork?: Groundwork }> {
  const first = definitions[kind].groundwork?.(options);
  if (first === undefined) return { examples: source };
  checkIterable(source, 'examples', true);
  const examples: Example[] = [];
  await new Pacer(signal).forEach(source, (example) => examples.push(example));
  const training = { ...first.training, seed, partial, signal };
  const { header, sections } = await learn({ kind, options: first.options }, examples, training, true);
  return { examples, groundwork: { schema: header.schema, sections } };
}

async function learn(
  checked: CheckedStructure,
  source: Examples<Task>,
  options: unknown,
  isGroundwork = false,
): Promise<ModelFile> {
  const start = performance.now();
  const { settings: wanted, hooks } = resolveOptions(checked, options);
  const { adapt, signal } = hooks;
  const { structure, schema: known } = adapt
    ? adaptStructure(checked, adapt)
    : { structure: checked, schema: null };
  signal?.throwIfAborted();
  const pacer = new Pacer(signal);
  const validation =
    hooks.validation === undefined ? undefined : await Validation.read(hooks.validation, pacer);
  const { examples, groundwork } = adapt
    ? { examples: source }
    : await layGroundwork(structure, source, wanted, signal);
  const core = new Core();
  const { partial, hiddenStates = 1 } = wanted;
  const definition = definitions[structure.kind];
  const codec = definition.createCodec(
    core,
    { ...structure.options, partial, hiddenStates, groundwork, declared: checked.options.labels },
    known,
  );
  const weights = await addExamples(core, codec, examples, wanted, pacer, isGroundwork);
  const schema = { ...codec.close(), ...(hiddenStates > 1 && { hiddenStates }) };
  const knowledge = partial || hiddenStates > 1 ? [...(codec.knowledge?.() ?? [])] : undefined;
  codec.sendTargets(wanted.costs);
  const census = knowledge && sendKnowledge(core, knowledge, weights);
  const planned = { ...wanted, ...codec.plan?.({ ...wanted }, options as Options) };
  const settings = setUpTraining(core, planned, adapt, census?.hasPartial);
  const training = { ...checkOptions(settings, trainingOptions), ...(adapt && { adapted: true }) };
  const fileWith = (report: Report): ModelFile =>
    snapshot(core, { structure, schema, training, report }, settings);
  const passes = new Passes(core, codec, settings, pacer, (soFar) => {
    const { passes: pass, primal, dual, gap, rounds: round } = soFar;
    const held = validation && { validation: validation.score(fileWith(soFar)) };
    const seconds = (performance.now() - start) / 1000;
    return hooks.onProgress?.({
      pass,
      seconds,
      primal,
      dual,
      gap,
      ...(round !== undefined && { round }),
      ...held,
    });
  });
  const perLabel = definition.latent?.includes('hiddenStates') ? hiddenStates : 0;
  const report = await (census === undefined
    ? passes.run(settings)
    : new Rounds(core, settings, passes, pacer).run(census, perLabel, adapt !== undefined));
  signal?.throwIfAborted();
  const best = settings.keepBest ? validation?.best : undefined;
  const file = best && best.header.report?.passes !== report.passes ? best : fileWith(report);
  return validation?.calibrate(file) ?? file;
}

interface Trainer {
  /** Checks the options, and gives those that every kind has. */
  resolve(
    structure: CheckedStructure,
    options: unknown,
  ): { settings: Pick<Settings, 'tolerance' | 'maxPasses' | 'seed' | 'partial'> };
  learn(structure: CheckedStructure, examples: Examples<Task>, options: unknown): Promise<ModelFile>;
}

const OWN_TRAINERS: Partial<Record<keyof Tasks, Trainer>> = {
  laplacian: { resolve: (_, options) => resolveLaplacianOptions(options), learn: learnLaplacian },
};

const trainerOf = ({ kind }: CheckedStructure): Trainer =>
  OWN_TRAINERS[kind] ?? { resolve: resolveOptions, learn };

/** Refuses the options that `train` would refuse before it reads an example. */
export const checkTraining: Trainer['resolve'] = (structure, options) =>
  trainerOf(structure).resolve(structure, options);

/** Learns a model of real values. The same examples, options and seed give the same model on every runtime. */
export function train(
  structure: Structure<Laplacian>,
  examples: Examples<Laplacian>,
  options?: LaplacianTrainOptions,
): Promise<Model<Laplacian>>;
/** Learns a model from examples of which labels, or whole outputs, may be missing. */
export function train<T extends WithUsualLearners>(
  structure: Structure<T>,
  examples: PartialExamples<NoInfer<T>>,
  options: TrainOptions & { readonly partial: boolean },
): Promise<Model<T>>;
/** Learns a model from examples. The same examples, options and seed give the same model on every runtime. */
export function train<T extends WithUsualLearners>(
  structure: Structure<T>,
  examples: Examples<NoInfer<T>>,
  options?: TrainOptions,
): Promise<Model<T>>;
export async function train(
  structure: unknown,
  examples: PartialExamples<Task>,
  options: unknown = {},
): Promise<unknown> {
  try {
    const checked = checkStructure(structure);
    return modelOf(await trainerOf(checked).learn(checked, examples as Examples<Task>, options));
  } catch (error) {
    throw withoutTrap(error);
  }
}
