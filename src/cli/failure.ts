import { CommanderError } from 'commander';
import { MaxMarginError } from '../../bindings/errors';
import { hidePasswords } from './passwords';

export const EXIT = { done: 0, badInput: 1, badUsage: 2, interrupted: 130 } as const;

/** Says what went wrong and gives the exit status. Only a bug gets a stack trace. */
export function reportFailure(error: unknown): number {
  // Commander has printed its own message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badUsage;
  if (error instanceof MaxMarginError && error.code !== 'internal') {
    process.stderr.write(`error: ${hidePasswords(error.message)}\n`);
    return error.code === 'option' ? EXIT.badUsage : EXIT.badInput;
  }
  console.error('error: this is a bug in maxmargin; please report it with the lines below\n', error);
  return EXIT.badInput;
}

/** The cause of a failed system call, without the code, call and path that Node puts around it. */
export function causeOf(error: unknown): string {
  const { message } = error as Error;
  return /^E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message;
}
