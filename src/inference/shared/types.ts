/** An output with its score. */
export interface Scored<Output> {
  /** The output, in the form in which the best one is returned. */
  output: Output;
  /** The sum of the scores of its parts. Higher is better. */
  score: number;
}

/** Rows of `columns` numbers each, end to end. */
export interface Matrix<Data extends ArrayLike<number> = ArrayLike<number>> {
  /** The first row, then the second, and so on. */
  readonly data: Data;
  /** The length of a row. */
  readonly columns: number;
}

/** A table of scores with a column for each label. `-Infinity` forbids. */
export type ScoreTable = readonly ArrayLike<number>[] | Matrix;

/** With `labels`, a label is one of those strings. Without, it is the index of its column. */
export interface InferenceOptions<Label extends string | number = number> {
  /** The score of each step, with a row for each previous label. The default is 0 for all. */
  readonly transitions?: ScoreTable;
  /** The name of each column. */
  readonly labels?: readonly Label[];
  /** Forbids ill-formed chunks. It needs `labels`. The default is `'none'`. */
  readonly scheme?: 'bio' | 'bioes' | 'none';
  /** For each position: a label, several labels, or `null` for any. */
  readonly allowed?: readonly (Given<Label> | readonly Given<Label>[] | null)[];
  /** Pairs of labels, `[previous, next]`, that may not follow each other. */
  readonly forbidden?: readonly (readonly Given<Label>[])[];
}

/** A label as it is passed in, which need not have a literal type. */
export type Given<Label> = Label extends string ? string : number;

/** A distribution over outputs, summed up. */
export interface Marginals<Table> {
  /** The probability of each label at each position, laid out as the scores were. */
  marginals: Table;
  /** The log of the sum of exp(score) over the outputs that are allowed. */
  logZ: number;
}

/** Probabilities in the layout of the scores: rows for rows, and a matrix for a matrix. */
export type LaidOutLike<Scores extends ScoreTable> = Scores extends Matrix
  ? Matrix<Float32Array>
  : number[][];
