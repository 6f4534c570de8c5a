// The numbers of one table that the core holds until their scales are chosen; see assembly/train/fitting/survey.ts.

import type { Core } from '../../../../bindings/core';
import { PacketReader } from '../../../../bindings/packet';
import type { Column } from '../../../structures/feature-table';

/** A column that is no indicator: it has a value other than 0 and 1, or is a component that is sometimes missing. */
export interface Summary {
  readonly row: number;
  readonly key: Column['key'];
  /** Of the values that are there. */
  readonly count: number;
  readonly least: number;
  readonly most: number;
  readonly sumOfSquares: number;
  readonly nonZero: number;
}

export class HeldNumbers {
  readonly isEmpty: boolean;
  readonly siteCount: number = 0;
  readonly columns: Summary[] = [];

  constructor(
    private readonly core: Core,
    table: number,
    denseWidth: number,
  ) {
    this.isEmpty = !core.call.summariseNumbers(table);
    if (this.isEmpty) return;
    const figures = core.doubles();
    this.siteCount = figures[0];
    for (let at = 1; at < figures.length; at += 6) {
      const [row, count, least, most, sumOfSquares, nonZero] = figures.subarray(at, at + 6);
      if (row > denseWidth) core.call.readRowName(table, row);
      const key = row > denseWidth ? new PacketReader(core.bytes()).text() : row - 1;
      if (count > 0) this.columns.push({ row, key, count, least, most, sumOfSquares, nonZero });
    }
  }

  /** For each row, up to `size` of its values in ascending order. */
  sample(rows: readonly number[], size: number): Float64Array[] {
    if (rows.length === 0 || this.isEmpty) return rows.map(() => new Float64Array(0));
    this.core.packet.ints(rows);
    this.core.send().sampleNumbers(rows.length, size);
    const values = this.core.doubles();
    let end = 0;
    return rows.map(() => {
      const start = end + 1;
      end = start + values[end];
      return values.subarray(start, end).sort();
    });
  }
}
