import { isRecord } from '../../../base/values';
import type { DenseField } from '../../feature-table';

const MAX_DENSE_WIDTH = 1 << 24;

export const denseWidth = (dense: readonly DenseField[]): number =>
  dense.reduce((sum, { width }) => sum + width, 0);

/** The vector of a component that is counted among all of them, and its place there. */
export function componentOf(dense: readonly DenseField[], index: number): [DenseField, number] {
  let [field, component] = [0, index];
  while (component >= dense[field].width) component -= dense[field++].width;
  return [dense[field], component];
}

const isDenseField = (field: unknown): boolean =>
  isRecord(field) &&
  typeof field.name === 'string' &&
  Number.isInteger(field.width) &&
  (field.width as number) > 0;

/** For what a model file says. */
export const areDenseFields = (dense: unknown): dense is DenseField[] =>
  Array.isArray(dense) && dense.every(isDenseField) && denseWidth(dense) <= MAX_DENSE_WIDTH;
