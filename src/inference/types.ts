import type { Matrix } from '../structures/types';

export type { Matrix };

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
