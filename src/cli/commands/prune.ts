import { type Command, InvalidArgumentError } from 'commander';
import { prune, pruneOptions } from '../../analysis/prune/prune';
import type { Model } from '../../analysis/types';
import type { Tasks } from '../../structures/kinds';
import { Examples } from '../data/examples';
import { addDataFlags, type DataFlags, purposeOf } from '../data/reading';
import { modelOutput, readModel } from '../files/model-files';
import { checkOutputs, writeOutput } from '../files/output-files';
import { addOptionFlags, checkedOptions } from '../flags/option-flags';
import { print } from '../terminal/terminal';
import { showCount, showHeadline } from '../text/figures';

interface Flags extends DataFlags {
  readonly output: string;
}

const EXAMPLES = `
Examples:
  maxmargin prune chunker.bin --bytes 300k -o small.bin
  maxmargin prune chunker.bin held-out.txt --bytes 1.5M -o small.bin`;

const UNITS: Readonly<Record<string, number>> = { '': 1, k: 1e3, m: 1e6, ki: 2 ** 10, mi: 2 ** 20 };

function parseSize(text: string): number {
  const [, number, unit] = /^\s*(\d+\.?\d*|\.\d+)\s*([km]i?|)b?\s*$/.exec(text.toLowerCase()) ?? [];
  if (number === undefined)
    throw new InvalidArgumentError('It must be a size, such as 300000, 300k or 1.5M.');
  return Math.round(Number(number) * UNITS[unit]);
}

async function run(path: string, paths: string[], flags: Flags, command: Command): Promise<void> {
  const options = checkedOptions(command, pruneOptions);
  if (Object.keys(options).length !== 1) command.error('error: give either --bytes or --threshold');
  const file = modelOutput(flags.output);
  checkOutputs([file], [path, ...paths]);
  const model = await readModel(path);
  const purpose = { ...purposeOf(model), partial: model.options.partial === true };
  const examples = paths.length > 0 ? await Examples.open(paths, command, purpose) : undefined;
  let small: Model;
  try {
    small = prune(model, { ...options, examples });
  } catch (error) {
    throw examples ? examples.locate(error) : error;
  }
  const bytes = small.save();
  await writeOutput(file, bytes);
  const cost = examples && small.report?.pruning;
  const show = (figure: number): string => showHeadline(model.kind as keyof Tasks, figure);
  const figures = cost ? `; ${show(cost.before)} before, ${show(cost.after)} after` : '';
  await print(`${flags.output}: ${showCount(bytes.length, 'byte')}${figures}\n`);
}

export function addPrune(program: Command): void {
  const command = program
    .command('prune')
    .description('make a model smaller')
    .argument('<model>', 'a model file')
    .argument(
      '[files...]',
      'held-out data on which to compare the two models, plain or .gz; - is standard input',
    )
    .requiredOption('-o, --output <model>', 'the model file to write')
    .option('--bytes <size>', `${pruneOptions.bytes.help}, such as 300k or 1.5M`, parseSize)
    .addHelpText('after', EXAMPLES)
    .action(run);
  addOptionFlags(command, { threshold: pruneOptions.threshold });
  addDataFlags(command.optionsGroup('Data:'));
}
