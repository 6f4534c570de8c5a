import { InputError, optionError } from '../../../bindings/errors';
import type { Model } from '../../analysis/types';
import { checkExample, collect, locating } from '../../base/examples';
import { checkExecutor, type Executor, withRun } from '../../base/executor';
import type { Fold } from '../../base/folds';
import { requireOptions } from '../../base/option-specs';
import { Pacer } from '../../base/pacer';
import type { Progress, Report } from '../../base/training';
import { describe } from '../../base/values';
import type { Definition } from '../../structures/contract';
import type { LaplacianTrainOptions } from '../../structures/laplacian/fitting/options';
import type { Laplacian } from '../../structures/laplacian/types';
import { checkStructure, isError } from '../../structures/structure';
import type { AnyTask, Evaluation, Structure, Task, WithUsualLearners } from '../../structures/types';
import { type Ending, warnOf } from '../loop/warnings';
import type { TrainOptions } from '../options/options';
import type { Examples, PartialExamples } from '../problem/examples';
import { checkTraining } from '../train';
import { type Fit, fitInTurn, type Trial } from './fits';
import { checkFoldsOption, makeFolds } from './folds';
import { applySetting, expandGrid } from './grid';
import { fitOn } from './remote-fits';

/** The options that a grid may vary. */
type Tunable<Options> = Omit<
  Options,
  'validation' | 'onProgress' | 'signal' | 'executor' | 'checkpoint' | 'shards'
>;

/** The values to try for each option. A member of a group has a dotted key, such as `'prior.lambda'`. */
export type Grid<Options = TrainOptions> = {
  readonly [Name in keyof Tunable<Options>]?: readonly Tunable<Options>[Name][];
} & {
  readonly [member: `${string}.${string}`]: readonly unknown[] | undefined;
};

/** Figures that it makes no sense to maximise. */
type Counts = 'examples' | 'tokens' | 'nodes';
/** The name of a figure of `evaluate` that can judge a model. */
type Figure<E> = {
  [Name in keyof E]: E[Name] extends number | null ? Exclude<Name, Counts> : never;
}[keyof E];

/** The options of `crossValidate`: those of training, with the folds and the grid. */
export interface CrossValidateOptions<T extends AnyTask = Task>
  extends Omit<TrainOptions, 'onProgress' | 'checkpoint' | 'shards'>,
    Search<T, TrainOptions> {}

/** What `crossValidate` tries, and how it judges. */
interface Search<T extends AnyTask, Options> {
  /**
   * How many folds to draw by `seed`, or the folds themselves. The default is 10. Drawn folds keep each `group`
   * together, and have each class, intent or label of a set in about its share of the whole.
   */
  readonly folds?: number | readonly Fold[];
  /** Every combination of a grid's values is tried. A list of grids is their union. */
  readonly grid?: Grid<Options> | readonly Grid<Options>[];
  /**
   * What to maximise: a figure of `evaluate`, or a function of them. The default is `'f1'` for a matching, a
   * grammar or labels that mark chunks, and otherwise `'accuracy'`.
   * The errors of `laplacian()`, by default `'mae'`, and the `'loss'` of `custom()` are minimised instead.
   */
  readonly metric?: Figure<T['evaluation']> | ((evaluation: T['evaluation'], model: Model<T>) => number);
  /** Where the fits run, each on one worker. The results are the same as without. */
  readonly executor?: Executor;
  /** As for `train`, with the index of the setting in `results` and of the fold. `'stop'` ends only that fit. */
  readonly onProgress?: (progress: Progress & { readonly setting: number; readonly fold: number }) => unknown;
}

/** The options of `crossValidate` where labels may be unknown. */
interface PartialOptions<T extends AnyTask> extends CrossValidateOptions<T> {
  readonly partial: true;
}

/** How one setting of the grid did. */
export interface SettingResult<Options = TrainOptions> {
  /** The values taken from the grid, under its keys. */
  readonly setting: Readonly<Record<string, unknown>>;
  /** The setting together with the options that all share, ready for `train`. */
  readonly options: Options;
  /** The metric on each fold's test examples. */
  readonly scores: readonly number[];
  /** The mean of `scores`. */
  readonly mean: number;
  /** The sample standard deviation of `scores`; 0 for a single fold. */
  readonly deviation: number;
  /** How training ended on each fold. */
  readonly reports: readonly Report[];
}

/** What `crossValidate` found: a result for each setting, and the best of them. */
export interface CrossValidation<Options = TrainOptions> {
  /** The name of the figure in `scores`, or `null` for a function. */
  readonly metric: string | null;
  /** In the order of the grid. */
  readonly results: readonly SettingResult<Options>[];
  /** The first of those with the highest mean, or for an error the lowest. */
  readonly best: SettingResult<Options>;
}

const COUNTS: readonly string[] = ['examples', 'tokens', 'nodes'] satisfies Counts[];

function checkMetric(metric: unknown, definition: Definition): void {
  if (metric === undefined || typeof metric === 'function') return;
  const blank = definition.createEvaluator({ labels: [], dense: [], resolved: {} }).result();
  const names = Object.entries(blank)
    .filter(
      ([name, value]) => (typeof value === 'number' && !COUNTS.includes(name)) || isError(definition, name),
    )
    .map(([name]) => name);
  if (names.includes(metric as string)) return;
  throw optionError(`metric must be one of ${names.join(', ')}, not ${describe(metric)}`);
}

const defaultMetric = (evaluation: Evaluation): 'f1' | 'accuracy' =>
  'unit' in evaluation && evaluation.unit !== 'token' ? 'f1' : 'accuracy';

