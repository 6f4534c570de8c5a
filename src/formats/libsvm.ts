import { InputError, locate } from '../../bindings/errors';
import type { Example } from '../structures/types';
import { describe } from '../structures/values';
import { ask, showMarginals } from './answers';
import { examplesOf } from './examples';
import { readTidyPairs } from './libsvm-pairs';
import { type LineParser, Lines, parseLines } from './lines';
import { parseDecimal } from './numbers';
import type { Emit, Entry, Format, FormatOptions, Predictor, ReadOptions } from './types';

/** The options of `readLibsvm`. */
export interface LibsvmOptions extends ReadOptions {
  /** With `'multilabel'`, a line has any number of labels, with commas between them. The default is `'multiclass'`. */
  readonly structure?: 'multiclass' | 'multilabel';
  /** Another way to say the `structure`. */
  readonly multilabel?: boolean;
}

type Instance = Example<Record<string, number>, string | string[]>;

interface Fields {
  readonly labels: string[];
  readonly group?: string;
  readonly input: Record<string, number>;
  /** The line as written, without its label. */
  readonly rest: string;
}

const SHAPE = 'a libsvm line is a label and then pairs such as 3:0.5, and a comment starts with #';

/** Labels with commas between them, before a pair. */
const SEVERAL_LABELS = /^[ \t\uFEFF]*[^\s:#,]+(?:[ \t]*,[ \t]*[^\s:#,]+)+[ \t]+(?:\d+|qid):/m;
/** Files with very many labels often open with their counts of examples, features and labels. */
const COUNTS = /^\s*\d+\s+\d+\s+\d+\s*$/;

/** `+1`, `1` and `1.0` are one label. Whole numbers that a double would round stay as they are. */
function canonical(label: string): string {
  const value = parseDecimal(label);
  return value !== undefined && Math.abs(value) <= Number.MAX_SAFE_INTEGER ? String(value) : label;
}

const fitsLabel = (label: string): boolean => /^[^\s:#,]+$/.test(label);

function addPair(input: Record<string, number>, pair: string): void {
  const [, digits, written] = /^(\d+):(.*)$/.exec(pair) ?? [];
  if (digits === undefined) throw new InputError(`found ${describe(pair)}; ${SHAPE}`);
  const value = parseDecimal(written);
  if (value === undefined || !Number.isFinite(value)) {
    throw new InputError(`the value in ${describe(pair)} must be a finite number, written like 1234.5`);
  }
  const index = digits.replace(/^0+(?=\d)/, '');
  if (index in input) throw new InputError(`the index ${index} is given twice`);
  input[index] = value;
}

/** Takes the spaces from around the commas between labels. */
function closeUpLabels(line: string): string {
  const end = line.search(/[:#]|$/);
  return (
    line
      .slice(0, end)
      .split(',')
      .map((part, i, all) => (i < all.length - 1 ? part.trim() : part.trimStart()))
      .join(',') + line.slice(end)
  );
}

function labelSet(list: string | undefined): string[] {
  const labels = list?.split(',') ?? [];
  if (labels.includes(''))
    throw new InputError(`${describe(list)} has an empty label; a set is written like 2,5`);
  return [...new Set(labels.map(canonical))];
}

/** `undefined` for an empty line or a comment. */
function parse(written: string, multilabel: boolean): Fields | undefined {
  const line = multilabel ? closeUpLabels(written) : written;
  const head = (multilabel ? /^[^\s:#]+(?= )/ : /^[^\s:#,]+(?= )/).exec(line)?.[0];
  const tidy = head && readTidyPairs(line, head.length);
  if (tidy) return { labels: labelSet(head), input: tidy, rest: line.slice(head.length) };
  const words = line.split('#', 1)[0].trim().split(/\s+/);
  if (words[0] === '') return undefined;
  const label = words[0].includes(':') ? undefined : (words.shift() as string);
  if (!multilabel && label?.includes(',')) {
    throw new InputError(
      `found ${describe(label)}, but a line has one label, without commas, unless it is read as multilabel; ${SHAPE}`,
    );
  }
  const labels = labelSet(label);
  if (words.length === 0 && labels.some((each) => parseDecimal(each) === undefined)) {
    throw new InputError(`found only ${describe(label)}; ${SHAPE}`);
  }
  const group = /^qid:./.test(words[0] ?? '') ? words.shift()?.slice('qid:'.length) : undefined;
  const input: Record<string, number> = {};
  for (const pair of words) addPair(input, pair);
  return { labels, group, input, rest: label === undefined ? ` ${line}` : line.slice(label.length) };
}

type Row = [line: number, source: string, fields: Fields | undefined];

function rowParser({ file, structure }: FormatOptions, emit: (row: Row) => void): LineParser {
  const multilabel = structure === 'multilabel';
  let mayBeCounts = multilabel;
  return {
    add(source, line) {
      try {
        const isCounts = mayBeCounts && COUNTS.test(source);
        const fields = isCounts ? undefined : parse(source.trim(), multilabel);
        mayBeCounts &&= !isCounts && fields === undefined;
        emit([line, source, fields]);
      } catch (error) {
        throw locate(error, { file, line });
      }
    },
  };
}

function* read(text: string, options: FormatOptions): Generator<Entry<Instance>> {
  for (const [line, , fields] of parseLines<Row>(text, (emit) => rowParser(options, emit))) {
    if (fields === undefined) continue;
    const { labels, group, input } = fields;
    if (labels.length === 0 && options.structure !== 'multilabel')
      throw new InputError(
        `there is no label, and a line needs one unless it is read as multilabel; ${SHAPE}`,
        { file: options.file, line },
      );
    const example = {
      input,
      output: options.structure === 'multilabel' ? labels : labels[0],
      ...(group !== undefined && { group }),
    };
    yield { example, lineOf: (): number => line };
  }
}

function answerLine({ input, rest }: Fields, line: number, model: Predictor, file?: string): string {
  const { ranks, marginals } = ask(model, input, { file, lineOf: () => line }, { name: 'libsvm', fitsLabel });
  const lines = ranks.map(({ labels, note }) => {
    const comment = [...(note ? [note] : []), ...showMarginals(model, marginals?.[0])].join(' ');
    return `${labels.join(',')}${rest}${comment && ` # ${comment}`}\n`;
  });
  return lines.join('');
}

function answer(_: Predictor, options: FormatOptions, emit: Emit): LineParser {
  return rowParser(options, ([line, source, fields]) => {
    if (fields === undefined) emit(`${source}\n`);
    else emit({ input: fields.input, answer: (model) => answerLine(fields, line, model, options.file) });
  });
}

export const libsvm: Format = {
  name: 'libsvm',
  extensions: ['.libsvm', '.svm', '.svmlight'],
  defaultStructure: 'multiclass',
  structures: ['multiclass', 'multilabel'],
  isMultilabel: (sources) =>
    sources.some(({ text }) => SEVERAL_LABELS.test(text) || COUNTS.test(new Lines(text).next() ?? '')),
  read,
  answer,
};

/**
 * The lines of a LIBSVM or SVMlight file, as examples for `multiclass()`: `+1 3:0.5` is the input `{ 3: 0.5 }`
 * with the output `'1'`, and `qid` is the `group`. For `multilabel()`, `2,5 3:0.5` has
 * the output `['2', '5']`, and a line that starts with a pair has none. They are parsed as they are pulled, and can
 * be iterated more than once. A line that cannot be read throws an `InputError` with its number.
 */
export function readLibsvm(
  text: string,
  options: LibsvmOptions & ({ readonly structure: 'multilabel' } | { readonly multilabel: true }),
): Iterable<Example<Record<string, number>, string[]>>;
/** With one label for each line. */
export function readLibsvm(
  text: string,
  options?: LibsvmOptions & { readonly structure?: 'multiclass'; readonly multilabel?: false },
): Iterable<Example<Record<string, number>, string>>;
/** For options that are known only at run time. */
export function readLibsvm(
  text: string,
  options?: LibsvmOptions,
): Iterable<Example<Record<string, number>, string | string[]>>;
export function readLibsvm(text: string, options: LibsvmOptions = {}): Iterable<Instance> {
  // Released programs may pass options that are for other readers, so none is refused.
  const structure = options.multilabel ? 'multilabel' : options.structure;
  return examplesOf(text, () => read(text, { file: options.file, structure }));
}
