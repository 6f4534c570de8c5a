import { Floats, Ints } from '../numeric/vector';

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

  constructor() {
    this.clear();
  }

  clear(): void {
    this.partStarts.zeros(1);
    this.rowStarts.zeros(1);
    this.parts.length = this.columns.length = this.coefficients.length = 0;
    this.bounds.length = this.isInequality.length = 0;
  }

  @inline
  get variableCount(): i32 {
    return this.partStarts.length - 1;
  }

  @inline
  get rowCount(): i32 {
    return this.bounds.length;
  }

  @inline
  addPart(index: i32): void {
    this.parts.push(index);
  }

  /** Makes a variable of the parts added since the last one, and returns its number. */
  @inline
  endVariable(): i32 {
    this.partStarts.push(this.parts.length);
    return this.variableCount - 1;
  }

  @inline
  addTerm(variable: i32, coefficient: f32): void {
    this.columns.push(variable);
    this.coefficients.push(coefficient);
  }

  /** Makes a row of the terms added since the last one. */
  endRow(bound: f32, isInequality: bool = false): void {
    this.rowStarts.push(this.columns.length);
    this.bounds.push(bound);
    this.isInequality.push(i32(isInequality));
  }
}
