// LIBSVM lines as examples for classifiers.

import { Lines, withLineFeeds } from '../../base/lines';
import type { SparseRows } from '../../base/sparse-rows';
import type { Example } from '../../structures/types';
import type { Entry, FormatOptions } from '../format';
import { blocksOf } from '../shared/core-lines';
import { parseLines } from '../shared/line-parser';
import { type Instance, instanceParser, labelsOf, tidyLabels } from './lines';
import { Pairs } from './pairs';

/** The core gets about so many characters at a time, which stay in the cache. */
const BLOCK_LENGTH = 1 << 16;

function exampleOf(instance: Instance, options: FormatOptions): Example {
  const { group, weight, input } = instance;
  const labels = labelsOf(instance, options);
  let example: Example = { input, output: options.structure === 'multilabel' ? [...labels] : labels[0] };
  if (group !== undefined) example = { ...example, group };
  return weight === undefined ? example : { ...example, weight };
}

export function* readInstances(text: string, options: FormatOptions): Generator<Entry> {
  for (const instance of parseLines<Instance | undefined>(text, (emit) => instanceParser(options, emit)))
    if (instance) yield { example: exampleOf(instance, options), lineOf: (): number => instance.line };
}

/** The same examples, with the tidy lines in runs. A run holds only until the next item is pulled. */
export function* readRows(given: string, options: FormatOptions): Generator<Example | SparseRows> {
  const text = withLineFeeds(given);
  const isMultilabel = options.structure === 'multilabel';
  const labelsIn = tidyLabels(isMultilabel);
  const lines = new Lines(text);
  const pairs = new Pairs();
  const untidy: Example[] = [];
  const parser = instanceParser(options, (each) => each && untidy.push(exampleOf(each, options)));

  /** Reads on to the end of the block, or else through the first line that is not tidy, which it returns. */
  function readRun(outputs: unknown[]): string | undefined {
    while (pairs.hasNext) {
      const line = lines.next() ?? '';
      const labels = pairs.next(line) && labelsIn(line);
      if (!labels) return line;
      outputs.push(isMultilabel ? labels : labels[0]);
    }
    return undefined;
  }

  for (const block of blocksOf(text, BLOCK_LENGTH)) {
    for (pairs.read(block); pairs.hasNext; ) {
      const start = pairs.end;
      const outputs: unknown[] = [];
      const line = readRun(outputs);
      if (outputs.length > 0) {
        parser.passTop();
        yield { rows: pairs.words.subarray(start, line === undefined ? pairs.end : pairs.start), outputs };
      }
      if (line !== undefined) parser.add(line, lines.number);
      yield* untidy.splice(0);
    }
  }
}
