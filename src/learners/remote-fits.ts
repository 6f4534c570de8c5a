// The fits of cross-validation on an executor. Callbacks stay with the caller.

import { locate } from '../../bindings/errors';
import { bareExample, type Context, type Run, type Shared } from '../model/executor';
import type { ModelFile } from '../model/file';
import { modelOf, TrainedModel } from '../model/model';
import type { CheckedStructure } from '../structures/table';
import type { Example, Structure, Task } from '../structures/types';
import { type Fit, fit, type Trial } from './fits';
import type { Fold } from './folds';
import type { Progress, TrainOptions } from './options';

/** Fits are taken in order, so a slow one must not leave the other workers with nothing to do. */
const FITS_PER_WORKER = 8;

interface FitData {
  readonly structure: CheckedStructure;
  readonly examples: Shared<readonly Example[]>;
  readonly fold: Fold;
  readonly options: TrainOptions;
  readonly validation?: Shared<readonly Example[]>;
  readonly adapt?: Shared<ModelFile>;
  readonly wantsModel: boolean;
  readonly wantsProgress: boolean;
  /** The index of the progress to which the answer is `'stop'`. */
  readonly stopAt?: number;
}

interface FitResult extends Omit<Fit, 'model'> {
  readonly file?: ModelFile;
  /** All that was noted, for notes may be lost. */
  readonly history: readonly Progress[];
}

type Note = readonly [index: number, progress: Progress];

/** The task. */
export async function fitFold(data: FitData, context: Context): Promise<FitResult> {
  const history: Progress[] = [];
  const trial: Trial = {
    fold: data.fold,
    options: {
      ...data.options,
      validation: data.validation && (await context.fetch(data.validation)),
      adapt: data.adapt && modelOf<Task>(await context.fetch(data.adapt)),
    } as TrainOptions,
    onProgress(progress: Progress): unknown {
      const index = history.push(progress) - 1;
      if (data.wantsProgress) context.notify([index, progress] satisfies Note);
      return index === data.stopAt ? 'stop' : undefined;
    },
  };
  const all = await context.fetch(data.examples);
  const { model, ...found } = await fit(data.structure as Structure, all, trial, context.signal);
  return {
    ...found,
    file: data.wantsModel ? TrainedModel.fileOf(model) : undefined,
    history: data.wantsProgress ? history : [],
  };
}

/**
 * Tells `onProgress` of each pass once, in order. A worker has gone further by the time that the answer is `'stop'`,
 * so the fit is then done again up to that pass, which gives the model that the caller's own thread would have.
 */
async function performFit(run: Run, data: FitData, onProgress: Trial['onProgress']): Promise<FitResult> {
  if (onProgress === undefined) return run.perform('fitFold', data);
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
  const performed = run.perform('fitFold', { ...data, wantsProgress: true }, { signal: halt.signal, onNote });
  const result = await performed.catch(() => undefined);
  for (const note of result?.history.entries() ?? []) onNote(note);
  await telling;
  return stopAt === undefined ? performed : run.perform('fitFold', { ...data, stopAt });
}

function shareExamples(run: Run, examples: readonly Example[]): Shared<readonly Example[]> {
  const bare = examples.map(bareExample);
  try {
    return run.share(bare);
  } catch (error) {
    for (const [example, value] of bare.entries()) {
      try {
        run.release(run.share(value));
      } catch (cause) {
        throw locate(cause, { example });
      }
    }
    throw error;
  }
}

/** Gives the fit of each trial, in order. Examples and models to adapt are each shared once. */
export async function* fitOn(
  run: Run,
  structure: CheckedStructure,
  all: readonly Example[],
  trials: Iterable<Trial>,
  wantsModel: boolean,
): AsyncGenerator<Fit> {
  // There are two folds or more, as a rule.
  await run.neighbours?.start(2);
  const examples = shareExamples(run, all);
  const keys = new Map<object, string>();
  function once<Value extends object>(value: Value, share: (value: Value) => string): string {
    if (!keys.has(value)) keys.set(value, share(value));
    return keys.get(value) as string;
  }

  async function perform({ options: given, fold, onProgress }: Trial): Promise<Fit> {
    const { validation, adapt, ...options } = given;
    const data: FitData = {
      ...{ structure, examples, fold, options, wantsModel, wantsProgress: false },
      validation: validation && once(validation, (held) => shareExamples(run, [...(held as Example[])])),
      adapt: adapt && once(adapt, (model) => run.share(TrainedModel.fileOf(model))),
    };
    const { evaluation, report, file } = await performFit(run, data, onProgress);
    return { evaluation, report, model: file && modelOf<Task>(file) };
  }

  const underway: Promise<Fit>[] = [];
  for (const trial of trials) {
    while (underway.length >= FITS_PER_WORKER * run.workers) yield underway.shift() as Promise<Fit>;
    const fitted = perform(trial);
    // Its failure is looked at in its turn, if at all.
    fitted.catch(() => {});
    underway.push(fitted);
  }
  while (underway.length > 0) yield underway.shift() as Promise<Fit>;
}
