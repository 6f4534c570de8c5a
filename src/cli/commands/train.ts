import { setImmediate } from 'node:timers/promises';
import type { Command } from 'commander';
import { train } from '../../index';
import { trainingOptions } from '../../learners/options';
import { resolveOptions } from '../../learners/settings';
import type { Model, Report } from '../../model/types';
import type { Structure } from '../../structures/types';
import { addDataFlags, type DataFlags, Examples, formatOf } from '../data-files';
import { EXIT } from '../failure';
import { showCount, showGap } from '../figures';
import { catchInterrupt } from '../interrupt';
import { checkWritable, writeModel } from '../model-files';
import { addOptionFlags, givenOptions, nameFlag } from '../option-flags';
import { startProgressBar } from '../progress-bar';
import {
  addStructureFlags,
  givenStructure,
  locateInFiles,
  type StructureFlags,
  structureOptions,
  suggestStructure,
} from '../structure-flags';
import { print, printJson, tell } from '../terminal';
import type { Goal } from '../time-left';

interface Flags extends DataFlags, StructureFlags {
  readonly output: string;
  readonly json?: boolean;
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
): Promise<{ model: Model; isInterrupted: boolean }> {
  const bar = await startProgressBar(goal);
  const interrupt = catchInterrupt(() => {
    bar?.stop();
    tell('Stopping after this pass. Press Ctrl-C again to quit without saving.');
  });
  try {
    const model = await train(structure, examples, {
      ...options,
      onProgress: (progress) => {
        bar?.update(progress);
        return interrupt.requested ? 'stop' : undefined;
      },
    });
    // A Ctrl-C during the last stretch of work is still waiting to be delivered.
    await setImmediate();
    return { model, isInterrupted: interrupt.requested };
  } finally {
    bar?.stop();
    interrupt.release();
  }
}

function summarize(model: Model, { stop, passes, gap }: Report, examples: number): string {
  const ending = stop === 'converged' ? 'converged' : 'stopped';
  return (
    `${model.kind} with ${showCount(model.labels.length, 'label')} from ${showCount(examples, 'example')}; ` +
    `${ending} after ${showCount(passes, 'pass', 'passes')}${gap === null ? '' : ` at a gap of ${showGap(gap)}`}`
  );
}

async function run(paths: string[], flags: Flags, command: Command): Promise<void> {
  const options = givenOptions(command, trainingOptions);
  const { settings: goal } = resolveOptions(options);
  const format = formatOf(paths[0], flags);
  const kind = flags.structure ?? format.defaultStructure;
  const structure = await givenStructure(command, kind);
  const inputs = flags.template === undefined ? paths : [...paths, flags.template];
  for (const path of [flags.output, partialPath(flags.output)]) checkWritable(path, inputs);
  const examples = await Examples.open(paths, flags, kind);

  const { model, isInterrupted } = await trainUntilInterrupted(structure, examples, options, goal).catch(
    (error: unknown) => {
      throw locateInFiles(suggestStructure(error, format, flags), examples, flags);
    },
  );
  const path = isInterrupted ? partialPath(flags.output) : flags.output;
  await writeModel(path, model);

  const report = model.report as Report;
  if (isInterrupted) {
    process.exitCode = EXIT.interrupted;
    tell(`Interrupted: the model so far is in ${path}, and ${flags.output} is untouched.`);
  } else if (report.stop === 'max-passes' && report.gap !== null) {
    tell(
      `warning: training stopped at --max-passes ${report.passes} with a gap of ${showGap(report.gap)}, above ` +
        `the tolerance of ${showGap(goal.tolerance)}; allow more passes or lower -C`,
    );
  }
  await (flags.json ? printJson(report) : print(`${path}: ${summarize(model, report, examples.count)}\n`));
}

export function addTrain(program: Command): void {
  const command = program
    .command('train')
    .description('train a model on labelled data')
    .argument('<files...>', 'labelled data, plain or .gz; - is standard input')
    .requiredOption('-o, --output <model>', 'the model file to write')
    .option('--json', 'print the training report as one JSON object')
    .addHelpText('after', EXAMPLES)
    .action((paths: string[], flags: Flags) =>
      run(paths, flags, command).catch((error: unknown) => {
        throw nameFlag(error, { ...structureOptions, ...trainingOptions });
      }),
    );
  addDataFlags(command);
  addStructureFlags(command.optionsGroup('Structure:'));
  addOptionFlags(command.optionsGroup('Training:'), trainingOptions);
}
