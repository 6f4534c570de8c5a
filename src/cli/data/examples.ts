import type { Command } from 'commander';
import { InputError, optionError } from '../../../bindings/errors';
import { IN_ROWS, type SparseRows, type SparseSource } from '../../base/sparse-rows';
import { brat } from '../../formats/annotations/tools/brat';
import type { Collection, DataLayout, Entry, Format, Source } from '../../formats/format';
import { jsonl } from '../../formats/jsonl/index';
import { holds } from '../../formats/table';
import type { Example } from '../../structures/types';
import { nameOf, readText } from '../files/read-files';
import { tell } from '../terminal/terminal';
import { documentOf, withBratFiles } from './brat-files';
import { type DataFlags, type Purpose, type Reading, readingOf, withLayout } from './reading';

/** If several files were read together, the first has the examples of all. */
type DataFile = Reading & Source & { readonly collection?: Collection };

/** Reads together the files of each format that asks for it, and gives all the kind of the first. */
function collectFiles(files: readonly DataFile[], named: string | undefined): DataFile[] {
  const collections = new Map<Format, Collection | undefined>();
  let structure = named;
  return files.map((file) => {
    const { format, options } = file;
    if (structure !== undefined && !holds(format, structure))
      throw optionError(
        `${file.file} is ${format.name}, a format that cannot hold the ${structure} data of ${files[0].file}`,
      );
    const isFirst = !collections.has(format);
    if (isFirst) {
      const sources = files.filter((other) => other.format === format);
      collections.set(format, format.collect?.(sources, { ...options, structure }));
      for (const warning of collections.get(format)?.warnings ?? []) tell(`warning: ${warning}`);
    }
    const found = collections.get(format);
    structure ??= found?.structure ?? options.structure;
    const collection = found && (isFirst ? found : { ...found, entries: [] });
    return { ...file, options: { ...options, structure }, collection };
  });
}

/** The examples of several files, one at a time. */
export class Examples implements Iterable<Example>, SparseSource<Example> {
  /** How many there are, once they have been read to the end. */
  count = 0;

  private constructor(
    private readonly files: readonly DataFile[],
    readonly layout: DataLayout | undefined,
  ) {}

  /** Without a kind, the first file decides it: by its labels if its format can tell, or else by its format. */
  static async open(given: readonly string[], command: Command, purpose: Purpose): Promise<Examples> {
    const { encoding, format: named = brat.name } = command.opts<DataFlags>();
    const files: DataFile[] = [];
    for (const path of named === brat.name ? withBratFiles(given) : given) {
      const text = await readText(path, encoding);
      const [first] = files;
      const kind = purpose.kind ?? (first?.format === jsonl ? undefined : first?.options.structure);
      const reading = await readingOf(path, text, command, { ...purpose, kind });
      const document = reading.format === brat ? await readText(documentOf(path), encoding) : undefined;
      files.push({ ...reading, file: nameOf(path), text, document });
    }
    const collected = collectFiles(files, purpose.kind);
    return new Examples(collected, collected[0].collection?.layout ?? purpose.layout);
  }

  /** The kind that they are read for. */
  get kind(): string {
    return this.files[0].options.structure as string;
  }

  /** The lists of names that came with them. */
  get lexicons(): Collection['lexicons'] {
    return this.files.find(({ collection }) => collection?.lexicons)?.collection?.lexicons;
  }

  /** That of the first file. */
  get format(): Format {
    return this.files[0].format;
  }

  /** The same files as sets of labels, if their format finds that they are. */
  asMultilabel(): Examples | undefined {
    const [{ format, options }] = this.files;
    if (!format.isMultilabel?.(this.files, { ...options, structure: undefined })) return undefined;
    const other = this.files.find((file) => !holds(file.format, 'multilabel'));
    if (other) throw optionError(`${options.file} holds sets of labels, and ${other.options.file} cannot`);
    const structure = 'multilabel';
    const files = this.files.map((file) => ({ ...file, options: { ...file.options, structure } }));
    return new Examples(files, this.layout);
  }

  /** The same files as training data, which settles the layout for all of them together. */
  forTraining(): Examples {
    const first = this.files.find(({ format, collection }) => format.learnLayout && !collection);
    if (first === undefined) return this;
    const sources = this.files.filter(({ format }) => format === first.format);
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
    this.#end(count);
  }

  [IN_ROWS](): Iterable<Example | SparseRows> | undefined {
    return this.files.every(({ format }) => format.readRows) ? this.#readRows() : undefined;
  }

  *#readRows(): Generator<Example | SparseRows> {
    let count = 0;
    for (const { format, text, options } of this.files) {
      for (const item of format.readRows?.(text, options) ?? []) {
        count += 'rows' in item ? item.outputs.length : 1;
        yield item;
      }
    }
    this.#end(count);
  }

  #end(count: number): void {
    this.count = count;
    if (count === 0) throw new InputError('there are no examples', { file: this.names });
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
      const line = lineOf(position);
      const lineShowsPosition = lineOf(1) !== lineOf(0);
      return new InputError(error.reason, { file, line, position: lineShowsPosition ? undefined : position });
    }
    return error;
  }

  /** Each example with its place. */
  *entries(): Generator<[file: string, entry: Entry]> {
    for (const { format, text, options, collection } of this.files) {
      if (collection) for (const entry of collection.entries) yield [entry.file ?? options.file, entry];
      else for (const entry of format.read(text, options)) yield [options.file, entry];
    }
  }
}
