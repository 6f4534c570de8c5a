import { InputError } from '../../../bindings/errors';
import { parseDecimal } from '../../base/decimals';
import { describe } from '../../base/values';
import type { Choice, Example } from '../../structures/types';
import type {
  Emit,
  Entry,
  Format,
  FormatOptions,
  LineParser,
  PartialOptions,
  Predictor,
  ReadOptions,
} from '../format';
import { type LabelRule, type Prediction, question, showFigure } from '../shared/answers';
import { fitsLabel, isFilled } from '../shared/cells';
import { examplesOf } from '../shared/examples';
import { linesOf, parseLines, withPlaces } from '../shared/line-parser';
import { readOpenLabel } from '../shared/open-labels';
import { checkReadOptions, partialOptions } from '../shared/options';
import { escapeField, type Item, parseItem, unescapeField } from './fields';

interface Row {
  readonly line: number;
  /** Empty if the line starts with a tab. */
  readonly label: string;
  readonly item: Item;
  /** The line as written, without its label. */
  readonly rest: string;
}

interface Sequence {
  readonly rows: Row[];
  weight?: number;
}

const SHAPE = 'a crfsuite line is a label and then attributes, separated by tabs';

function parseWeight(declaration: string): number {
  const weight = parseDecimal(/^@weight:(.*)$/.exec(declaration)?.[1].trim() ?? '');
  if (weight !== undefined && weight >= 0 && Number.isFinite(weight)) return weight;
  throw new InputError(
    `found ${describe(declaration)}, but only a weight such as @weight:2.5 may start with @, and no label can`,
  );
}

function addLine(sequence: Sequence, source: string, line: number, namesAreIndices: boolean): void {
  const cells = source.split('\t');
  const first = cells.shift() as string;
  const label = first.trim();
  const fields = /\t(\s|$)/.test(source) ? cells.filter(isFilled) : cells;
  if (label.startsWith('@')) {
    const weight = parseWeight([label, ...fields].join('\t'));
    if (sequence.weight !== undefined) throw new InputError('this sequence already has a @weight');
    sequence.weight = weight;
  } else if (fields.length === 0 && /[ =]|^#./.test(label)) {
    throw new InputError(`found only ${describe(label)}; ${SHAPE}, and there are no titles or comments`);
  } else {
    const hasOnlyNames = !source.includes(':') && !source.includes('\\');
    const item = hasOnlyNames ? fields : parseItem(fields, namesAreIndices);
    sequence.rows.push({ line, label: unescapeField(label), item, rest: source.slice(first.length) });
  }
}

/** A space at the end is part of a name, as when it is the token, unless all lines of the sequence end in one. */
function withoutPadding(sequence: Sequence, namesAreIndices: boolean): Sequence {
  if (!sequence.rows.every(({ rest }) => rest.endsWith(' ') && !rest.endsWith('= '))) return sequence;
  const rows = sequence.rows.map((row) => {
    const fields = row.rest.trimEnd().split('\t');
    return { ...row, item: parseItem(fields.filter(isFilled), namesAreIndices) };
  });
  return { ...sequence, rows };
}

/** Where every attribute is `index:value`, 12:30 is no time of day. */
const hasNames = (text: string): boolean => /\t(?!\d+:)\S/.test(text);

/** `isNamed` says that the file is known to have attributes with names; otherwise the lines so far tell. */
function sequenceParser(
  isNamed: boolean,
  { file }: ReadOptions,
  emit: (sequence: Sequence) => void,
): LineParser {
  let sequence: Sequence = { rows: [] };
  let namesAreIndices = !isNamed;
  function end(): void {
    if (sequence.rows.length === 0) return;
    emit(withoutPadding(sequence, namesAreIndices));
    sequence = { rows: [] };
  }
  function add(source: string, line: number): void {
    namesAreIndices &&= !hasNames(source);
    if (isFilled(source)) addLine(sequence, source, line, namesAreIndices);
    else end();
  }
  return withPlaces(file, { add, end });
}

function* read(text: string, options: FormatOptions): Generator<Entry<Example<Item[], Choice[]>>> {
  const { file, partial } = options;
  const sequences = parseLines<Sequence>(text, (emit) => sequenceParser(hasNames(text), options, emit));
  for (const { rows, weight } of sequences) {
    const line = rows.find(({ label }) => label === '')?.line;
    if (line !== undefined) throw new InputError(`there is no label; ${SHAPE}`, { file, line });
    const output = rows.map(({ label, line }) => (partial ? readOpenLabel(label, { file, line }) : label));
    const example = { input: rows.map(({ item }) => item), output };
    yield { example: weight === undefined ? example : { ...example, weight }, lineOf: linesOf(rows) };
  }
}

const rule: LabelRule = { format: 'crfsuite', fits: (label) => fitsLabel(label) && !label.startsWith('@') };

function writeSequence({ rows, weight }: Sequence, { labels, score, marginals }: Prediction): string {
  let text = score === undefined ? '' : `@score:${showFigure(score)}\n`;
  if (weight !== undefined) text += `@weight:${weight}\n`;
  for (const [i, { rest }] of rows.entries())
    text += `${escapeField(labels[i])}${marginals ? `:${showFigure(marginals[i][labels[i]])}` : ''}${rest}\n`;
  return `${text}\n`;
}

function answer(_: Predictor, options: ReadOptions, emit: Emit): LineParser {
  return sequenceParser(false, options, (sequence) => {
    const input = sequence.rows.map(({ item }) => item);
    const origin = { file: options.file, lineOf: linesOf(sequence.rows), rule };
    emit(question(input, origin, (prediction) => writeSequence(sequence, prediction)));
  });
}

export const crfsuite: Format = {
  name: 'crfsuite',
  extensions: ['.crfsuite', '.crfsuite.txt'],
  defaultStructure: 'chain',
  structures: ['chain'],
  read,
  answer,
};

/** As without `partial`, but labels may be open. */
export function readCrfsuite(
  text: string,
  options: PartialOptions,
): Iterable<Example<(string[] | Record<string, number>)[], Choice[]>>;
/**
 * The sequences of a CRFsuite data file, as examples for `chain()`. A position is a list of names or, if any
 * has a value other than 1, an object of values by name. They are parsed as they are pulled, and can be iterated
 * more than once. A line that cannot be read throws an `InputError` with its number.
 */
export function readCrfsuite(
  text: string,
  options?: ReadOptions,
): Iterable<Example<(string[] | Record<string, number>)[], string[]>>;
export function readCrfsuite(text: string, options: FormatOptions = {}): Iterable<Example<Item[], Choice[]>> {
  return examplesOf(text, checkReadOptions(options, partialOptions), read);
}
