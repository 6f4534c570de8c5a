import { InputError, type Place } from '../../bindings/errors';
import { count, describe, isList } from '../base/values';
import type { Matrix } from '../structures/types';

/** Sums of scores must stay within f32. */
export const MAX_SCORE = 1e30;

/** A user's table of scores, in either layout, read in place. */
export class Table {
  readonly rows: number;
  /** `undefined` for an empty array. */
  readonly columns: number | undefined;
  readonly #source: ArrayLike<unknown>;
  readonly #isNested: boolean;

  constructor(
    table: unknown,
    private readonly name: 'scores' | 'transitions',
  ) {
    this.#isNested = Array.isArray(table);
    if (Array.isArray(table)) {
      this.#source = table;
      this.rows = table.length;
      this.columns = table.length > 0 ? this.#nestedRow(0).length : undefined;
      return;
    }
    const { data, columns } = Object(table) as { data?: unknown; columns?: unknown };
    if (!isList(data) || columns === undefined)
      throw new InputError(`${name} must be an array of rows or { data, columns }, not ${describe(table)}`);
    if (typeof columns !== 'number' || !Number.isInteger(columns) || columns < 1)
      throw new InputError(`the columns of ${name} must be a whole number from 1, not ${describe(columns)}`);
    if (data.length % columns !== 0)
      throw new InputError(`the ${count(data.length, 'number')} of ${name} do not fill rows of ${columns}`);
    this.#source = data;
    this.rows = data.length / columns;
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
    for (let column = 0; column < target.length; column++) {
      const score = source[start + column];
      if (typeof score !== 'number' || !(score <= MAX_SCORE)) throw this.#badScore(row, column, score);
      target[column] = score;
    }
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
      `${this.name}[${row}][${column}] must be a number from -Infinity to 1e30, not ${describe(score)}${hint}`,
      this.#place(row),
    );
  }

  #place(row: number): Place {
    return this.name === 'scores' ? { position: row } : {};
  }
}

/** Rows of probabilities in the layout of a user's `scores`. `at` reads one as the core has it. */
export function laidOutLike(
  scores: unknown,
  rows: number,
  columns: number,
  at: (row: number, column: number) => number,
): number[][] | Matrix<Float32Array> {
  const isNested = Array.isArray(scores);
  const data = new (isNested ? Float64Array : Float32Array)(rows * columns);
  for (let row = 0; row < rows; row++)
    for (let column = 0; column < columns; column++)
      data[row * columns + column] = Math.min(1, at(row, column));
  if (!isNested) return { data: data as Float32Array, columns };
  return Array.from({ length: rows }, (_, row) =>
    Array.from(data.subarray(row * columns, (row + 1) * columns)),
  );
}
