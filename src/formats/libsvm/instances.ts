// LIBSVM lines as examples for classifiers.

import { Lines, withLineFeeds } from '../../base/lines';
import type { SparseRows } from '../../base/sparse-rows';
import type { Example } from '../../structures/types';
import type { Entry, FormatOptions } from '../format';
import { blocksOf } from '../shared/core-lines';
import { type Instance, instanceParser, labelsOf, tidyLabels } from './lines';
import { Pairs } from './pairs';

/** The core gets about so many characters at a time, which stay in the cache. */
const BLOCK_LENGTH = 1 << 16;

const outputOf = (labels: readonly string[], { structure }: FormatOptions): unknown =>
  structure === 'multilabel' ? [...labels] : labels[0];

function exampleOf(instance: Instance, options: FormatOptions): Example {
  const { group, weight, input } = instance;
  let example: Example = { input, output: outputOf(labelsOf(instance, options), options) };
  if (group !== undefined) example = { ...example, group };
  return weight === undefined ? example : { ...example, weight };
}

/** A cursor over the lines of a text, which the core reads a block at a time. */
class TidyLines {
  readonly pairs = new Pairs();
  /** Of the line last read, if it is tidy. It then has the current row of `pairs`. */
  labels: readonly string[] | undefined;
  /** The number of the line last read. */
  number = 0;
  #line = '';
  #untidy: Example | undefined;
  readonly #lines: Lines;
  readonly #blocks: Iterator<string, undefined>;
  readonly #labelsIn: ReturnType<typeof tidyLabels>;
  readonly #parser: ReturnType<typeof instanceParser>;

  constructor(given: string, options: FormatOptions) {
    const text = withLineFeeds(given);
    this.#lines = new Lines(text);
    this.#blocks = blocksOf(text, BLOCK_LENGTH);
    this.#labelsIn = tidyLabels(options.structure === 'multilabel');
    this.#parser = instanceParser(options, (instance) => {
      this.#untidy = instance && exampleOf(instance, options);
    });
  }

  /** False at the end. */
  next(): boolean {
    if (!this.pairs.hasNext) {
      const { value: block } = this.#blocks.next();
      if (block === undefined) return false;
      this.pairs.read(block);
    }
    this.#line = this.#lines.next() ?? '';
    this.number++;
    this.labels = this.pairs.next(this.#line) ? this.#labelsIn(this.#line) : undefined;
    if (this.labels) this.#parser.noteData();
    return true;
  }

  /** Reads in full a line that is not tidy. It may have no data. */
  parse(): Example | undefined {
    this.#parser.add(this.#line, this.number);
    return this.#untidy;
  }
}

export function* readInstances(text: string, options: FormatOptions): Generator<Entry> {
  const lines = new TidyLines(text, options);
  while (lines.next()) {
    const { labels, number, pairs } = lines;
    const example = labels ? { input: pairs.toRecord(), output: outputOf(labels, options) } : lines.parse();
    if (example) yield { example, lineOf: (): number => number };
  }
}

/** This tidy line and those that follow it in its block. It may read one line further. */
function readRun(lines: TidyLines, options: FormatOptions): SparseRows {
  const { pairs } = lines;
  const { start } = pairs;
  const outputs: unknown[] = [];
  do outputs.push(outputOf(lines.labels as string[], options));
  while (pairs.hasNext && lines.next() && lines.labels);
  return { rows: pairs.words.subarray(start, lines.labels ? pairs.end : pairs.start), outputs };
}

/** The same examples, with the tidy lines in runs. A run holds only until the next item is pulled. */
export function* readRows(text: string, options: FormatOptions): Generator<Example | SparseRows> {
  const lines = new TidyLines(text, options);
  while (lines.next()) {
    if (lines.labels) yield readRun(lines, options);
    const example = lines.labels ? undefined : lines.parse();
    if (example) yield example;
  }
}
