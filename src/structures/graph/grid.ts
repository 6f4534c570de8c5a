import { LimitError, optionError } from '../../../bindings/errors';
import { checkKeys } from '../../base/checks';
import { describe } from '../../base/values';

const MAX_CELLS = 1 << 26;

/** The options of `grid`. */
export interface GridOptions {
  /** 4, the default, joins cells that share a side; 8 also joins those that share a corner. */
  readonly neighbours?: 4 | 8;
}

/**
 * The edges of an image whose cell (x, y) is node `y · width + x`, as two ends for each. They run from every cell in
 * turn to the right, then from every cell down, and with 8 neighbours then down-right and then down-left.
 */
export function grid(width: number, height: number, options: GridOptions = {}): Uint32Array<ArrayBuffer> {
  for (const [name, size] of Object.entries({ width, height })) {
    if (!Number.isInteger(size) || size < 0)
      throw optionError(`the ${name} of a grid must be a whole number from 0, not ${describe(size)}`);
  }
  const { neighbours = 4 } = checkKeys(options, ['neighbours'], 'the options of a grid');
  if (neighbours !== 4 && neighbours !== 8)
    throw optionError(`neighbours must be 4 or 8, not ${describe(neighbours)}`);
  if (width * height > MAX_CELLS)
    throw new LimitError(`a grid is limited to 2²⁶ cells, and this is ${width} × ${height}`);
  if (width * height === 0) return new Uint32Array(0);
  const steps = [
    [1, 0],
    [0, 1],
    [1, 1],
    [-1, 1],
  ].slice(0, neighbours / 2);
  const edgeCount = steps.reduce((sum, [dx, dy]) => sum + (width - Math.abs(dx)) * (height - dy), 0);
  const ends = new Uint32Array(2 * edgeCount);
  let at = 0;
  for (const [dx, dy] of steps) {
    for (let y = 0; y < height - dy; y++) {
      for (let x = Math.max(0, -dx); x < width - Math.max(0, dx); x++) {
        ends[at++] = y * width + x;
        ends[at++] = (y + dy) * width + x + dx;
      }
    }
  }
  return ends;
}
