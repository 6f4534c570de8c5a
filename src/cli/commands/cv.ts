import { type Command, InvalidArgumentError } from 'commander';
import type { OptionSpecs } from '../../base/option-specs';
import { definitions } from '../../structures/kinds';
import {
  type CrossValidateOptions,
  type CrossValidation,
  endingsOf,
  type SettingResult,
  searchGrid,
} from '../../train/cross-validation/cross-validate';
import { expandGrid } from '../../train/cross-validation/grid';
import { warningOf } from '../../train/loop/warnings';
import { checkOutputs, writeOutput } from '../files/output-files';
import { addExecutorFlags, givenExecutor } from '../flags/executor-flags';
import { addOptionFlags, checkedOptions, parseAxis } from '../flags/option-flags';
import { addReportFlag, type ReportFlags } from '../report/flag';
import { startBar } from '../terminal/progress-bar';
import { print, printJson, tell } from '../terminal/terminal';
import { showSettings } from '../text/settings-table';
import { addTrainingFlags, inputsOf, openJob, type TrainingFlags } from '../training/training-job';
import { allTrainingOptions } from '../training/training-options';

type Grid = Record<string, unknown[]>;

interface Flags extends TrainingFlags, ReportFlags {
  readonly grid?: Grid;
  readonly json?: boolean;
}

const cvOptions: OptionSpecs = {
  folds: {
    type: 'integer',
    min: 2,
    max: 1e9,
    default: 10,
    help: 'how many parts to split the examples into',
  },
  metric: {
    type: 'text',
    help: 'the figure of eval --json to maximise (default: f1 for chunks, brackets and pairs, otherwise accuracy), or the error to minimise (default: mae)',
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

/** Without the model and the examples that flags name by their files. */
function asJson({ metric, results, best }: CrossValidation): CrossValidation {
  const plain = (result: SettingResult): SettingResult => ({
    ...result,
    options: { ...result.options, adapt: undefined, validation: undefined },
  });
  return { metric, results: results.map(plain), best: plain(best) };
}

async function run(paths: string[], flags: Flags, command: Command): Promise<void> {
  const { grid = {}, json, report } = flags;
  checkOutputs([report], inputsOf(paths, flags));
  const checked = checkedOptions(command, cvOptions);
  const [folds, metric] = [checked.folds as number, checked.metric as CrossValidateOptions['metric']];
  const settings = expandGrid(grid);
  const executor = await givenExecutor(command);
  const { kind, structure, examples, options, fail } = await openJob(paths, command, settings);
  const record = report && new (await import('../report/pages')).SearchRecord(examples);
  const [bar, total] = [await startBar(), settings.length * folds];
  let latest = 0;
  const onProgress: CrossValidateOptions['onProgress'] = ({ setting, fold, ...progress }) => {
    // With an executor, several fits are running.
    const fit = setting * folds + fold;
    latest = Math.max(latest, fit);
    if (fit === latest)
      bar?.update(fit / total, { status: `fit ${fit + 1} of ${total}, pass ${progress.pass}` });
    record?.addPass(setting, fold, progress);
  };
  const search = { ...options, folds, grid, metric, executor, onProgress };
  const outcome = await searchGrid(structure, examples, search, record?.addFit)
    .catch(fail)
    .finally(() => bar?.stop());
  const warning = warningOf(endingsOf(outcome), definitions[kind], true);
  if (warning !== undefined) tell(`warning: ${warning}`);
  await (json ? printJson(asJson(outcome)) : print(showSettings(outcome, kind)));
  if (record) await writeOutput(report, record.page(outcome, paths));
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
  addReportFlag(command);
  addTrainingFlags(command);
  addExecutorFlags(command, 'the fits');
}
