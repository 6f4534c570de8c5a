import { constants } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { InputError, LimitError } from '../../bindings/errors';
import { causeOf } from './failure';
import { tell } from './terminal';

export const STANDARD_INPUT = '-';

/** A text is decoded into one string, so the engine's limit on those is ours. */
const MAX_BYTES = constants.MAX_STRING_LENGTH;

export const nameOf = (path: string): string => (path === STANDARD_INPUT ? 'standard input' : path);

export const isGzipped = (path: string): boolean => /\.gz$/i.test(path);

const tooLarge = (path: string): LimitError =>
  new LimitError(
    `${nameOf(path)}: a file may hold at most ${Math.round(MAX_BYTES / 2 ** 20)} MiB, uncompressed; ` +
      'split it into several',
  );

/** The bytes of a file or of standard input, decompressed if the name ends in `.gz`. */
export async function readBytes(path: string): Promise<Uint8Array> {
  if (path === STANDARD_INPUT && process.stdin.isTTY) tell('Reading standard input; end it with Ctrl-D.');
  try {
    const bytes = await (path === STANDARD_INPUT ? buffer(process.stdin) : readFile(path));
    return isGzipped(path) ? gunzipSync(bytes, { maxOutputLength: MAX_BYTES }) : bytes;
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (code.endsWith('_TOO_LARGE')) throw tooLarge(path);
    const cause = code === 'EISDIR' ? 'it is a folder' : causeOf(error);
    const action = code.startsWith('Z_') ? 'decompress' : 'read';
    throw new InputError(`cannot ${action} the file: ${cause}`, { file: nameOf(path) });
  }
}

/** Unless `isWhole`, the bytes may stop in the middle of a character. */
function decode(bytes: Uint8Array, encoding: string, isWhole: boolean): string | undefined {
  const decoder = new TextDecoder(encoding, { fatal: true });
  try {
    if (isWhole && decoder.encoding === 'utf-8') return decoder.decode(bytes);
    // Without `stream`, some releases of Node read windows-1252 as Latin-1 and lose € and the curly quotes.
    return decoder.decode(bytes, { stream: true }) + (isWhole ? decoder.decode() : '');
  } catch {
    return undefined;
  }
}

/** The text before the first byte that does not decode, by bisection: the decoder does not say where it is. */
function textBeforeFault(bytes: Uint8Array, encoding: string): string {
  let text = '';
  for (let good = 0, bad = bytes.length; bad - good > 1; ) {
    const middle = (good + bad) >>> 1;
    const decoded = decode(bytes.subarray(0, middle), encoding, false);
    if (decoded === undefined) bad = middle;
    else [good, text] = [middle, decoded];
  }
  return text;
}

/** The text of a file. `remedy` ends the message for bytes that are not text in this encoding. */
export function decodeText(bytes: Uint8Array, path: string, encoding: string, remedy: string): string {
  if (bytes.length > MAX_BYTES) throw tooLarge(path);
  const text = decode(bytes, encoding, true);
  // NUL decodes, but marks a binary file or UTF-16.
  if (text !== undefined && !text.includes('\0')) return text;
  const before = text?.slice(0, text.indexOf('\0')) ?? textBeforeFault(bytes, encoding);
  const line = before.split(/\r\r?\n|[\r\n]/).length;
  throw new InputError(`this is not ${encoding} text; ${remedy}`, { file: nameOf(path), line });
}

export const readText = async (path: string, encoding: string, remedy: string): Promise<string> =>
  decodeText(await readBytes(path), path, encoding, remedy);
