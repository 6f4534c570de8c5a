// The header and the rows of an ARFF file, whatever its attributes are for.

import { InputError } from '../../../bindings/errors';
import { count, describe } from '../../base/values';
import type { LineParser } from '../format';
import { withPlaces } from '../shared/line-parser';
import { type Cell, Scanner, textIn } from './cells';

export interface Attribute {
  readonly name: string;
  readonly line: number;
  /** Strings and dates are text. */
  readonly type: 'numeric' | 'nominal' | 'text';
  readonly isDate?: boolean;
  /** Those of a nominal attribute, in order. */
  readonly values: ReadonlySet<string>;
}

export interface Header {
  readonly file?: string;
  readonly relation?: string;
  readonly attributes: readonly Attribute[];
  readonly indices: ReadonlyMap<string, number>;
  /** The lines as written, of which the last is `@data`. */
  readonly lines: readonly string[];
}

export interface Row {
  readonly cells: readonly Cell[];
  /** For a sparse row, the attribute of each cell. It lacks those that are 0 or have their first value. */
  readonly indices?: readonly number[];
  readonly weight?: Cell;
  readonly comment: string;
}

const SHAPE =
  'an arff file has @relation, a line of @attribute for each column, @data and the rows; a comment starts with %';
const TYPES: ReadonlyMap<string, Attribute['type']> = new Map([
  ['numeric', 'numeric'],
  ['real', 'numeric'],
  ['integer', 'numeric'],
  ['string', 'text'],
  ['date', 'text'],
]);

function readAttribute(scanner: Scanner, line: number): Attribute {
  const name = textIn(scanner.word());
  if (scanner.takes('{')) {
    const values = new Set(scanner.list(() => textIn(scanner.phrase())));
    if (values.size === 0) throw new InputError(`the attribute ${describe(name)} has no values`);
    scanner.finish();
    return { name, line, type: 'nominal', values };
  }
  // A date's format or a number's range may follow.
  const word = scanner.isDone ? '' : textIn(scanner.word());
  const type = TYPES.get(word.toLowerCase().replace(/\[.*/, ''));
  if (type !== undefined) return { name, line, type, isDate: /^date$/i.test(word), values: new Set() };
  throw new InputError(
    `the attribute ${describe(name)} has the type ${describe(word)}, but a type is numeric, string, date or a list ` +
      'such as {a,b}, and a name with spaces needs quotes',
  );
}

/** A header while it is being read. */
interface OpenHeader extends Header {
  relation?: string;
  readonly attributes: Attribute[];
  readonly indices: Map<string, number>;
  readonly lines: string[];
}

/** Adds a line from above the rows, and says whether it is `@data`, which completes the header. */
function addToHeader(header: OpenHeader, line: string, number: number): boolean {
  const { attributes, indices, lines } = header;
  lines.push(line);
  const scanner = new Scanner(line);
  if (scanner.isDone) return false;
  const keyword = scanner.sees('@') ? scanner.word().toLowerCase() : '';
  if (keyword === '@relation') header.relation = scanner.rest;
  else if (keyword === '@attribute') {
    const attribute = readAttribute(scanner, number);
    if (indices.has(attribute.name))
      throw new InputError(`the attribute ${describe(attribute.name)} is declared twice`);
    indices.set(attribute.name, attributes.push(attribute) - 1);
  } else if (keyword === '@data' && attributes.length > 0) scanner.finish();
  else throw new InputError(`found ${describe(line.trim())}; ${SHAPE}`);
  return keyword === '@data';
}

function readSparse(scanner: Scanner, width: number): Pick<Row, 'cells' | 'indices'> {
  const indices = new Set<number>();
  const cells = scanner.list(() => {
    const written = scanner.word();
    const index = /^\d+$/.test(written) ? Number(written) : width;
    if (index >= width)
      throw new InputError(
        `a sparse row has pairs of an index from 0 to ${width - 1} and a value, but found ${describe(written)}`,
      );
    if (indices.has(index)) throw new InputError(`the index ${index} is given twice`);
    indices.add(index);
    return scanner.phrase();
  });
  scanner.takes(',');
  return { cells, indices: [...indices] };
}

function readDense(scanner: Scanner, width: number, hasCommas: boolean): Cell[] {
  const cells: Cell[] = [];
  while (!scanner.isDone && !scanner.sees('{')) {
    cells.push(hasCommas ? scanner.phrase() : scanner.word());
    scanner.takes(',');
  }
  if (cells.length === width) return cells;
  throw new InputError(
    `the row has ${count(cells.length, 'value')}, but there are ${count(width, 'attribute')}; ` +
      'values are separated by commas, and numbers are written like 1234.5',
  );
}

function readRow(line: string, width: number): Row | undefined {
  // Most rows are bare values between commas.
  const bare = /[\s'"{}%]/.test(line) ? [] : line.split(',');
  if (bare.length === width && !bare.includes('')) return { cells: bare, comment: '' };
  const scanner = new Scanner(line);
  if (scanner.isDone) return undefined;
  const hasCommas = (): boolean => width === 1 || line.replace(/'[^']*'|"[^"]*"|%.*/g, '').includes(',');
  const values = scanner.takes('{')
    ? readSparse(scanner, width)
    : { cells: readDense(scanner, width, hasCommas()) };
  const weights = scanner.takes('{') ? scanner.list(() => scanner.word()) : [];
  if (weights.length > 1) throw new InputError('a row has at most one weight, such as {2.5}');
  scanner.finish();
  return { ...values, weight: weights[0], comment: scanner.rest };
}

/** Takes a line below the header, with its row if it has one. */
type AddRow = (row: Row | undefined, number: number, line: string) => void;

/** Calls `open` with the header, and what that returns with each further line. Errors get their line. */
export function arffParser(file: string | undefined, open: (header: Header) => AddRow): LineParser {
  const header: OpenHeader = { file, attributes: [], indices: new Map(), lines: [] };
  let addRow: AddRow | undefined;
  function add(line: string, number: number): void {
    if (addRow) addRow(readRow(line, header.attributes.length), number, line);
    else if (addToHeader(header, line, number)) addRow = open(header);
  }
  function end(): void {
    if (addRow || (header.relation === undefined && header.attributes.length === 0)) return;
    throw new InputError(`the file ends without @data; ${SHAPE}`, { file, line: header.lines.length });
  }
  return withPlaces(file, { add, end });
}

/** The row with some cells replaced. A sparse one leaves out those that are `undefined`. */
export function writeRow(
  { cells, indices, weight }: Row,
  changes: readonly [number, Cell | undefined][],
): string {
  const all = new Map([...cells.map((cell, i): [number, Cell] => [indices?.[i] ?? i, cell]), ...changes]);
  const sorted = [...all].filter(([, cell]) => cell !== undefined).sort(([a], [b]) => a - b);
  const values = sorted.map(([index, cell]) => (indices ? `${index} ${cell}` : cell)).join(',');
  return (indices ? `{${values}}` : values) + (weight ? `,{${weight}}` : '');
}
