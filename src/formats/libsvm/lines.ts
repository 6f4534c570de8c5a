// The lines of a LIBSVM or SVMlight file.

import { InputError } from '../../../bindings/errors';
import { parseDecimal } from '../../base/decimals';
import { describe } from '../../base/values';
import type { FormatOptions, LineParser } from '../format';
import type { LabelRule } from '../shared/answers';
import { withPlaces } from '../shared/line-parser';
import { Pairs } from './pairs';

/** A line that has data. */
export interface Instance {
  readonly line: number;
  readonly labels: readonly string[];
  readonly group?: string;
  readonly weight?: number;
  readonly input: Record<string, number>;
  /** The line as written, without its label. */
  readonly rest: string;
}

const SHAPE = 'a libsvm line is a label and then pairs such as 3:0.5, and a comment starts with #';

/** So many ways to start a line are remembered. */
const KNOWN_LABELS = 10_000;

/** Files with very many labels often open with their counts of examples, features and labels. */
export const COUNTS = /^\s*\d+\s+\d+\s+\d+\s*$/;

/** `+1`, `1` and `1.0` are one label. Whole numbers that a double would round stay as they are. */
function canonical(label: string): string {
  const value = parseDecimal(label);
  return value !== undefined && Math.abs(value) <= Number.MAX_SAFE_INTEGER ? String(value) : label;
}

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

function parseCost(pair: string): number {
  const cost = parseDecimal(pair.slice('cost:'.length));
  if (cost !== undefined && cost >= 0 && Number.isFinite(cost)) return cost;
  throw new InputError(
    `the value in ${describe(pair)} must be a finite number of 0 or more, written like 2.5`,
  );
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

/** Gives the labels before a line's first space, if they are written as programs write them. */
export function tidyLabels(multilabel: boolean): (line: string) => readonly string[] | undefined {
  const pattern = multilabel ? /^[^\s:#,]+(,[^\s:#,]+)*$/ : /^[^\s:#,]+$/;
  const known = new Map<string, readonly string[]>();
  return (line) => {
    const head = line.slice(0, Math.max(0, line.indexOf(' ')));
    let labels = known.get(head);
    if (labels === undefined && pattern.test(head)) {
      labels = labelSet(head);
      if (known.size < KNOWN_LABELS) known.set(head, labels);
    }
    return labels;
  };
}

/** Reads the lines that programs write: labels, and then only tidy pairs. It gives `undefined` for any other. */
function tidyParser(multilabel: boolean): (line: string, number: number) => Instance | undefined {
  const labelsIn = tidyLabels(multilabel);
  const pairs = new Pairs();
  return (line, number) => {
    const labels = labelsIn(line);
    if (labels === undefined) return undefined;
    pairs.read(line);
    if (!pairs.next(line)) return undefined;
    return { line: number, labels, input: pairs.toRecord(), rest: line.slice(line.indexOf(' ')) };
  };
}

/** `undefined` for an empty line or a comment. */
function parse(line: string, number: number, multilabel: boolean): Instance | undefined {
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
  const fields: { group?: string; weight?: number } = {};
  const input: Record<string, number> = {};
  for (const pair of words) {
    if (fields.group === undefined && /^qid:./.test(pair)) fields.group = pair.slice('qid:'.length);
    else if (fields.weight === undefined && pair.startsWith('cost:')) fields.weight = parseCost(pair);
    else addPair(input, pair);
  }
  const rest = label === undefined ? ` ${line}` : line.slice(label.length);
  return { line: number, labels, ...fields, input, rest };
}

/**
 * Calls `emit` with each line, and with its data unless it is empty or a comment. Call `noteData` for a line of data
 * that is read some other way, since no line of counts can follow it.
 */
export function instanceParser(
  { file, structure }: FormatOptions,
  emit: (instance: Instance | undefined, source: string) => void,
): LineParser & { noteData(): void } {
  const multilabel = structure === 'multilabel';
  const parseTidy = tidyParser(multilabel);
  let mayBeCounts = multilabel;
  function add(source: string, line: number): void {
    const isCounts = mayBeCounts && COUNTS.test(source);
    const text = multilabel ? closeUpLabels(source.trim()) : source.trim();
    const instance = isCounts ? undefined : (parseTidy(text, line) ?? parse(text, line, multilabel));
    mayBeCounts &&= !isCounts && instance === undefined;
    emit(instance, source);
  }
  function noteData(): void {
    mayBeCounts = false;
  }
  return { ...withPlaces(file, { add }), noteData };
}

export function labelsOf({ line, labels }: Instance, { file, structure }: FormatOptions): readonly string[] {
  if (labels.length > 0 || structure === 'multilabel') return labels;
  const reason = `there is no label, and a line needs one unless it is read as multilabel; ${SHAPE}`;
  throw new InputError(reason, { file, line });
}

export const rule: LabelRule = { format: 'libsvm', fits: (label) => /^[^\s:#,]+$/.test(label) };

/** The line with other labels, and with any notes as a comment. */
export const relabelled = ({ rest }: Instance, labels: readonly string[], notes: readonly string[]): string =>
  `${labels.join(',')}${rest}${notes.length > 0 ? ` # ${notes.join(' ')}` : ''}\n`;
