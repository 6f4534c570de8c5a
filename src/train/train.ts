import { withoutTrap } from '../../bindings/errors';
import { modelOf } from '../analysis/model';
import type { Model } from '../analysis/types';
import type { Report, RunSettings } from '../base/training';
import type { LaplacianTrainOptions } from '../structures/laplacian/fitting/options';
import type { Laplacian } from '../structures/laplacian/types';
import { type CheckedStructure, checkStructure } from '../structures/structure';
import type { Structure, Task, WithUsualLearners } from '../structures/types';
import { learn, type Use } from './learn';
import { warnOf } from './loop/warnings';
import type { TrainOptions } from './options/options';
import { resolveOptions } from './options/settings';
import { learnOwn, resolveOwnOptions } from './own-trainer';
import type { Examples, PartialExamples } from './problem/examples';

/** Refuses the options that `train` would refuse before it reads an example. */
export function checkTraining(
  structure: CheckedStructure,
  options: unknown,
): { settings: RunSettings & Pick<TrainOptions, 'partial'> } {
  const { trainer } = structure.definition;
  return trainer ? resolveOwnOptions(structure, trainer, options) : resolveOptions(structure, options);
}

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
  options: TrainOptions & ({ readonly partial: boolean } | { readonly clusters: number }),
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
  const model = await trainQuietly(structure, examples, options);
  const ending = { report: model.report as Report, options: options as TrainOptions };
  warnOf([ending], checkStructure(structure).definition);
  return model;
}

/** `train`, for a caller that gives the warnings itself. */
export async function trainQuietly(
  structure: unknown,
  examples: PartialExamples<Task>,
  options: unknown,
  use: Use = 'deployed',
): Promise<Model> {
  try {
    const checked = checkStructure(structure);
    const { trainer } = checked.definition;
    const learning = trainer
      ? learnOwn(checked, trainer, examples, options)
      : learn(checked, examples as Examples<Task>, options, use);
    return modelOf(await learning);
  } catch (error) {
    throw withoutTrap(error);
  }
}
