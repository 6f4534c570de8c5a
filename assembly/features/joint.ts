import { Quad, Row } from '../numeric/simd';
import { Floats, Ints } from '../numeric/vector';
import { Prior } from '../train/priors/prior';
import { LinearFeatures } from './linear';
import { Parts } from './store/parts';
import { Store } from './store/store';
import { CONSTANT_ROW } from './weights/table';

/** The first quad of an example's parts is its site's own row. */
const FIRST_PART = 4;

/**
 * Features of an input and an output together, which are met only as training goes. Each is a row of one weight in
 * table 0. An example is one site, and gains a part for each row that its differences use, whose score is that
 * weight. So a vector over an example's parts stays short however large the vocabulary grows.
 */
export class JointFeatures extends LinearFeatures {
  /** For each example, the row of each part. */
  private readonly partRows: Ints[] = [];
  /** By row: its part in the example at hand, or 0. */
  private readonly partOfRow: Ints = new Ints();
  private readonly aimedRows: Ints = new Ints();
  private readonly aimedAmounts: Floats = new Floats();

  constructor(store: Store, prior: Prior) {
    super(store, prior);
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

  scoreSite(site: i32, scores: usize): void {
    super.scoreSite(site, scores);
    for (let part = FIRST_PART; part < this.partRows[site].length; part++) this.scorePart(site, part, scores);
  }

  scorePart(site: i32, state: i32, scores: usize): bool {
    Row.set(scores, state, this.shown[this.store.tables[0].handles[this.partRows[site][state]]]);
    return false;
  }

  aim(change: Parts): void {
    for (let i = 0; i < change.count; i++) {
      const part = Parts.at(change.data, i);
      this.include(part.site, part.state, part.amount);
    }
    this.aimAtIncluded();
  }

  aimDense(example: i32, change: usize): void {
    for (let part = FIRST_PART; part < this.partRows[example].length; part++)
      this.include(example, part, Row.get(change, part));
    this.aimAtIncluded();
  }

  /** Slots never move here, but more will come: a solver's flat vectors must be those of `Weights.newVector`. */
  flatten(_copies: i32 = 0, _bytes: i64 = 0): i32 {
    return this.weights.length;
  }

  private include(example: i32, part: i32, amount: f32): void {
    if (amount == 0) return;
    this.aimedRows.push(this.partRows[example][part]);
    this.aimedAmounts.push(amount);
  }

  private aimAtIncluded(): void {
    const count = this.aimedRows.length;
    this.columnSum.begin();
    this.columnSum.add(this.store.tables[0], this.aimedRows.data, this.aimedAmounts.data, count, 0, 1);
    this.columnSum.end();
    this.aimedRows.length = this.aimedAmounts.length = 0;
  }
}
