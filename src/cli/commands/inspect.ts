import type { Command } from 'commander';
import type { OptionSpecs } from '../../base/option-specs';
import { readModel } from '../files/model-files';
import { addOptionFlags, checkedOptions } from '../flags/option-flags';
import { print, printJson } from '../terminal/terminal';
import { inspect, showInspection } from '../text/inspection';

const inspectOptions: OptionSpecs = {
  top: { type: 'integer', min: 0, max: 1e9, default: 10, help: 'how many weights to show for each label' },
};

const EXAMPLES = `
Examples:
  maxmargin inspect tagger.bin --top 5
  maxmargin inspect tagger.bin --json | jq -r .options.templates`;

async function run(path: string, { json }: { readonly json?: boolean }, command: Command): Promise<void> {
  const { top } = checkedOptions(command, inspectOptions);
  const inspection = inspect(await readModel(path), top as number);
  await (json ? printJson(inspection) : print(showInspection(inspection)));
}

export function addInspect(program: Command): void {
  const command = program
    .command('inspect')
    .description("show a model's options, size and largest weights")
    .argument('<model>', 'a model file')
    .option('--json', 'print them as one JSON object')
    .addHelpText('after', EXAMPLES)
    .action(run);
  addOptionFlags(command, inspectOptions);
}
