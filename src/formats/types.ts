import type { Example } from '../structures/types';

export interface ReadOptions {
  /** The name that error messages give the text. */
  readonly file?: string;
}

/** An example and where it stands in its file. */
export interface Entry<E extends Example = Example> {
  readonly example: E;
  /** The line of the token or node at `position`, or the example's first line. */
  lineOf(position?: number): number;
}

/** What a format needs of a model in order to answer a file. */
export interface Predictor {
  /** For a model of tokens, the number of input columns that each has. */
  readonly columns?: number;
  predict(input: unknown): unknown;
}

export interface Format {
  readonly name: string;
  /** In lower case, with the dot. */
  readonly extensions: readonly string[];
  readonly defaultStructure: string;
  /** The kinds of structure whose data it can hold; absent if it holds any. */
  readonly structures?: readonly string[];
  /** The labelled examples of a file, parsed as they are pulled. */
  read(text: string, options: ReadOptions): Iterable<Entry>;
  /** The same file with the model's predictions, piece by piece. */
  answer(text: string, model: Predictor, options: ReadOptions): Iterable<string>;
}
