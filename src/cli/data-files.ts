import { type Command, InvalidArgumentError, Option } from 'commander';
import { InputError, optionError } from '../../bindings/errors';
import { formatOfFile, formats, holds } from '../formats/table';
import type { Entry, Format } from '../formats/types';
import type { Example } from '../structures/types';
import { nameOf, readText, STANDARD_INPUT } from './read-files';

export interface DataFlags {
  readonly format?: string;
  readonly encoding?: string;
}

export interface DataFile {
  readonly file: string;
  readonly format: Format;
  readonly text: string;
}

function parseEncoding(name: string): string {
  try {
    return new TextDecoder(name).encoding;
  } catch {
    throw new InvalidArgumentError('Known encodings include utf-8, utf-16le, windows-1252 and shift_jis.');
  }
}

export function addDataFlags(command: Command): void {
  const format = new Option('--format <name>', 'the format of the data, if not the one its extension names');
  command
    .addOption(format.choices(formats.map(({ name }) => name)))
    .option('--encoding <name>', 'the encoding of the data (default: utf-8)', parseEncoding);
}

/** Standard input has no extension, so it gets the first format that suits the structure. */
export function formatOf(path: string, flags: DataFlags, kind?: string): Format {
  const suited = formats.filter((format) => kind === undefined || holds(format, kind));
  const named = formats.find(({ name }) => name === flags.format);
  const format = named ?? (path === STANDARD_INPUT ? suited[0] : formatOfFile(path));
  if (suited.includes(format)) return format;
  throw optionError(
    `${nameOf(path)} is taken for ${format.name}, a format that cannot hold the data of a ${kind}; ` +
      `use --format ${suited.map(({ name }) => name).join(' or ')}`,
  );
}

export async function readDataFile(path: string, flags: DataFlags, kind: string): Promise<DataFile> {
  const format = formatOf(path, flags, kind);
  const remedy = 'name its encoding with --encoding, such as windows-1252 or utf-16le';
  return { file: nameOf(path), format, text: await readText(path, flags.encoding ?? 'utf-8', remedy) };
}

/** The examples of several files, one at a time, remembering where the latest came from. */
export class Examples implements Iterable<Example> {
  /** How many have been pulled. */
  count = 0;
  private readonly files: readonly DataFile[];
  private latest?: { readonly file: string; readonly entry: Entry };

  private constructor(files: readonly DataFile[]) {
    this.files = files;
  }

  static async open(paths: readonly string[], flags: DataFlags, kind: string): Promise<Examples> {
    const files: DataFile[] = [];
    for (const path of paths) files.push(await readDataFile(path, flags, kind));
    return new Examples(files);
  }

  *[Symbol.iterator](): Generator<Example> {
    this.count = 0;
    for (const { file, format, text } of this.files) {
      for (const entry of format.read(text, { file })) {
        this.latest = { file, entry };
        this.count++;
        yield entry.example;
      }
    }
    if (this.count > 0) return;
    throw new InputError('there are no examples', { file: this.files.map(({ file }) => file).join(', ') });
  }

  /** Rewrites an error about the latest example to name its file and line; any other passes unchanged. */
  locate(error: unknown): unknown {
    if (!(error instanceof InputError) || error.place.example !== this.count - 1 || !this.latest)
      return error;
    const { file, entry } = this.latest;
    const { position } = error.place;
    const lineShowsPosition = entry.lineOf(1) !== entry.lineOf(0);
    return new InputError(error.reason, {
      file,
      line: entry.lineOf(position),
      position: lineShowsPosition ? undefined : position,
    });
  }
}
