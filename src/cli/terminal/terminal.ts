// All that the commands write to standard output and standard error goes through here.
import { fstatSync, writeFileSync } from 'node:fs';
import { escapeControls } from '../../../bindings/errors';

export const EXIT = { done: 0, badInput: 1, badUsage: 2 } as const;

/** The cause of a failed system call, without the code, call and path that Node puts around it. */
export function causeOf(error: unknown): string {
  const { message } = error as Error;
  return /^E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message;
}

const CHUNK_LENGTH = 1 << 16;

/** Once a write has failed, nothing more is printed, but the command goes on to write its files. */
let isOutputOpen = true;

/** Without a listener, a failed write would end the process, and lose the model or the report. */
export function watchStreams(): void {
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
}

export function tell(message: string): void {
  process.stderr.write(`${escapeControls(message)}\n`);
}

/** Says what went wrong, and lets the command finish what it can before it exits with a failure. */
export function failLater(message: string): void {
  tell(`error: ${message}`);
  process.exitCode ||= EXIT.badInput;
}

/** Resolves once standard output has taken the text, so that a slow reader holds the writer back. */
async function write(text: string): Promise<void> {
  if (!isOutputOpen || text === '') return;
  const { stdout } = process;
  try {
    // On a file, the stream passes over a short write, as a nearly full disk makes.
    if (fstatSync(stdout.fd).isFile()) return writeFileSync(stdout.fd, text);
    await new Promise<void>((resolve, reject) => {
      stdout.write(stdout.isTTY ? escapeControls(text) : text, (error) =>
        error ? reject(error) : resolve(),
      );
    });
  } catch (error) {
    // A reader that has seen enough, such as `head`, is no failure.
    if (isOutputOpen && (error as NodeJS.ErrnoException).code !== 'EPIPE')
      failLater(`cannot write to standard output, so what it got is incomplete: ${causeOf(error)}`);
    isOutputOpen = false;
  }
}

/** Prints text for people, which a pipe may still bring to a terminal. */
export const print = (text: string): Promise<void> => write(escapeControls(text));

export const printJson = (value: unknown): Promise<void> => print(`${JSON.stringify(value)}\n`);

/**
 * Prints data in large chunks, byte for byte unless on a terminal. If `pieces` throws, all that came before is printed
 * first. It says whether standard output still takes text.
 */
export async function printAll(pieces: Iterable<string>): Promise<boolean> {
  let chunk = '';
  try {
    for (const piece of pieces) {
      chunk += piece;
      if (chunk.length < CHUNK_LENGTH) continue;
      await write(chunk);
      chunk = '';
      if (!isOutputOpen) break;
    }
  } finally {
    await write(chunk);
  }
  return isOutputOpen;
}
