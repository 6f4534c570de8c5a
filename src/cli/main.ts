#!/usr/bin/env node
import { Command } from 'commander';
import { version } from '../../package.json';
import { addCv, cvOptions } from './commands/cv';
import { addEval } from './commands/eval';
import { addImport } from './commands/import';
import { addInspect, inspectOptions } from './commands/inspect';
import { addPredict, predictOptions } from './commands/predict';
import { addTrain } from './commands/train';
import { addWorker } from './commands/worker';
import { formatOptions } from './data-files';
import { reportFailure } from './failure';
import { nameFlag } from './option-flags';
import { hidePasswords } from './passwords';
import { structureOptions } from './structure-flags';
import { watchStreams } from './terminal';
import { allTrainingOptions } from './training-flags';

const EXAMPLES = `
Examples:
  maxmargin train train.txt -o tagger.bin
  maxmargin eval tagger.bin test.txt
  maxmargin predict tagger.bin new.txt > tagged.txt

A data file has a token on each line, with its label last, and an empty line
between sequences; or, if named *.jsonl, {"input": …, "output": …} on each line.
Other formats go by their extensions, or by --format.
'maxmargin COMMAND --help' lists a command's options.

Exit status: 0 done, 1 bad input, 2 bad usage, 130 interrupted.`;

const program = new Command('maxmargin')
  .description('Train and apply structured predictors, such as sequence taggers.')
  .version(version)
  .addHelpText('after', EXAMPLES)
  .configureOutput({ outputError: (text, write) => write(hidePasswords(text)) })
  .showHelpAfterError('(add --help for usage)')
  .exitOverride();

for (const add of [addTrain, addPredict, addEval, addInspect, addCv, addImport, addWorker]) add(program);

watchStreams();
program.parseAsync().catch((error: unknown) => {
  const specs = {
    ...formatOptions,
    ...structureOptions,
    ...allTrainingOptions,
    ...predictOptions,
    ...cvOptions,
    ...inspectOptions,
  };
  process.exitCode = reportFailure(nameFlag(error, specs));
});
