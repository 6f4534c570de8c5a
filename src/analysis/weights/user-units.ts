// Weights are trained on z = (x − centre) / scale. For the user's x they are w / scale, and −w · centre / scale goes
// to the attribute that is there whenever x is: the constant or, for an optional number, its flag.

import type { Column, DenseField, Scales } from '../../structures/feature-table';
import { flagName } from '../../structures/shared/features/scales';

export const CONSTANT_ROW = 0;

/** A stored row, and what it is multiplied by. */
export type Share = readonly [row: number, factor: number];

interface Unit {
  readonly centre: number;
  readonly scale: number;
  readonly offsetRow: number;
}

/** The shortest decimal that the core would turn into this f32. */
function unscaled(z: number, { centre, scale }: Unit): number {
  const value = centre + z * scale;
  for (let digits = 1; digits < 17; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround((rounded - centre) * (1 / scale)) === z) return rounded;
  }
  return value;
}

/** Shows one table's weights and values in the units in which the user gives numbers. */
export class UserUnits {
  readonly #units = new Map<number, Unit>();
  readonly #shares = new Map<number, Share[]>();

  constructor(
    rowOf: (key: Column['key']) => number,
    dense: readonly DenseField[],
    { columns = [] }: Scales = {},
  ) {
    for (const column of columns) {
      const { key, centre = 0, scale, optional, flagged } = column;
      const row = rowOf(key);
      const offsetRow = optional && flagged ? rowOf(flagName(column, dense)) : CONSTANT_ROW;
      this.#units.set(row, { centre, scale, offsetRow });
      this.#shares.set(row, [[row, 1 / scale]]);
      if (centre === 0) continue;
      const shares = this.#shares.get(offsetRow) ?? [[offsetRow, 1]];
      shares.push([row, -centre / scale]);
      this.#shares.set(offsetRow, shares);
    }
  }

  /** The stored rows that add up to the one that the user sees, unless that is the stored one itself. */
  sharesOf(row: number): readonly Share[] | undefined {
    return this.#shares.get(row);
  }

  /** Turns a site's values, by row, into the user's. A missing number shows as the centre that it counts for. */
  restore(values: Map<number, number>): void {
    for (const [row, unit] of this.#units) {
      const isCentred = unit.centre !== 0 && (unit.offsetRow === CONSTANT_ROW || values.has(unit.offsetRow));
      if (isCentred || values.has(row)) values.set(row, unscaled(values.get(row) ?? 0, unit));
    }
    if (this.#shares.has(CONSTANT_ROW)) values.set(CONSTANT_ROW, 1);
  }
}
