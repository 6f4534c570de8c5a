// The best matching of a full table of scores.

import { LimitError } from '../../../bindings/errors';
import { withCore } from '../../../bindings/idle-core';
import { isWithin } from '../../base/checks';
import { MAX_SCORE, type Table } from '../shared/table';
import { type Goal, type PairConstraints, PairSet } from './pair-set';
import type { Pair } from './pairs';

const MAX_CELLS = 100_000_000;
/** Rows go to the core in batches of about so many cells, which stay in the processor's cache. */
const BATCH_CELLS = 1 << 15;

/** The cells of a table as pairs, row by row. */
export class Cells extends PairSet {
  readonly leftCount: number;
  readonly rightCount: number;
  readonly count: number;

  constructor(readonly table: Table) {
    super();
    this.leftCount = table.rows;
    this.rightCount = table.columns ?? 0;
    this.count = this.leftCount * this.rightCount;
    if (this.count > MAX_CELLS)
      throw new LimitError(
        `a table may have 100,000,000 cells, not ${this.count.toLocaleString('en-US')}; give the likely ones as { pairs }`,
      );
  }

  idsOf(cell: number): [left: number, right: number] {
    return [Math.floor(cell / this.rightCount), cell % this.rightCount];
  }

  find([row, column]: Pair): number {
    const isCell = isWithin(row, 0, this.leftCount - 1) && isWithin(column, 0, this.rightCount - 1);
    return isCell ? row * this.rightCount + column : -1;
  }

  /** Checks as many rows as fit in `target`, from the `first` on, and copies them there. */
  readRows(first: number, target: Float64Array): Float64Array {
    const width = this.rightCount;
    for (let row = first, at = 0; row < this.leftCount && at + width <= target.length; row++, at += width)
      this.table.readRow(row, target.subarray(at, at + width));
    return target;
  }
}

/** A list of the one best matching, as its cells in order, or `undefined` if there is none. */
export function assign(
  cells: Cells,
  { pinned, forbidden }: PairConstraints,
  { sign, matchAll }: Goal,
): [number[]] | undefined {
  const { leftCount: rows, rightCount: columns, table } = cells;
  const isTall = rows > columns;
  const pinnedColumns = new Map(pinned.map((cell) => cells.idsOf(cell)));
  const pending = [...forbidden].sort((a, b) => b - a);
  const height = Math.min(rows, Math.max(8, Math.floor(BATCH_CELLS / columns)));
  const buffer = new Float64Array(height * columns);

  const forbidding = -sign * Infinity;

  function readBatch(first: number, batchRows: number): Uint8Array {
    const batch = buffer.subarray(0, batchRows * columns);
    // The core checks the numbers, but cannot see those that a constraint replaces.
    if (pinned.length > 0 || pending[pending.length - 1] < (first + batchRows) * columns)
      cells.readRows(first, batch);
    for (let row = 0; row < batchRows; row++)
      table.copyRow(first + row, batch.subarray(row * columns, (row + 1) * columns));
    for (let row = 0; pinned.length > 0 && row < batchRows; row++) {
      const scores = batch.subarray(row * columns, (row + 1) * columns);
      const own = pinnedColumns.get(first + row);
      // A pinned cell is all that its row and its column have left.
      if (own !== undefined) scores.fill(forbidding)[own] = 0;
      else for (const column of pinnedColumns.values()) scores[column] = forbidding;
    }
    while (pending[pending.length - 1] < (first + batchRows) * columns)
      batch[(pending.pop() as number) - first * columns] = forbidding;
    return new Uint8Array(batch.buffer, 0, batch.byteLength);
  }

  // To leave an item unmatched is the same as to give it a cell that scores 0, so no cell need cost more.
  const ceiling = matchAll ? Infinity : 0;
  const partners = withCore(2 * cells.count, (core) => {
    core.call.openAssignment(Math.min(rows, columns), Math.max(rows, columns));
    for (let first = 0; first < rows; first += height) {
      const batchRows = Math.min(height, rows - first);
      const calls = core.sendBytes(readBatch(first, batchRows));
      // If the core refuses a number, reading the rows again names it.
      if (!calls.addAssignmentCosts(first, batchRows, isTall, -sign, -MAX_SCORE, ceiling))
        cells.readRows(first, buffer);
    }
    return core.call.solveAssignment() ? Array.from(core.ints()) : undefined;
  });
  const matched = partners?.map((partner, own) =>
    isTall ? partner * columns + own : own * columns + partner,
  );
  if (matched === undefined) return undefined;
  const isForbidden = new Set(forbidden);
  const isTaken = new Set(pinnedColumns.values());
  const isChosen = (cell: number): boolean => {
    const [row, column] = cells.idsOf(cell);
    if (pinnedColumns.has(row) || isTaken.has(column) || isForbidden.has(cell)) return false;
    return matchAll || sign * table.at(row, column) > 0;
  };
  return [[...new Set(pinned), ...matched.filter(isChosen)].sort((a, b) => a - b)];
}
