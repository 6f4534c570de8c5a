// One fit of cross-validation: the same work on the caller's thread and on a worker.

import { evaluate } from '../../analysis/evaluate';
import type { Model } from '../../analysis/types';
import { onSubset } from '../../base/examples';
import type { Fold } from '../../base/folds';
import { Pacer } from '../../base/pacer';
import type { Progress, Report } from '../../base/training';
import type { Evaluation, Example, Structure } from '../../structures/types';
import type { TrainOptions } from '../options/options';
import { trainQuietly } from '../train';

/** A setting of the grid on one fold. */
export interface Trial {
  readonly options: TrainOptions;
  readonly fold: Fold;
  /** Whether the user's code gets the model, and so may ask for its confidence. */
  readonly isShown: boolean;
  readonly onProgress?: (progress: Progress) => unknown;
}

export interface Fit {
  readonly evaluation: Evaluation;
  readonly report: Report;
  /** From a worker, only if it was asked for. */
  readonly model?: Model;
}

export async function fit(
  structure: Structure,
  all: readonly Example[],
  { options, fold, isShown, onProgress }: Trial,
  signal?: AbortSignal,
): Promise<Required<Fit>> {
  const model = await onSubset(all, fold.train, (subset) =>
    trainQuietly(structure, subset, { ...options, signal, onProgress }, isShown ? 'deployed' : 'scored'),
  );
  const labelled = fold.test.filter(
    (index) => all[index].output !== undefined && !(options.partial && all[index].output === null),
  );
  const evaluation = await onSubset(all, labelled, (subset) => evaluate(model, subset));
  return { evaluation, report: model.report as Report, model };
}

export async function* fitInTurn(
  structure: Structure,
  all: readonly Example[],
  trials: Iterable<Trial>,
  signal?: AbortSignal,
): AsyncGenerator<Fit> {
  // Small fits never pause by themselves, so a long run of them needs a pacer of its own.
  const pacer = new Pacer(signal);
  for (const trial of trials) {
    yield await fit(structure, all, trial, signal);
    if (pacer.isDue()) await pacer.pause();
  }
}
