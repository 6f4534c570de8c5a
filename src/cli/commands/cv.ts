import { type Command, InvalidArgumentError } from 'commander';
import {
  type CrossValidateOptions,
  type CrossValidation,
  crossValidate,
  type SettingResult,
} from '../../learners/cross-validate';
import { expandGrid } from '../../learners/grid';
import type { Options } from '../../structures/definition';
import { checkOptions, type OptionSpecs } from '../../structures/option-specs';
import { checkStructure, isError } from '../../structures/table';
import { addExecutorFlags, givenExecutor } from '../executor-flags';
import { percent, showCount, showError } from '../figures';
import { addOptionFlags, flagOf, givenOptions, parseAxis } from '../option-flags';
import { startFitCounter } from '../progress-bar';
import { remedyFor } from '../slow-data';
import { print, printJson, tell } from '../terminal';
import { align } from '../text-table';
import { allTrainingOptions } from '../training-flags';
import { addTrainingFlags, openJob, type TrainingFlags } from '../training-job';

type Grid = Record<string, unknown[]>;

interface Flags extends TrainingFlags {
  readonly grid?: Grid;
  readonly json?: boolean;
}

export const cvOptions: OptionSpecs = {
  folds: {
    type: 'integer',
    min: 2,
    max: 1e9,
    default: 10,
    help: 'how many parts to split the examples into',
  },
  metric: {
    type: 'text',
    help: 'the figure of eval --json to maximise (default: f1 for chunks and brackets, otherwise accuracy), or the error to minimise (default: mae)',
  },
};

const EXAMPLES = `
Examples:
  maxmargin cv train.txt --grid C=0.01,0.1,1
  maxmargin cv train.txt --folds 5 --grid C=0.1,1 --grid min-count=1,2 --json`;

function addAxis(text: string, grid: Grid = {}): Grid {
  const [name, values] = parseAxis(text, allTrainingOptions);
  if (name in grid) throw new InvalidArgumentError(`List all the values of ${name} in one --grid.`);
  return { ...grid, [name]: values };
}

/** A setting as the flags that `train` takes for it. */
const showSetting = (setting: Options): string =>
  Object.entries(setting)
    .map(([name, value]) => {
      if (typeof value === 'boolean') return value ? flagOf(name) : `--no-${flagOf(name).slice(2)}`;
      if (typeof value !== 'object') return `${flagOf(name)} ${value}`;
      return `${flagOf(name)} '${JSON.stringify(value).replaceAll("'", "'\\''")}'`;
    })
    .join(' ');

function showResults({ metric, results, best }: CrossValidation, areErrors: boolean): string {
  const [show, unit] = areErrors ? [showError, ''] : [percent, '%'];
  const summary = `${metric} ${show(best.mean)}${unit} ± ${show(best.deviation)} over ${best.scores.length} folds`;
  if (results.length === 1) return `${summary}\n`;
  const rows = results.map(({ setting, mean, deviation }) => [
    showSetting(setting),
    show(mean),
    show(deviation),
  ]);
  const table = align([['setting', `${metric}`, 'deviation'], ...rows]);
  return `${table}\nbest: ${showSetting(best.setting)}, with ${summary}\n`;
}

/** Without the model and the examples that flags name by their files. */
function asJson({ metric, results, best }: CrossValidation): CrossValidation {
  const plain = (result: SettingResult): SettingResult => ({
    ...result,
    options: { ...result.options, adapt: undefined, validation: undefined },
  });
  return { metric, results: results.map(plain), best: plain(best) };
}

function warnOfEarlyStops({ results }: CrossValidation, remedy: () => string): void {
  const reports = results.flatMap((result) => result.reports);
  const early = reports.filter(({ stop, gap }) => stop === 'max-passes' && gap !== null).length;
  if (early === 0) return;
  tell(
    `warning: ${early} of ${showCount(reports.length, 'fit')} stopped at --max-passes, short of the tolerance; ${remedy()}`,
  );
}

async function run(paths: string[], { grid = {}, json }: Flags, command: Command): Promise<void> {
  const { folds, metric } = checkOptions(givenOptions(command, cvOptions), cvOptions) as {
    folds: number;
    metric?: CrossValidateOptions['metric'];
  };
  const settings = expandGrid(grid);
  const executor = await givenExecutor(command);
  const { structure, examples, options, locate } = await openJob(paths, command, settings);
  const counter = await startFitCounter(settings.length * folds);
  const outcome = await crossValidate(structure, examples, {
    ...options,
    ...{ folds, grid, metric, executor },
    onProgress: ({ setting, fold, pass }) => counter?.update(setting * folds + fold, pass),
  })
    .catch((error: unknown) => {
      throw locate(error);
    })
    .finally(() => counter?.stop());
  warnOfEarlyStops(outcome, () => remedyFor(examples, structure.kind));
  await (json
    ? printJson(asJson(outcome))
    : print(showResults(outcome, isError(checkStructure(structure).kind, outcome.metric))));
}

export function addCv(program: Command): void {
  const command = program
    .command('cv')
    .description('compare training options by cross-validation')
    .argument('<files...>', 'labelled data, plain or .gz; - is standard input')
    .option('--grid <option=a,b,...>', 'the values to try for a training option; may be repeated', addAxis)
    .option('--json', 'print the results as one JSON object, as fractions')
    .addHelpText('after', EXAMPLES)
    .action(run);
  addOptionFlags(command, cvOptions);
  addTrainingFlags(command);
  addExecutorFlags(command, 'the fits');
}
