import type { Command } from 'commander';
import { evaluate } from '../../index';
import type { Evaluation } from '../../structures/types';
import { evaluatingAhead } from '../answer-ahead';
import { addDataFlags, type DataFlags, Examples } from '../data-files';
import { showEvaluation, showFigures } from '../evaluation-table';
import { addExecutorFlags, givenExecutor } from '../executor-flags';
import { purposeOf, readModel } from '../model-files';
import { print, printJson } from '../terminal';

interface Flags extends DataFlags {
  readonly json?: boolean;
  readonly partial?: boolean;
}

const EXAMPLES = `
Examples:
  maxmargin eval chunker.bin test.txt.gz
  maxmargin eval chunker.bin test.jsonl --json | jq .f1`;

async function run(modelPath: string, paths: string[], flags: Flags, command: Command): Promise<void> {
  const executor = await givenExecutor(command);
  const model = await readModel(modelPath);
  const partial = flags.partial ?? model.options.partial === true;
  const examples = await Examples.open(paths, command, { ...purposeOf(model), partial });
  let evaluation: Evaluation;
  try {
    evaluation = evaluate(await evaluatingAhead(model, examples, executor), examples);
  } catch (error) {
    throw examples.locate(error);
  }
  const show = 'mae' in evaluation ? showFigures : showEvaluation;
  await (flags.json ? printJson(evaluation) : print(show(evaluation)));
}

export function addEval(program: Command): void {
  const command = program
    .command('eval')
    .description('measure a model on labelled data')
    .argument('<model>', 'a model file')
    .argument('<files...>', 'labelled data, plain or .gz; - is standard input')
    .option('--json', 'print the figures as one JSON object, as fractions')
    .option('--partial', 'read ? as an unknown label and A|B as one of several (default: as in training)')
    .addHelpText('after', EXAMPLES)
    .action(run);
  addDataFlags(command.optionsGroup('Data:'));
  addExecutorFlags(command, 'the predictions');
}
