// How a data file is to be read: its format, and the options for that.

import { type Command, InvalidArgumentError, Option } from 'commander';
import { optionError } from '../../../bindings/errors';
import { TrainedModel } from '../../analysis/model';
import type { Model } from '../../analysis/types';
import { checkOptions, type OptionSpecs } from '../../base/option-specs';
import { articleOf } from '../../base/values';
import { columns } from '../../formats/columns/index';
import { csv } from '../../formats/csv';
import { isTable } from '../../formats/csv/tab-separated';
import type { DataLayout, Format, FormatOptions } from '../../formats/format';
import { formatOfFile, formats, holds } from '../../formats/table';
import { nameOf, STANDARD_INPUT } from '../files/read-files';
import { addOptionFlags, flagOf, givenOptions } from '../flags/option-flags';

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

export function purposeOf(model: Model): Purpose {
  const { columns, extraColumns } = TrainedModel.headerOf(model).schema;
  const implied = extraColumns ? { format: 'columns', usedColumns: columns } : undefined;
  return { kind: model.kind, layout: (model.options.layout as DataLayout | undefined) ?? implied };
}

export interface Reading {
  readonly format: Format;
  readonly options: FormatOptions & { readonly file: string };
}

/** The options of all formats, one flag for a shared name. */
const formatOptions: OptionSpecs = Object.assign({}, ...formats.map(({ options }) => options));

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

const TAB_SEPARATED = /\.(tsv|tab)(\.gz)?$/i;

/**
 * Where the name does not tell, the content may. Otherwise standard input is `columns` if that suits the structure, or
 * else of the format that the model was trained from, or else of the first that suits.
 */
function guess(path: string, text: string, { kind, layout }: Purpose, suited: readonly Format[]): Format {
  const byName = formatOfFile(path);
  if (byName !== columns) return byName;
  const byContent = suited.find((format) => format.recognizes?.(text));
  if (byContent !== undefined) return byContent;
  if (TAB_SEPARATED.test(path))
    return (kind === undefined ? isTable(text) : !suited.includes(columns)) ? csv : columns;
  if (path !== STANDARD_INPUT) return columns;
  return suited.find((format) => format === columns || format.name === layout?.format) ?? suited[0];
}

export const withLayout = <File extends Reading>(file: File, layout: DataLayout | undefined): File =>
  layout?.format === file.format.name ? { ...file, options: { ...file.options, layout } } : file;

/** `text` may be only the start of the file. */
export function readingOf(path: string, text: string, command: Command, purpose: Purpose): Reading {
  const { kind, partial, layout } = purpose;
  const suited = formats.filter((format) => kind === undefined || holds(format, kind));
  const named = formats.find(({ name }) => name === command.opts<DataFlags>().format);
  const format = named ?? guess(path, text, purpose, suited);
  if (kind !== undefined && !suited.includes(format)) {
    throw optionError(
      `${nameOf(path)} is taken for ${format.name}, a format that cannot hold the data of ${articleOf(kind)} ${kind}; ` +
        `use --format ${suited.map(({ name }) => name).join(' or ')}`,
    );
  }
  const structure = kind ?? format.defaultStructure;
  const options = { ...optionsFor(format, command, path), file: nameOf(path), partial, structure };
  return withLayout({ format, options }, layout);
}
