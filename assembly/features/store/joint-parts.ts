import { Quad } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { CONSTANT_ROW } from '../weights/table';
import { Parts } from './parts';
import { Store } from './store';

/** The first quad of an example's parts is its site's own row. */
export const FIRST_PART = 4;

/**
 * The parts for features of an input and an output together, which are met only as training goes. Each feature is a row
 * of one weight in table 0. An example is one site, and gains a part for each row that its differences use, whose score
 * is that weight. So a vector over an example's parts stays short however large the vocabulary grows.
 */
export class JointParts {
  /** For each example, the row of each part. */
  readonly partRows: Ints[] = [];
  /** By row: its part in the example at hand, or 0. */
  private readonly partOfRow: Ints = new Ints();

  constructor(private readonly store: Store) {
    for (let example = 0; example < store.exampleCount; example++) {
      this.partRows.push(new Ints());
      this.partRows[example].zeros(FIRST_PART);
    }
  }

  /** Lists an amount of each of `rows`, which are distinct, as parts of the example. It gains those that it lacks. */
  list(example: i32, rows: Ints, amounts: Floats, parts: Parts): void {
    const table = this.store.tables[0];
    const partRows = this.partRows[example];
    const partOfRow = this.partOfRow;
    partOfRow.padTo(table.rowCount);
    for (let part = 0; part < partRows.length; part++) partOfRow[partRows[part]] = part;
    for (let i = 0; i < rows.length; i++) {
      let part = partOfRow[rows[i]];
      if (part == 0) {
        part = partRows.length;
        partRows.push(rows[i]);
        table.reserve(rows[i], 0);
      }
      parts.add(example, part, amounts[i]);
    }
    // The padding is never filled, so that a new part always shows in the count.
    while (partRows.length != Quad.pad(partRows.length)) partRows.push(CONSTANT_ROW);
    for (let part = 0; part < partRows.length; part++) partOfRow[partRows[part]] = 0;
    this.store.growParts(example, partRows.length);
  }
}
