import { resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Command } from 'commander';
import { optionError } from '../../../bindings/errors';
import { compactQp, type Progress, train } from '../../index';
import { checkTraining } from '../../learners/train';
import type { Model, Report } from '../../model/types';
import { checkStructure } from '../../structures/table';
import type { Structure } from '../../structures/types';
import { describe } from '../../structures/values';
import { checkpointAt } from '../checkpoint-file';
import type { Examples } from '../data-files';
import { addExecutorFlags, givenExecutor } from '../executor-flags';
import { EXIT } from '../failure';
import { showCount, showGap, showHeadline } from '../figures';
import { catchInterrupt } from '../interrupt';
import { checkWritable, withLayout, writeModel, writeWhole } from '../model-files';
import { warnOfOpenLabels } from '../open-label-warning';
import { startProgressBar } from '../progress-bar';
import { remedyFor } from '../slow-data';
import { print, printJson, tell } from '../terminal';
import type { Goal } from '../time-left';
import { addTrainingFlags, inputsOf, openJob, type TrainingFlags } from '../training-job';

interface Flags extends TrainingFlags {
  readonly output: string;
  readonly json?: boolean;
  readonly exportQp?: string;
  readonly checkpoint?: string;
}

const EXAMPLES = `
Ctrl-C ends training after the current pass and writes the model so far to
MODEL.partial, leaving MODEL as it was. A second Ctrl-C quits at once.

Examples:
  maxmargin train train.txt -o tagger.bin
  maxmargin train train.txt.gz --template chunking.txt -C 0.3 -o chunker.bin
  maxmargin train features.jsonl --structure chain -o chain.bin --json`;

const partialPath = (path: string): string => `${path}.partial`;

async function trainUntilInterrupted(
  structure: Structure,
  examples: Examples,
  options: Record<string, unknown>,
  goal: Goal,
): Promise<{ model: Model; isInterrupted: boolean; history: Progress[] }> {
  const history: Progress[] = [];
  const bar = await startProgressBar(goal, checkStructure(structure).kind);
  const interrupt = catchInterrupt(() => {
    bar?.stop();
    tell('Stopping after this pass. Press Ctrl-C again to quit without saving.');
  });
  try {
    const model = await train(structure, examples, {
      ...options,
      onProgress: (progress) => {
        history.push(progress);
        bar?.update(progress);
        return interrupt.requested ? 'stop' : undefined;
      },
    });
    // A Ctrl-C during the last stretch of work is still waiting to be delivered.
    await setImmediate();
    return { model, isInterrupted: interrupt.requested, history };
  } finally {
    bar?.stop();
    interrupt.release();
  }
}

function summarize(model: Model, report: Report, { count, layout }: Examples): string {
  const { stop, passes, gap, convex, skipped } = report;
  const passedOver = skipped ? `, ${skipped.toLocaleString('en-US')} of them skipped` : '';
  const column = layout?.labelColumn ? ` in ${describe(layout.labelColumn)}` : '';
  const labels = model.labels.length === 0 ? '' : ` with ${showCount(model.labels.length, 'label')}`;
  const ending = stop === 'converged' ? 'converged' : 'stopped';
  return (
    `${model.kind}${labels}${column} from ${showCount(count, 'example')}${passedOver}; ` +
    `${ending} after ${showCount(passes, 'pass', 'passes')}${gap === null ? '' : ` at a gap of ${showGap(gap)}`}` +
    (convex === false ? ' in the last inner problem of one that is not convex' : '')
  );
}

function checkQpPath(path: string, paths: string[], flags: Flags): void {
  const inputs = [...inputsOf(paths, flags), flags.output];
  if (path === '' || path === '-' || resolve(path) === resolve(flags.output))
    throw optionError('--export-qp needs the name of a file of its own');
  checkWritable(path, inputs, 'the QP');
}

async function run(paths: string[], flags: Flags, command: Command): Promise<void> {
  for (const path of [flags.output, partialPath(flags.output)]) checkWritable(path, inputsOf(paths, flags));
  if (flags.exportQp !== undefined) checkQpPath(flags.exportQp, paths, flags);
  const outputs = [flags.output, partialPath(flags.output), flags.exportQp ?? flags.output];
  const checkpoint =
    flags.checkpoint === undefined
      ? undefined
      : checkpointAt(flags.checkpoint, inputsOf(paths, flags), outputs);
  const executor = await givenExecutor(command);
  const { structure, examples, options, locate } = await openJob(paths, command, [{ executor, checkpoint }]);
  const { settings: goal } = checkTraining(checkStructure(structure), { ...options, executor });
  if (flags.exportQp !== undefined) {
    const text = await compactQp(structure, examples, { ...options, shards: undefined }).catch(
      (error: unknown) => {
        throw locate(error);
      },
    );
    await writeWhole(flags.exportQp, Buffer.from(text), 'the QP');
  }

  const { model, isInterrupted, history } = await trainUntilInterrupted(
    structure,
    examples,
    { ...options, executor, checkpoint },
    goal,
  ).catch((error: unknown) => {
    throw locate(error);
  });
  const path = isInterrupted ? partialPath(flags.output) : flags.output;
  await writeModel(path, withLayout(model, examples.layout));

  const report = model.report as Report;
  if (isInterrupted) {
    process.exitCode = EXIT.interrupted;
    tell(`Interrupted: the model so far is in ${path}, and ${flags.output} is untouched.`);
  } else if (report.stop === 'max-passes' && report.gap !== null && report.gap > goal.tolerance) {
    tell(
      `warning: training stopped at --max-passes ${report.passes} with a gap of ${showGap(report.gap)}, above ` +
        `the tolerance of ${showGap(goal.tolerance)}; ${remedyFor(examples, structure.kind)}`,
    );
  }
  warnOfOpenLabels(model.labels, examples.format, goal.partial);
  // With --keep-best, the model is that of an earlier pass.
  const score = history.find(({ pass }) => pass === report.passes)?.validation;
  const held =
    score === undefined
      ? ''
      : `; ${showHeadline(checkStructure(structure).kind, score)} on the validation data`;
  await (flags.json ? printJson(report) : print(`${path}: ${summarize(model, report, examples)}${held}\n`));
}

export function addTrain(program: Command): void {
  const command = program
    .command('train')
    .description('train a model on labelled data')
    .argument('<files...>', 'labelled data, plain or .gz; - is standard input')
    .requiredOption('-o, --output <model>', 'the model file to write')
    .option('--json', 'print the training report as one JSON object')
    .option('--export-qp <file>', 'first write the problem as a quadratic program, in the LP format')
    .option('--checkpoint <file>', 'keep the state of training here, and go on from it if it is there')
    .addHelpText('after', EXAMPLES)
    .action(run);
  addTrainingFlags(command);
  addExecutorFlags(command, 'training');
}
