// The header and the rows of an ARFF file, whatever its attributes are for.

import { InputError, locate } from '../../bindings/errors';
import { count, describe } from '../structures/values';
import { type Cell, Scanner } from './arff-cells';
import { Lines } from './lines';
import type { Source } from './types';

export interface Attribute {
  readonly name: string;
  readonly line: number;
  /** Strings and dates are text. */
  readonly type: 'numeric' | 'nominal' | 'text';
  /** Those of a nominal attribute, in order. */
  readonly values: ReadonlySet<string>;
}

export interface Header {
  readonly file?: string;
  readonly relation: string;
  readonly attributes: readonly Attribute[];
  readonly indices: ReadonlyMap<string, number>;
  /** The lines as written, of which the last is `@data`. */
  readonly lines: readonly string[];
}

export interface Row {
  /** By the attribute's index. A sparse row lacks those that are 0 or have their first value. */
  readonly cells: Map<number, Cell>;
  readonly isSparse: boolean;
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
  const name = scanner.word().text;
  if (scanner.takes('{')) {
    const values = new Set(scanner.list(() => scanner.phrase().text));
    if (values.size === 0) throw new InputError(`the attribute ${describe(name)} has no values`);
    scanner.finish();
    return { name, line, type: 'nominal', values };
  }
  // A date's format or a number's range may follow.
  const word = scanner.isDone ? '' : scanner.word().text;
  const type = TYPES.get(word.toLowerCase().replace(/\[.*/, ''));
  if (type !== undefined) return { name, line, type, values: new Set() };
  throw new InputError(
    `the attribute ${describe(name)} has the type ${describe(word)}, but a type is numeric, string, date or a list ` +
      'such as {a,b}, and a name with spaces needs quotes',
  );
}

/** `undefined` if there are only comments and empty lines. */
function readHeader(lines: Lines, file: string | undefined): Header | undefined {
  const [attributes, indices, written] = [[] as Attribute[], new Map<string, number>(), [] as string[]];
  let relation: string | undefined;
  for (let line = lines.next(); line !== undefined; line = lines.next()) {
    written.push(line);
    const scanner = new Scanner(line);
    if (scanner.isDone) continue;
    const keyword = scanner.sees('@') ? scanner.word().text.toLowerCase() : '';
    if (keyword === '@relation') relation = scanner.rest;
    else if (keyword === '@attribute') {
      const attribute = readAttribute(scanner, lines.number);
      if (indices.has(attribute.name))
        throw new InputError(`the attribute ${describe(attribute.name)} is declared twice`);
      indices.set(attribute.name, attributes.push(attribute) - 1);
    } else if (keyword === '@data' && attributes.length > 0) {
      scanner.finish();
      return { file, relation: relation ?? '', attributes, indices, lines: written };
    } else throw new InputError(`found ${describe(line.trim())}; ${SHAPE}`);
  }
  if (relation === undefined && attributes.length === 0) return undefined;
  throw new InputError(`the file ends without @data; ${SHAPE}`);
}

function readSparse(scanner: Scanner, width: number): Map<number, Cell> {
  const cells = new Map<number, Cell>();
  scanner.list(() => {
    const { written } = scanner.word();
    const index = /^\d+$/.test(written) ? Number(written) : width;
    if (index >= width)
      throw new InputError(
        `a sparse row has pairs of an index from 0 to ${width - 1} and a value, but found ${describe(written)}`,
      );
    if (cells.has(index)) throw new InputError(`the index ${index} is given twice`);
    cells.set(index, scanner.phrase());
  });
  scanner.takes(',');
  return cells;
}

function readDense(scanner: Scanner, width: number, hasCommas: boolean): Map<number, Cell> {
  const cells = new Map<number, Cell>();
  while (!scanner.isDone && !scanner.sees('{')) {
    cells.set(cells.size, hasCommas ? scanner.phrase() : scanner.word());
    scanner.takes(',');
  }
  if (cells.size === width) return cells;
  throw new InputError(
    `the row has ${count(cells.size, 'value')}, but there are ${count(width, 'attribute')}; ` +
      'values are separated by commas, and numbers are written like 1234.5',
  );
}

function readRow(line: string, width: number): Row | undefined {
  const scanner = new Scanner(line);
  if (scanner.isDone) return undefined;
  const isSparse = scanner.takes('{');
  const hasCommas = width === 1 || line.replace(/'[^']*'|"[^"]*"|%.*/g, '').includes(',');
  const cells = isSparse ? readSparse(scanner, width) : readDense(scanner, width, hasCommas);
  const weights = scanner.takes('{') ? scanner.list(() => scanner.word()) : [];
  if (weights.length > 1) throw new InputError('a row has at most one weight, such as {2.5}');
  scanner.finish();
  return { cells, isSparse, weight: weights[0], comment: scanner.rest };
}

interface ArffTable {
  readonly header: Header;
  /** What `work` makes of each further line, whose errors then name it. It can be called once. */
  mapLines<Result>(work: (row: Row | undefined, line: number, written: string) => Result): Iterable<Result>;
}

export function openArff({ file, text }: Source): ArffTable | undefined {
  const lines = new Lines(text);
  const atLine = <Result>(work: () => Result): Result => {
    try {
      return work();
    } catch (error) {
      throw locate(error, { file, line: lines.number });
    }
  };
  const header = atLine(() => readHeader(lines, file));
  return (
    header && {
      header,
      *mapLines<Result>(
        work: (row: Row | undefined, line: number, written: string) => Result,
      ): Generator<Result> {
        for (let line = lines.next(); line !== undefined; line = lines.next()) {
          const written = line;
          yield atLine(() => work(readRow(written, header.attributes.length), lines.number, written));
        }
      },
    }
  );
}

export function writeRow({ cells, isSparse, weight }: Row): string {
  const sorted = [...cells].sort(([a], [b]) => a - b);
  const values = sorted.map(([index, { written }]) => (isSparse ? `${index} ${written}` : written)).join(',');
  return (isSparse ? `{${values}}` : values) + (weight ? `,{${weight.written}}` : '');
}
