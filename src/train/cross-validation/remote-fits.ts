// The fits of cross-validation on an executor. Callbacks stay with the caller.

import { modelOf, TrainedModel } from '../../analysis/model';
import { inOrder, type JobOptions, type Run, type Task as WorkerTask } from '../../base/executor';
import type { Fold } from '../../base/folds';
import type { Progress } from '../../base/training';
import { isRecord } from '../../base/values';
import { type ModelFile, withDefinition } from '../../model/file/container';
import { withDeclaration } from '../../structures/shared/features/declared';
import type { CheckedStructure } from '../../structures/structure';
import type { Example, Task } from '../../structures/types';
import type { TrainOptions } from '../options/options';
import type { Fit, Trial } from './fits';

/** Fits are taken in order, so a slow one must not leave the other workers with nothing to do. */
const FITS_PER_WORKER = 8;

export interface FitData {
  readonly structure: CheckedStructure;
  readonly examples: readonly Example[];
  readonly fold: Fold;
  readonly options: TrainOptions;
  readonly validation?: readonly Example[];
  readonly adapt?: ModelFile;
  readonly isShown: boolean;
  readonly wantsModel: boolean;
  readonly wantsProgress?: boolean;
  /** The index of the progress to which the answer is `'stop'`. */
  readonly stopAt?: number;
}

export interface FitResult extends Omit<Fit, 'model'> {
  readonly file?: ModelFile;
  /** All that was noted, for notes may be lost. */
  readonly history: readonly Progress[];
}

export type Note = readonly [index: number, progress: Progress];

export const FIT: WorkerTask<FitData, FitResult> = 'fit';

/**
 * Tells `onProgress` of each pass once, in order. A worker has gone further by the time that the answer is `'stop'`,
 * so the fit is then done again up to that pass, which gives the model that the caller's own thread would have.
 */
async function performFit(run: Run, data: FitData, onProgress: Trial['onProgress']): Promise<FitResult> {
  const { structure, examples, validation, adapt, ...own } = data;
  const perform = (changes: Partial<FitData>, options?: Omit<JobOptions, 'shared'>): Promise<FitResult> =>
    run.perform(
      FIT,
      { ...own, ...changes },
      { ...options, shared: { structure, examples, validation, adapt } },
    );
  if (onProgress === undefined) return perform({});
  const halt = new AbortController();
  let told = 0;
  let stopAt: number | undefined;
  let telling = Promise.resolve();
  const onNote = (note: unknown): void => {
    const [index, progress] = note as Note;
    telling = telling.then(async () => {
      if (index !== told || stopAt !== undefined) return;
      told++;
      if ((await onProgress(progress)) !== 'stop') return;
      stopAt = index;
      halt.abort();
    });
    telling.catch(() => halt.abort());
  };
  const performed = perform({ wantsProgress: true }, { signal: halt.signal, onNote });
  const result = await performed.catch(() => undefined);
  for (const note of result?.history.entries() ?? []) onNote(note);
  await telling;
  return stopAt === undefined ? performed : perform({ stopAt });
}

/** Leaves behind whatever else the user keeps on an example, which might not travel. */
function bare(example: Example): Example {
  if (!isRecord(example) || example.input === undefined) return example;
  const { input, output, weight, allowed, group } = example;
  return { input: withDeclaration(input), output, weight, allowed, group } as Example;
}

/** Gives the fit of each trial, in order. */
export function fitOn(
  run: Run,
  structure: CheckedStructure,
  all: readonly Example[],
  trials: Iterable<Trial>,
  wantsModel: boolean,
): AsyncGenerator<Fit> {
  const examples = all.map(bare);
  // All trials have the same.
  let validation: Example[] | undefined;

  async function perform({ options: given, fold, isShown, onProgress }: Trial): Promise<Fit> {
    const { validation: held, adapt: base, ...options } = given;
    validation ??= held && Array.from(held as Example[], bare);
    const adapt = base && TrainedModel.fileOf(base);
    const data = { structure, examples, fold, options, validation, adapt, isShown, wantsModel };
    const { evaluation, report, file } = await performFit(run, data, onProgress);
    return { evaluation, report, model: file && modelOf<Task>(withDefinition(file, structure.definition)) };
  }

  function* fits(): Generator<Promise<Fit>> {
    for (const trial of trials) yield perform(trial);
  }
  return inOrder(fits(), () => FITS_PER_WORKER * run.workers);
}
