import { InputError, locate } from '../../bindings/errors';
import type { Example } from '../structures/types';
import { describe } from '../structures/values';
import { ask, showMarginals } from './answers';
import { examplesOf } from './examples';
import { Lines } from './lines';
import { parseDecimal } from './numbers';
import type { Entry, Format, Predictor, ReadOptions } from './types';

type Instance = Example<Record<string, number>, string>;

interface Fields {
  readonly label?: string;
  readonly group?: string;
  readonly input: Record<string, number>;
  /** The line as written, without its label. */
  readonly rest: string;
}

const SHAPE = 'a libsvm line is a label and then pairs such as 3:0.5, and a comment starts with #';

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

/** `undefined` for an empty line or a comment. */
function parse(line: string): Fields | undefined {
  const words = line.split('#', 1)[0].trim().split(/\s+/);
  if (words[0] === '') return undefined;
  const label = words[0].includes(':') ? undefined : (words.shift() as string);
  if (label?.includes(',')) {
    throw new InputError(`found ${describe(label)}, but a line has one label, without commas; ${SHAPE}`);
  }
  if (label !== undefined && words.length === 0 && parseDecimal(label) === undefined) {
    throw new InputError(`found only ${describe(label)}; ${SHAPE}`);
  }
  const group = /^qid:./.test(words[0] ?? '') ? words.shift()?.slice('qid:'.length) : undefined;
  const input: Record<string, number> = {};
  for (const pair of words) addPair(input, pair);
  return { label, group, input, rest: label === undefined ? ` ${line}` : line.slice(label.length) };
}

function* rows(text: string, { file }: ReadOptions): Generator<[number, string, Fields | undefined]> {
  const lines = new Lines(text);
  for (let line = lines.next(); line !== undefined; line = lines.next()) {
    try {
      yield [lines.number, line, parse(line.trim())];
    } catch (error) {
      throw locate(error, { file, line: lines.number });
    }
  }
}

function* read(text: string, options: ReadOptions): Generator<Entry<Instance>> {
  for (const [line, , fields] of rows(text, options)) {
    if (fields === undefined) continue;
    const { label, group, input } = fields;
    if (label === undefined)
      throw new InputError(`there is no label; ${SHAPE}`, { file: options.file, line });
    const example = { input, output: canonical(label), ...(group !== undefined && { group }) };
    yield { example, lineOf: (): number => line };
  }
}

function* answer(text: string, model: Predictor, options: ReadOptions): Generator<string> {
  for (const [line, source, fields] of rows(text, options)) {
    if (fields === undefined) {
      yield `${source}\n`;
      continue;
    }
    const origin = { file: options.file, lineOf: (): number => line };
    const { ranks, marginals } = ask(model, fields.input, origin, { name: 'libsvm', fitsLabel });
    for (const { labels, note } of ranks) {
      const comment = [...(note ? [note] : []), ...showMarginals(model, marginals?.[0])].join(' ');
      yield `${labels[0]}${fields.rest}${comment && ` # ${comment}`}\n`;
    }
  }
}

export const libsvm: Format = {
  name: 'libsvm',
  extensions: ['.libsvm', '.svm', '.svmlight'],
  defaultStructure: 'multiclass',
  structures: ['multiclass'],
  read,
  answer,
};

/**
 * The lines of a LIBSVM or SVMlight file, as examples for `multiclass()`: `+1 3:0.5` is the input `{ 3: 0.5 }`
 * with the output `'1'`, and `qid` is the `group`. They are parsed as they are pulled, and can be iterated more
 * than once. A line that cannot be read throws an `InputError` with its number.
 */
export function readLibsvm(
  text: string,
  options: ReadOptions = {},
): Iterable<Example<Record<string, number>, string>> {
  return examplesOf(text, () => read(text, options));
}