function summarize(scores: readonly number[]): { mean: number; deviation: number } {
  const mean = scores.reduce((sum, score) => sum + score, 0) / scores.length;
  const squares = scores.reduce((sum, score) => sum + (score - mean) * (score - mean), 0);
  return { mean, deviation: Math.sqrt(squares / Math.max(1, scores.length - 1)) };
}

/** A grid is expected to have useless settings, so only the fits of the best one are held to be informative. */
export const endingsOf = ({ results, best }: CrossValidation): Ending[] =>
  results.flatMap((result) =>
    result.reports.map((report) => ({
      report: result === best ? report : { ...report, uninformative: undefined },
      options: result.options,
    })),
  );

/** As for any other structure, but the best setting is the one with the least error. */
export async function crossValidate(
  structure: Structure<Laplacian>,
  examples: Examples<Laplacian>,
  options?: Omit<LaplacianTrainOptions, 'onProgress'> & Search<Laplacian, LaplacianTrainOptions>,
): Promise<CrossValidation<LaplacianTrainOptions>>;
/** As without `partial`, but only what is known is scored. */
export async function crossValidate<T extends WithUsualLearners>(
  structure: Structure<T>,
  examples: PartialExamples<NoInfer<T>>,
  options: PartialOptions<NoInfer<T>>,
): Promise<CrossValidation>;
/**
 * Trains with each setting of a grid on each fold, and scores it on the examples held out. All settings see the
 * same folds, and all are checked before the first fit. To get a model, pass `best.options` to `train`.
 */
export async function crossValidate<T extends WithUsualLearners>(
  structure: Structure<T>,
  examples: Examples<NoInfer<T>>,
  options?: CrossValidateOptions<NoInfer<T>>,
): Promise<CrossValidation>;
export async function crossValidate(
  given: unknown,
  examples: PartialExamples<Task>,
  options: unknown = {},
): Promise<CrossValidation<unknown>> {
  const outcome = await searchGrid(given, examples, options);
  warnOf(endingsOf(outcome), checkStructure(given).definition);
  return outcome;
}

/** Is shown each model, with the index of its setting, in the order of the settings and then of the folds. */
export type FitListener = (setting: number, fold: Fold, model: Model) => void;

/** `crossValidate`, with a listener that is no part of the public API. */
export async function searchGrid(
  given: unknown,
  examples: PartialExamples<Task>,
  givenOptions: unknown,
  onFit?: FitListener,
): Promise<CrossValidation> {
  const checked = checkStructure(given);
  const [structure, options] = [given as Structure, givenOptions as CrossValidateOptions];
  requireOptions(givenOptions);
  const {
    folds: foldsOption = 10,
    grid = {},
    metric: givenMetric,
    onProgress,
    signal,
    executor,
    ...shared
  } = options;
  if (executor !== undefined) checkExecutor(executor, checked);
  if ((shared as TrainOptions).checkpoint !== undefined)
    throw optionError('a checkpoint holds one run, and cross-validation has many; leave out checkpoint');
  checkFoldsOption(foldsOption);
  checkMetric(givenMetric, checked.definition);
  const settings = expandGrid(grid);
  for (const setting of settings)
    checkTraining(checked, { ...applySetting(shared, setting), onProgress, signal });
  const { seed } = checkTraining(checked, { seed: shared.seed }).settings;
  signal?.throwIfAborted();
  const all = await collect(examples as Examples<Task>, 'examples', new Pacer(signal));
  if (all.length === 0) throw new InputError('there are no examples to cross-validate');
  all.forEach(locating((example) => checkExample(example, shared.partial !== true)));
  const folds = makeFolds(all, foldsOption, seed, shared.partial === true, checked.definition.classesOf);
  // Every fit reads these again, which a generator would not survive.
  if (shared.validation !== undefined)
    shared.validation = await collect(shared.validation, 'validation', new Pacer(signal));
  const trials = settings.map((setting) => ({ setting, options: applySetting(shared, setting) }));

  const underway: [setting: number, fold: Fold][] = [];
  function* listTrials(): Generator<Trial> {
    for (const [setting, { options }] of trials.entries()) {
      let count = 0;
      for (const fold of folds) {
        const index = count++;
        const report = (progress: Progress): unknown => onProgress?.({ ...progress, setting, fold: index });
        underway.push([setting, fold]);
        yield { options, fold, isShown: typeof givenMetric === 'function', onProgress: onProgress && report };
      }
    }
  }

  let metric = givenMetric ?? (checked.definition.figures?.headline as typeof givenMetric);
  const found = trials.map(() => ({ scores: [] as number[], reports: [] as Report[] }));
  async function scoreAll(fits: AsyncIterable<Fit>): Promise<void> {
    for await (const { evaluation, report, model } of fits) {
      metric ??= defaultMetric(evaluation);
      const score = typeof metric === 'function' ? metric(evaluation, model as Model) : evaluation[metric];
      if (!Number.isFinite(score))
        throw optionError(`metric must give a finite number, not ${describe(score)}`);
      const [setting, fold] = underway.shift() as [number, Fold];
      found[setting].scores.push(score);
      found[setting].reports.push(report);
      onFit?.(setting, fold, model as Model);
    }
  }
  const wantsModel = typeof metric === 'function' || onFit !== undefined;
  await (executor === undefined
    ? scoreAll(fitInTurn(structure, all, listTrials(), signal))
    : withRun(executor, signal, (run) => scoreAll(fitOn(run, checked, all, listTrials(), wantsModel))));

  const results = trials.map((trial, setting): SettingResult => {
    const { scores, reports } = found[setting];
    return { ...trial, scores, ...summarize(scores), reports };
  });
  const sign = isError(checked.definition, metric) ? -1 : 1;
  const best = results.reduce((leader, result) =>
    sign * result.mean > sign * leader.mean ? result : leader,
  );
  return { metric: typeof metric === 'string' ? metric : null, results, best };
}
