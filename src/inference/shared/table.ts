import { InputError, type Place } from '../../../bindings/errors';
import { isWithin, mustBe } from '../../base/checks';
import { count, describe, describeSome, isList } from '../../base/values';
import { Spellings } from '../../text/spellings';
import { checkLabel, type IdOf } from './choices';
import type { LaidOutLike, Matrix, ScoreTable } from './types';

/** Sums of scores must stay within f32. */
export const MAX_SCORE = 1e30;
export const A_SCORE = 'a number from -Infinity to 1e30';

export const A_COST = 'a number from -1e30 to Infinity';

export const isScore = (score: unknown): score is number => typeof score === 'number' && score <= MAX_SCORE;

export interface CheckedMatrix extends Matrix {
  readonly rows: number;
}

/** Checks all of a matrix but its numbers. `what` says what else `name` may be. */
export function checkMatrixShape(matrix: unknown, name: string, what = 'a matrix'): CheckedMatrix {
  const { data, columns } = Object(matrix) as { data?: unknown; columns?: unknown };
  if (data === undefined || columns === undefined) throw mustBe(name, `${what} { data, columns }`, matrix);
  if (!isList(data)) throw mustBe(`${name}.data`, 'an array of numbers', data);
  if (!isWithin(columns, 1, Infinity)) throw mustBe(`${name}.columns`, 'a whole number from 1', columns);
  if (data.length % columns === 0)
    return { data: data as ArrayLike<number>, columns, rows: data.length / columns };
  throw new InputError(
    `${name}.data has ${count(data.length, 'number')}, which do not fill rows of ${count(columns, 'column')}`,
  );
}

function copyNumbers(source: ArrayLike<unknown>, start: number, target: Float64Array): void {
  for (let i = 0, { length } = target; i < length; i++) {
    const value = source[start + i];
    target[i] = typeof value === 'number' ? value : Number.NaN;
  }
}

/** A user's table of scores, in either layout, read in place. */
export class Table {
  readonly rows: number;
  /** `undefined` for an empty array. */
  readonly columns: number | undefined;
  readonly #source: ArrayLike<unknown>;
  readonly #isNested: boolean;

  /** With the `sign` −1 it holds costs, which `readRow` negates. */
  constructor(
    table: unknown,
    private readonly name: 'scores' | 'transitions',
    private readonly sign = 1,
  ) {
    this.#isNested = Array.isArray(table);
    if (Array.isArray(table)) {
      this.#source = table;
      this.rows = table.length;
      this.columns = table.length > 0 ? this.#nestedRow(0).length : undefined;
      return;
    }
    const { data, columns, rows } = checkMatrixShape(table, name, 'an array of rows or');
    this.#source = data;
    this.rows = rows;
    this.columns = columns;
  }

  /** Checks a row and copies it to `target`, which has an item for each column. */
  readRow(row: number, target: Float64Array): void {
    const source = this.#isNested ? this.#nestedRow(row) : this.#source;
    const start = this.#isNested ? 0 : row * target.length;
    if (this.#isNested && source.length !== target.length) {
      throw new InputError(
        `${this.name}[${row}] has ${count(source.length, 'number')}, but the first row has ${target.length}`,
        this.#place(row),
      );
    }
    const { sign } = this;
    for (let column = 0; column < target.length; column++) {
      const score = source[start + column];
      if (typeof score !== 'number' || !(sign * score <= MAX_SCORE)) throw this.#badScore(row, column, score);
      target[column] = sign * score;
    }
  }

  /** Copies a row as it was given, with NaN for whatever `readRow` would not take for a number of it. */
  copyRow(row: number, target: Float64Array): void {
    const { length } = target;
    const source = this.#isNested ? this.#nestedRow(row) : this.#source;
    const start = this.#isNested ? 0 : row * length;
    if (this.#isNested && source.length !== length) target.fill(Number.NaN);
    else if (ArrayBuffer.isView(source) && typeof source[start] === 'number')
      target.set((source as unknown as Float64Array).subarray(start, start + length));
    else copyNumbers(source, start, target);
  }

  /** One score of a row that has been checked. */
  at(row: number, column: number): number {
    if (this.#isNested) return (this.#source[row] as ArrayLike<number>)[column];
    return this.#source[row * (this.columns as number) + column] as number;
  }

  #nestedRow(row: number): ArrayLike<unknown> {
    const source = this.#source[row];
    if (isList(source)) return source;
    throw new InputError(
      `${this.name}[${row}] must be a row of numbers, not ${describe(source)}; give flat data as { data, columns }`,
      this.#place(row),
    );
  }

  #badScore(row: number, column: number, score: unknown): InputError {
    const hint = isList(score) ? '; pass one sequence of a batch at a time' : '';
    return new InputError(
      `${this.name}[${row}][${column}] must be ${this.sign > 0 ? A_SCORE : A_COST}, not ${describe(score)}${hint}`,
      this.#place(row),
    );
  }

  #place(row: number): Place {
    return this.name === 'scores' ? { position: row } : {};
  }
}

/** Rows of probabilities in the layout of a user's `scores`. `at` reads one as the core has it. */
export function laidOutLike<Scores extends ScoreTable>(
  scores: Scores,
  rows: number,
  columns: number,
  at: (row: number, column: number) => number,
): LaidOutLike<Scores> {
  const write = <Target extends number[] | Float32Array>(target: Target, row: number, start = 0): Target => {
    for (let column = 0; column < columns; column++) target[start + column] = Math.min(1, at(row, column));
    return target;
  };
  if (Array.isArray(scores))
    return Array.from({ length: rows }, (_, row) =>
      write(new Array<number>(columns), row),
    ) as LaidOutLike<Scores>;
  const data = new Float32Array(rows * columns);
  for (let row = 0; row < rows; row++) write(data, row, row * columns);
  return { data, columns } as LaidOutLike<Scores>;
}

/** Reads a label as its column. Without `labels` it is the column's index. */
export function columnIds(labels: readonly string[] | undefined, width: number): IdOf {
  if (width === 0) throw new InputError('scores must have a column for each label, and they have none');
  if (labels !== undefined && labels.length !== width)
    throw new InputError(`scores have ${count(width, 'column')} but labels has ${labels.length}`);
  const spellings = labels && new Spellings(labels);
  return (label, position) => {
    const id = spellings ? spellings.find(checkLabel(label, position)) : label;
    if (isWithin(id, 0, width - 1)) return id;
    const reason = labels
      ? `the label ${describe(label)} is not one of ${describeSome(labels)}`
      : `without labels, a label is the index of a column, from 0 to ${width - 1}, not ${describe(label)}`;
    throw new InputError(reason, { position });
  };
}
