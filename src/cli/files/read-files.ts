import { constants, isUtf8 } from 'node:buffer';
import { createReadStream, readFileSync, statSync } from 'node:fs';
import { addAbortSignal, pipeline, type Readable } from 'node:stream';
import { createGunzip, gunzipSync } from 'node:zlib';
import { InputError, LimitError, locate } from '../../../bindings/errors';
import { withLineFeeds } from '../../base/lines';
import { causeOf, tell } from '../terminal/terminal';

export const STANDARD_INPUT = '-';

/** A text is decoded into one string, so the engine's limit on those is ours. */
const MAX_TEXT_BYTES = constants.MAX_STRING_LENGTH;
const MAX_BYTES = 2 ** 31;
const CHUNK_BYTES = { whole: 2 ** 20, streamed: 2 ** 16 };
const NAME_ENCODING = 'name its encoding with --encoding, such as windows-1252 or utf-16le';

export const nameOf = (path: string): string => (path === STANDARD_INPUT ? 'standard input' : path);

export const isGzipped = (path: string): boolean => /\.gz$/i.test(path);

const tooLarge = (path: string, limit: number): LimitError =>
  new LimitError(
    `${nameOf(path)}: a file may hold at most ${Math.round(limit / 2 ** 20)} MiB, uncompressed; ` +
      'split it into several',
  );

function cannotRead(path: string, error: unknown): InputError {
  const { code = '' } = error as NodeJS.ErrnoException;
  const cause = code === 'EISDIR' ? 'it is a folder' : causeOf(error);
  const action = code.startsWith('Z_') ? 'decompress' : 'read';
  return new InputError(`cannot ${action} the file: ${cause}`, { file: nameOf(path) });
}

/** The bytes of a file or of standard input as they arrive, decompressed if the name ends in `.gz`. */
async function* chunksOf(path: string, size: number, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
  if (path === STANDARD_INPUT && process.stdin.isTTY) tell('Reading standard input; end it with Ctrl-D.');
  try {
    const source: Readable =
      path === STANDARD_INPUT ? process.stdin : createReadStream(path, { highWaterMark: size });
    if (signal) addAbortSignal(signal, source);
    // Errors come out of the iteration, so the callback has nothing to do.
    yield* isGzipped(path) ? pipeline(source, createGunzip({ chunkSize: size }), () => {}) : source;
  } catch (error) {
    throw cannotRead(path, error);
  }
}

/** `undefined` unless it is a regular file, whose size is known. That is several times quicker than a stream. */
function readAtOnce(path: string, limit: number): Uint8Array | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return undefined;
    const bytes = stats.size <= limit ? readFileSync(path) : undefined;
    if (bytes)
      return isGzipped(path)
        ? gunzipSync(bytes, { chunkSize: CHUNK_BYTES.whole, maxOutputLength: limit })
        : bytes;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_BUFFER_TOO_LARGE') throw cannotRead(path, error);
  }
  throw tooLarge(path, limit);
}

/** All the bytes of a file or of standard input. Reading stops as soon as they pass the limit. */
export async function readBytes(path: string, limit = MAX_BYTES): Promise<Uint8Array> {
  const whole = path === STANDARD_INPUT ? undefined : readAtOnce(path, limit);
  if (whole) return whole;
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of chunksOf(path, CHUNK_BYTES.whole)) {
    length += chunk.length;
    if (length > limit) throw tooLarge(path, limit);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Bytes that are not text. Whoever counts the lines adds the place. */
export class NotText extends InputError {
  /** The text of the chunk up to the fault. */
  before = '';
}

/** Gives the text of one chunk after another, and is called without any at the end. */
function chunkDecoder(encoding: string, remedy: string): (bytes?: Uint8Array) => string {
  // A decoder does not say where a fault is, so a second one stays a chunk behind, to go through that byte by byte.
  const [ahead, behind] = [0, 1].map(() => new TextDecoder(encoding, { fatal: true }));
  function textBeforeFault(bytes: Uint8Array = new Uint8Array()): string {
    let text = '';
    try {
      for (const byte of bytes) text += behind.decode(Uint8Array.of(byte), { stream: true });
    } catch {}
    return text.split('\0', 1)[0];
  }
  return (bytes) => {
    const options = { stream: bytes !== undefined };
    try {
      // NUL decodes, but marks a binary file or UTF-16.
      if (!ahead.decode(bytes, options).includes('\0')) return behind.decode(bytes, options);
    } catch {}
    const error = new NotText(`this is not ${encoding} text; ${remedy}`);
    error.before = textBeforeFault(bytes);
    throw error;
  };
}

/** The text of a file as it arrives. `signal` lets go of the file. */
export async function* streamText(
  path: string,
  signal: AbortSignal,
  encoding = 'utf-8',
  remedy = NAME_ENCODING,
): AsyncGenerator<string> {
  const decode = chunkDecoder(encoding, remedy);
  for await (const bytes of chunksOf(path, CHUNK_BYTES.streamed, signal)) yield decode(bytes);
  yield decode();
}

/** The text of a whole file. `remedy` ends the message for bytes that are not text in this encoding. */
export function decodeText(bytes: Uint8Array, path: string, encoding: string, remedy: string): string {
  if (bytes.length > MAX_TEXT_BYTES) throw tooLarge(path, MAX_TEXT_BYTES);
  // UTF-8 is several times faster in one piece. In that way some releases of Node read windows-1252 as Latin-1.
  if (encoding === 'utf-8' && isUtf8(bytes) && !bytes.includes(0)) return new TextDecoder().decode(bytes);
  const decode = chunkDecoder(encoding, remedy);
  let text = '';
  try {
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES.streamed)
      text += decode(bytes.subarray(at, at + CHUNK_BYTES.streamed));
    return text + decode();
  } catch (error) {
    const line = withLineFeeds(text + (error as NotText).before).split('\n').length;
    throw locate(error, { file: nameOf(path), line });
  }
}

export const readText = async (path: string, encoding = 'utf-8', remedy = NAME_ENCODING): Promise<string> =>
  decodeText(await readBytes(path, MAX_TEXT_BYTES), path, encoding, remedy);
