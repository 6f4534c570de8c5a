import { type Command, InvalidArgumentError, Option } from 'commander';
import { InputError, optionError } from '../../../bindings/errors';
import { checkOptions, type OptionSpecs } from '../../base/option-specs';
import type { DataLayout, Entry, Format, FormatOptions } from '../../formats/format';
import { afterOpening } from '../../formats/shared/line-parser';
import { isBlankOrComment } from '../../formats/shared/recognition';
import { formats, holds } from '../../formats/table';
import type { Example } from '../../structures/types';
import { nameOf, readText, streamText } from '../files/read-files';
import { addOptionFlags, flagOf, givenOptions } from '../flags/option-flags';
import { formatOf } from './file-format';

export interface DataFlags {
  readonly format?: string;
  readonly encoding?: string;
}

/** What data is read for: a kind of structure and, if a model has one, the layout of its training files. */
export interface Purpose {
  /** Without one, the first file is read for the default structure of its format, and so are the others. */
  readonly kind?: string;
  readonly layout?: DataLayout;
  /** Whether outputs may be known only in part. */
  readonly partial?: boolean;
}

/** How a file is to be read. */
interface Reading {
  readonly format: Format;
  readonly options: FormatOptions & { readonly file: string };
}

export interface DataFile extends Reading {
  readonly text: string;
}

export interface DataStream {
  readonly format: Pick<Format, 'answer'>;
  readonly options: { readonly file: string };
  readonly chunks: AsyncIterator<string>;
  /** Lets go of the file, even while a chunk is awaited. */
  close(): void;
}

/** The options of all formats, one flag for a shared name. */
export const formatOptions: OptionSpecs = Object.assign({}, ...formats.map(({ options }) => options));

function parseEncoding(name: string): string {
  try {
    return new TextDecoder(name).encoding;
  } catch {
    throw new InvalidArgumentError('Known encodings include utf-8, utf-16le, windows-1252 and shift_jis.');
  }
}

export function addEncodingFlag(command: Command, what: string): void {
  command.option('--encoding <name>', `the encoding of ${what} (default: utf-8)`, parseEncoding);
}

export function addDataFlags(command: Command): void {
  const format = new Option('--format <name>', 'the format of the data, if not the one its extension names');
  command.addOption(format.choices(formats.map(({ name }) => name)));
  addEncodingFlag(command, 'the data');
  addOptionFlags(command, formatOptions);
}

function optionsFor(format: Format, command: Command, path: string): FormatOptions {
  const given = givenOptions(command, formatOptions);
  for (const name of Object.keys(given)) {
    const owners = formats.filter(({ options = {} }) => name in options);
    if (owners.includes(format)) continue;
    const names = owners.map((owner) => owner.name).join(' and ');
    throw optionError(
      `${flagOf(name)} is for ${names} files, but ${nameOf(path)} is taken for ${format.name}`,
    );
  }
  return checkOptions(given, format.options ?? {});
}

const withLayout = <File extends Reading>(file: File, layout: DataLayout | undefined): File =>
  layout?.format === file.format.name ? { ...file, options: { ...file.options, layout } } : file;

function readingOf(path: string, text: string, command: Command, purpose: Purpose): Reading {
  const format = formatOf({ path, text, named: command.opts<DataFlags>().format, ...purpose });
  const options = {
    ...optionsFor(format, command, path),
    file: nameOf(path),
    partial: purpose.partial,
    structure: purpose.kind ?? format.defaultStructure,
  };
  return withLayout({ format, options }, purpose.layout);
}

const NAME_ENCODING = 'name its encoding with --encoding, such as windows-1252 or utf-16le';
const encodingOf = (command: Command): string => command.opts<DataFlags>().encoding ?? 'utf-8';

async function readDataFile(path: string, command: Command, purpose: Purpose): Promise<DataFile> {
  const text = await readText(path, encodingOf(command), NAME_ENCODING);
  return { ...readingOf(path, text, command, purpose), text };
}

/** Its format is settled at its first line of data. */
export function streamDataFile(path: string, command: Command, purpose: Purpose): DataStream {
  const answer: Format['answer'] = (model, _, emit) =>
    afterOpening(
      (line) => !isBlankOrComment(line),
      (opening) => {
        const { format, options } = readingOf(path, opening, command, purpose);
        return format.answer(model, options, emit);
      },
    );
  const reading = new AbortController();
  const chunks = streamText(path, encodingOf(command), NAME_ENCODING, reading.signal);
  return { format: { answer }, options: { file: nameOf(path) }, chunks, close: () => reading.abort() };
}

/** The examples of several files, one at a time. */
export class Examples implements Iterable<Example> {
  /** How many there are, once they have been read to the end. */
  count = 0;

  private constructor(
    private readonly files: readonly DataFile[],
    readonly layout: DataLayout | undefined,
  ) {}

  static async open(paths: readonly string[], command: Command, purpose: Purpose): Promise<Examples> {
    const files: DataFile[] = [];
    for (const path of paths) {
      const kind = purpose.kind ?? files.at(0)?.options.structure;
      files.push(await readDataFile(path, command, { ...purpose, kind }));
    }
    return new Examples(files, purpose.layout);
  }

  /** That of the first file. */
  get format(): Format {
    return this.files[0].format;
  }

  /** The same files as sets of labels, if their format finds that they are. */
  asMultilabel(): Examples | undefined {
    const [{ format, options }] = this.files;
    const sources = this.files.map(({ text, options }) => ({ text, file: options.file }));
    if (!format.isMultilabel?.(sources, { ...options, structure: undefined })) return undefined;
    const other = this.files.find((file) => !holds(file.format, 'multilabel'));
    if (other) throw optionError(`${options.file} holds sets of labels, and ${other.options.file} cannot`);
    const files = this.files.map((file) => ({
      ...file,
      options: { ...file.options, structure: 'multilabel' },
    }));
    return new Examples(files, this.layout);
  }

  /** The same files as training data, which settles the layout for all of them together. */
  forTraining(): Examples {
    const first = this.files.find(({ format }) => format.learnLayout);
    if (first === undefined) return this;
    const sources = this.files
      .filter(({ format }) => format === first.format)
      .map(({ text, options }) => ({ text, file: options.file }));
    const layout = first.format.learnLayout?.(sources, first.options);
    const files = this.files.map((file) => withLayout(file, layout));
    return new Examples(files, layout);
  }

  *[Symbol.iterator](): Generator<Example> {
    let count = 0;
    for (const [, { example }] of this.entries()) {
      count++;
      yield example;
    }
    this.count = count;
    if (count > 0) return;
    throw new InputError('there are no examples', { file: this.names });
  }

  get names(): string {
    return this.files.map(({ options }) => options.file).join(', ');
  }

  /** Rewrites an error about one of the examples to name its file and line; any other passes unchanged. */
  locate(error: unknown): unknown {
    if (!(error instanceof InputError) || error.place.example === undefined) return error;
    const { example, position } = error.place;
    let index = 0;
    for (const [file, { lineOf }] of this.entries()) {
      if (index++ < example) continue;
      const lineShowsPosition = lineOf(1) !== lineOf(0);
      return new InputError(error.reason, {
        file,
        line: lineOf(position),
        position: lineShowsPosition ? undefined : position,
      });
    }
    return error;
  }

  /** Each example with its place. */
  *entries(): Generator<[file: string, entry: Entry]> {
    for (const { format, text, options } of this.files) {
      for (const entry of format.read(text, options)) yield [options.file, entry];
    }
  }
}
