import { causeOf, EXIT } from './failure';

const CHUNK_LENGTH = 1 << 16;

/** A reader that has seen enough, such as `head`, ends the run quietly; a full disk does not. */
export function watchStreams(): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') process.exit();
    process.stderr.write(`error: cannot write to standard output: ${causeOf(error)}\n`);
    process.exit(EXIT.badInput);
  });
  // Losing the messages is no reason to lose the model.
  process.stderr.on('error', () => {});
}

/** Resolves once standard output has taken the text, so that a slow reader holds the writer back. */
export const print = (text: string): Promise<void> =>
  new Promise((resolve) => {
    process.stdout.write(text, (error) => {
      if (!error) resolve();
    });
  });

export const printJson = (value: unknown): Promise<void> => print(`${JSON.stringify(value)}\n`);

/** Prints in large chunks. If `pieces` throws, all that came before is printed first. */
export async function printAll(pieces: Iterable<string>): Promise<void> {
  let chunk = '';
  try {
    for (const piece of pieces) {
      chunk += piece;
      if (chunk.length < CHUNK_LENGTH) continue;
      await print(chunk);
      chunk = '';
    }
  } finally {
    if (chunk !== '') await print(chunk);
  }
}

export function tell(message: string): void {
  process.stderr.write(`${message}\n`);
}
