import type { Command } from 'commander';
import { addDataFlags, type DataFlags, readDataFile } from '../data-files';
import { readModel } from '../model-files';
import { STANDARD_INPUT } from '../read-files';
import { printAll } from '../terminal';

const EXAMPLES = `
The answer has the format of the input. A column file, with or without its
labels, gains a last column; a line of jsonl gets the prediction as "output".

Examples:
  maxmargin predict tagger.bin new.txt > tagged.txt
  printf '2\\ncups\\nflour\\n' | maxmargin predict tagger.bin
  echo '{"input": ["2", "cups"]}' | maxmargin predict tagger.bin --format jsonl`;

async function run(modelPath: string, path: string | undefined, flags: DataFlags): Promise<void> {
  const model = await readModel(modelPath);
  const { file, format, text } = await readDataFile(path ?? STANDARD_INPUT, flags, model.kind);
  await printAll(format.answer(text, model, { file }));
}

export function addPredict(program: Command): void {
  const command = program
    .command('predict')
    .description('label data with a model')
    .argument('<model>', 'a model file')
    .argument('[file]', 'the data, plain or .gz (default: standard input)')
    .addHelpText('after', EXAMPLES)
    .action(run);
  addDataFlags(command);
}
