import { InputError } from '../../../bindings/errors';
import { count, describe, isList, isRecord } from '../../base/values';
import { type FeatureReader, findBadValue, mustBeFeature } from '../shared/features/reader';
import type { Matrix } from '../types';

export interface CheckedMatrix extends Matrix {
  readonly rows: number;
}

/** `name` is what the user calls the matrix, and `noun` what one of its rows stands for. */
export function checkMatrix(
  matrix: unknown,
  name: string,
  noun: string,
  reader?: FeatureReader,
): CheckedMatrix {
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
  const isScaled = reader?.isScaled ?? false;
  const bad = findBadValue(data, isScaled);
  if (bad >= 0) {
    throw new InputError(
      `column ${bad % columns} of ${noun} ${Math.floor(bad / columns)} in ${name} ${mustBeFeature(data[bad], isScaled)}`,
    );
  }
  return { data, columns, rows: data.length / columns };
}
