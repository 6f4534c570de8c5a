import { accessSync, constants, realpathSync, rmSync, type Stats, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { InputError, optionError } from '../../bindings/errors';
import { causeOf } from './failure';
import { isGzipped } from './read-files';

/** A file that a command writes. */
export interface Output {
  readonly path: string;
  readonly flag: string;
  /** What messages call it, such as "the model". */
  readonly what: string;
}

const cannotWrite = ({ path, what }: Output, cause: string): InputError =>
  new InputError(`cannot write ${what}: ${cause}`, { file: path });

function isSameFile(stats: Stats, path: string): boolean {
  try {
    const other = statSync(path);
    return other.dev === stats.dev && other.ino === stats.ino;
  } catch {
    // Reading that file will say what is wrong with it.
    return false;
  }
}

/** Where a write would land, past any links. It throws the reason if a write would fail or destroy an input. */
function destinationOf(path: string, inputs: readonly string[]): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  const folder = dirname(path);
  if (stats === undefined) {
    if (/[\\/]$/.test(path)) throw new Error('the path names a folder');
    if (!statSync(folder, { throwIfNoEntry: false })) throw new Error(`the folder ${folder} does not exist`);
  } else {
    if (stats.isDirectory()) throw new Error('it is a folder');
    if (!stats.isFile()) throw new Error('it is not a regular file');
    if (inputs.some((input) => isSameFile(stats, input)))
      throw new Error('it is also an input, which would be lost');
    if ((stats.mode & 0o222) === 0) throw new Error('the file is read-only');
    accessSync(path, constants.W_OK);
  }
  const destination = stats ? realpathSync(path) : join(realpathSync(folder), basename(path));
  // An atomic write begins with a new file beside the real one, named with up to ten more digits.
  const probe = `${destination}.${String(process.pid).padStart(10, '0')}`;
  writeFileSync(probe, '', { flag: 'wx' });
  rmSync(probe);
  return destination;
}

/** Finds out before a long run that a result could not be saved, or would replace an input or another result. */
export function checkOutputs(outputs: readonly (Output | undefined)[], inputs: readonly string[]): void {
  const taken = new Set<string>();
  for (const output of outputs.filter((given) => given !== undefined)) {
    const { path, flag } = output;
    if (path === '' || path === '-') throw optionError(`${flag} needs the name of a file`);
    let destination: string;
    try {
      destination = destinationOf(path, inputs);
    } catch (error) {
      throw cannotWrite(output, causeOf(error));
    }
    if (taken.has(destination)) throw optionError(`${flag} needs the name of a file of its own`);
    taken.add(destination);
  }
}

/** Replaces the file whole or not at all. */
export async function writeOutput(output: Output, content: Uint8Array | string): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  const bytes =
    typeof content === 'string'
      ? Buffer.from(content)
      : Buffer.from(content.buffer, content.byteOffset, content.length);
  try {
    await writeFileAtomic(output.path, isGzipped(output.path) ? gzipSync(bytes) : bytes);
  } catch (error) {
    throw cannotWrite(output, causeOf(error));
  }
}
