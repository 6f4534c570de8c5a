import type { Command } from 'commander';
import { evaluate } from '../../index';
import type { Evaluation } from '../../structures/types';
import { addDataFlags, type DataFlags, Examples } from '../data-files';
import { showEvaluation } from '../evaluation-table';
import { purposeOf, readModel } from '../model-files';
import { print, printJson } from '../terminal';

interface Flags extends DataFlags {
  readonly json?: boolean;
}

const EXAMPLES = `
Examples:
  maxmargin eval chunker.bin test.txt.gz
  maxmargin eval chunker.bin test.jsonl --json | jq .f1`;

async function run(modelPath: string, paths: string[], flags: Flags, command: Command): Promise<void> {
  const model = await readModel(modelPath);
  const examples = await Examples.open(paths, command, purposeOf(model));
  let evaluation: Evaluation;
  try {
    evaluation = evaluate(model, examples);
  } catch (error) {
    throw examples.locate(error);
  }
  await (flags.json ? printJson(evaluation) : print(showEvaluation(evaluation)));
}

export function addEval(program: Command): void {
  const command = program
    .command('eval')
    .description('measure a model on labelled data')
    .argument('<model>', 'a model file')
    .argument('<files...>', 'labelled data, plain or .gz; - is standard input')
    .option('--json', 'print the figures as one JSON object, as fractions')
    .addHelpText('after', EXAMPLES)
    .action(run);
  addDataFlags(command);
}
