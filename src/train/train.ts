import { withoutTrap } from '../../bindings/core';
import type { ModelFile } from '../model/file/container';
import { modelOf } from '../model/model';
import type { Model, Report } from '../model/types';
import { type CheckedStructure, checkStructure, type Tasks } from '../structures/kinds';
import { learnLaplacian } from '../structures/laplacian/train/learn';
import { type LaplacianTrainOptions, resolveLaplacianOptions } from '../structures/laplacian/train/options';
import type { Laplacian } from '../structures/laplacian/types';
import type { Structure, Task, WithUsualLearners } from '../structures/types';
import { learn } from './learn';
import { warnOf } from './loop/warnings';
import type { TrainOptions } from './options/options';
import { resolveOptions, type Settings } from './options/settings';
import type { Examples, PartialExamples } from './problem/examples';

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
  const model = await trainQuietly(structure, examples, options);
  warnOf([{ report: model.report as Report, options: options as TrainOptions }], model.kind as keyof Tasks);
  return model;
}

/** `train`, for a caller that gives the warnings itself. */
export async function trainQuietly(
  structure: unknown,
  examples: PartialExamples<Task>,
  options: unknown,
): Promise<Model> {
  try {
    const checked = checkStructure(structure);
    return modelOf(await trainerOf(checked).learn(checked, examples as Examples<Task>, options));
  } catch (error) {
    throw withoutTrap(error);
  }
}
