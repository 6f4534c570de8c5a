import { refuse } from '../host';
import { Floats, Ints } from '../numeric/vector';

/** The most entries that the polytopes of one problem may have together. */
export const MAX_ENTRIES = 50_000_000;
/** The reasons of structures are not negative. */
export const TOO_MANY_ENTRIES = -1;

/**
 * One example's outputs as the integer points of {0 ≤ z ≤ 1, A·z = b}, where some rows may be ≤ instead.
 * A variable stands for one unit of each of its parts: of none, if it only ties others together.
 */
export class Polytope {
  /** Variable v has the entries of `parts` from `partStarts[v]` up to `partStarts[v + 1]`. */
  readonly partStarts: Ints = new Ints();
  /** Indices into a dense vector over the example's parts. */
  readonly parts: Ints = new Ints();
  /** A, by rows. */
  readonly rowStarts: Ints = new Ints();
  readonly columns: Ints = new Ints();
  readonly coefficients: Floats = new Floats();
  /** b */
  readonly bounds: Floats = new Floats();
  /** 1 for a row that is ≤. */
  readonly isInequality: Ints = new Ints();
  /** A polytope with more entries is refused. */
  room: i32 = MAX_ENTRIES;

  constructor() {
    this.clear();
  }

  clear(): void {
    this.partStarts.zeros(1);
    this.rowStarts.zeros(1);
    this.parts.length = this.columns.length = this.coefficients.length = 0;
    this.bounds.length = this.isInequality.length = 0;
  }

  get variableCount(): i32 {
    return this.partStarts.length - 1;
  }

  get rowCount(): i32 {
    return this.bounds.length;
  }

  /** The parts of its variables, and the terms of its rows. */
  get entryCount(): i32 {
    return this.parts.length + this.columns.length;
  }

  addPart(index: i32): void {
    this.parts.push(index);
  }

  /** Makes a variable of the parts added since the last one, and returns its number. */
  endVariable(): i32 {
    this.checkRoom();
    this.partStarts.push(this.parts.length);
    return this.variableCount - 1;
  }

  addTerm(variable: i32, coefficient: f32): void {
    this.columns.push(variable);
    this.coefficients.push(coefficient);
  }

  /** Makes a row of the terms added since the last one. */
  endRow(bound: f32, isInequality: bool = false): void {
    this.checkRoom();
    this.rowStarts.push(this.columns.length);
    this.bounds.push(bound);
    this.isInequality.push(i32(isInequality));
  }

  @inline
  private checkRoom(): void {
    if (this.entryCount > this.room) refuse(TOO_MANY_ENTRIES, -1, MAX_ENTRIES);
  }
}
