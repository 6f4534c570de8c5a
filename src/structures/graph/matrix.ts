import { InputError } from '../../../bindings/errors';
import type { Matrix } from '../types';
import { count, describe, isList, isRecord, MAX_VALUE, mustBeFinite } from '../values';

export interface CheckedMatrix extends Matrix {
  readonly rows: number;
}

/** `name` is what the user calls the matrix, and `noun` what one of its rows stands for. */
export function checkMatrix(matrix: unknown, name: string, noun: string): CheckedMatrix {
  if (!isRecord(matrix)) {
    throw new InputError(`${name} must be a matrix { data, columns }, not ${describe(matrix)}`);
  }
  const { columns } = matrix;
  if (!isList(matrix.data)) {
    throw new InputError(`${name}.data must be an array of numbers, not ${describe(matrix.data)}`);
  }
  if (typeof columns !== 'number' || !Number.isInteger(columns) || columns < 1) {
    throw new InputError(`${name}.columns must be a whole number from 1, not ${describe(columns)}`);
  }
  const data = matrix.data as ArrayLike<number>;
  if (data.length % columns !== 0) {
    throw new InputError(
      `${name}.data has ${count(data.length, 'number')}, which do not fill rows of ${count(columns, 'column')}`,
    );
  }
  for (let i = 0; i < data.length; i++) {
    const value = data[i];
    if (typeof value === 'number' && Math.abs(value) <= MAX_VALUE) continue;
    throw new InputError(
      `column ${i % columns} of ${noun} ${Math.floor(i / columns)} in ${name} ${mustBeFinite(value)}`,
    );
  }
  return { data, columns, rows: data.length / columns };
}
