// What `train` and `cv` share: from flags and files to the arguments of the library's `train`.
import type { Command } from 'commander';
import { trainingOptions } from '../learners/options';
import { checkOptions } from '../structures/option-specs';
import type { Structure } from '../structures/types';
import { addDataFlags, type DataFlags, Examples, formatOf } from './data-files';
import { addOptionFlags, givenOptions } from './option-flags';
import {
  addStructureFlags,
  givenStructure,
  locateInFiles,
  type StructureFlags,
  suggestStructure,
} from './structure-flags';

export interface TrainingFlags extends DataFlags, StructureFlags {}

export interface Job {
  readonly structure: Structure;
  readonly examples: Examples;
  readonly options: Record<string, unknown>;
  /** Rewrites an error from training to name the file and line. */
  locate(error: unknown): unknown;
}

export function addTrainingFlags(command: Command): void {
  addDataFlags(command.optionsGroup('Data:'));
  addStructureFlags(command.optionsGroup('Structure:'));
  addOptionFlags(command.optionsGroup('Training:'), trainingOptions);
}

/** Every file that the job reads. */
export const inputsOf = (paths: readonly string[], { template }: TrainingFlags): string[] =>
  [...paths, template].filter((path) => path !== undefined);

export async function openJob(paths: readonly string[], command: Command): Promise<Job> {
  const flags = command.opts<TrainingFlags>();
  const options = givenOptions(command, trainingOptions);
  checkOptions(options, trainingOptions);
  const format = formatOf(paths[0], flags);
  const kind = flags.structure ?? format.defaultStructure;
  const structure = await givenStructure(command, kind);
  const examples = (await Examples.open(paths, command, { kind })).forTraining();
  const locate = (error: unknown): unknown =>
    locateInFiles(suggestStructure(error, format, flags), examples, flags);
  return { structure, examples, options, locate };
}
