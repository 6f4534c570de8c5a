#!/usr/bin/env node
import { setImmediate } from 'node:timers/promises';
import { inspect } from 'node:util';
import { Command, CommanderError } from 'commander';
import { MaxMarginError } from '../../bindings/errors';
import { version } from '../../package.json';
import { takeTurnsBy } from '../base/timers';
import { addCv } from './commands/cv';
import { addEval } from './commands/eval';
import { addImport } from './commands/import';
import { addInspect } from './commands/inspect';
import { addPredict } from './commands/predict';
import { addPrune } from './commands/prune';
import { addReplaceLexicons } from './commands/replace-lexicons';
import { addSolve } from './commands/solve';
import { addTrain } from './commands/train';
import { addWorker } from './commands/worker';
import { checkStandardOutput } from './files/output-files';
import { STANDARD_INPUT } from './files/read-files';
import { nameFlag } from './flags/option-flags';
import { hidePasswords } from './terminal/passwords';
import { EXIT, print, tell, watchStreams } from './terminal/terminal';

const EXAMPLES = `
Examples:
  maxmargin train train.txt -o tagger.bin
  maxmargin eval tagger.bin test.txt
  maxmargin predict tagger.bin new.txt > tagged.txt

A data file has a token on each line, with its label last, and an empty line
between sequences; or, if named *.jsonl, {"input": …, "output": …} on each line.
Other formats go by their extensions, or by --format.
'maxmargin COMMAND --help' lists a command's options.

Exit status: 0 done, 1 bad input, 2 bad usage, 128 + N signal N.`;

/** Says what went wrong and gives the exit status. Only a bug gets a stack trace. */
function reportFailure(error: unknown): number {
  // Commander has printed its own message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badUsage;
  if (error instanceof MaxMarginError && error.code !== 'internal') {
    tell(`error: ${hidePasswords(error.message)}`);
    return error.code === 'option' ? EXIT.badUsage : EXIT.badInput;
  }
  tell('error: this is a bug in maxmargin; please report it with the lines below');
  tell(hidePasswords(inspect(error)));
  return EXIT.badInput;
}

const program = new Command('maxmargin')
  .description('Train and apply structured predictors, such as sequence taggers.')
  .version(version)
  .addHelpText('after', EXAMPLES)
  .configureOutput({ writeOut: print, writeErr: (text) => tell(hidePasswords(text).replace(/\n$/, '')) })
  .hook('preAction', (_, { args }) => checkStandardOutput([...args, STANDARD_INPUT]))
  .showHelpAfterError('(add --help for usage)')
  .exitOverride();

for (const add of [
  addTrain,
  addPredict,
  addEval,
  addInspect,
  addCv,
  addPrune,
  addReplaceLexicons,
  addImport,
  addSolve,
  addWorker,
])
  add(program);

watchStreams();
takeTurnsBy(setImmediate);
program.parseAsync().catch((error: unknown) => {
  const status = reportFailure(nameFlag(error, program));
  // Help that could not be printed has already set a failure.
  if (status !== EXIT.done) process.exitCode = status;
});
