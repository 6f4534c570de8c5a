// A file of sparse vectors has millions of pairs. Making an object of each line takes longer than training does, so
// a reader may offer runs of lines instead.

/** Examples of weight 1 whose inputs are like `{ 3: 0.5, 7: 1 }`. */
export interface SparseRows {
  /** A row for each output, as assembly/formats/libsvm.ts lays them out. */
  readonly rows: Int32Array;
  readonly outputs: readonly unknown[];
}

export const IN_ROWS = Symbol.for('maxmargin in rows');

export interface SparseSource<Item> {
  /** The same examples, most of them in runs. */
  [IN_ROWS]?(): Iterable<Item | SparseRows> | undefined;
}
