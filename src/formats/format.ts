import type { OptionSpecs } from '../base/option-specs';
import type { SparseRows } from '../base/sparse-rows';
import type { Example } from '../structures/types';
import type { Tokenizer } from '../text/tokenize';

/** What every reader takes. */
export interface ReadOptions {
  /** The name that error messages give the text. */
  readonly file?: string;
}

/** How to read a file for training with `partial: true`. */
export interface PartialOptions extends ReadOptions {
  /** Reads outputs that are known only in part: `?` as `null` and `A|B` as a list. */
  readonly partial: true;
}

/** What an offset counts: UTF-16 units as JavaScript does, code points as Python does, or characters as they show. */
export type OffsetUnit = 'utf-16' | 'code-points' | 'graphemes';

/** What a model remembers of its training files, so that later files are read in the same way. */
export interface DataLayout {
  readonly format: string;
  readonly labelColumn?: string;
  /** For a column or penn file, that only so many input columns count and any further ones are passed over. */
  readonly usedColumns?: number;
  /** For trees from CoNLL-U, the columns of a token. */
  readonly inputColumns?: readonly string[];
}

/** The options of all formats. Each takes those that its `options` name. */
export interface FormatOptions extends ReadOptions {
  readonly partial?: boolean;
  readonly labelColumn?: string;
  readonly labelColumns?: readonly string[];
  readonly labelCount?: number;
  readonly inputColumns?: readonly string[];
  /** The kind that the data is read for, if that is known. */
  readonly structure?: string;
  readonly textColumns?: readonly string[];
  readonly decimal?: 'point' | 'comma';
  readonly wordsOnly?: boolean;
  readonly offsets?: OffsetUnit;
  readonly skipFaults?: boolean;
  readonly isTraining?: boolean;
  /** Whether a file need have no labels. */
  readonly isClustering?: boolean;
  /** That of the model, to whose tokens spans are widened. */
  readonly tokenizer?: Tokenizer;
  /** For brat, the text to annotate. */
  readonly document?: string;
  /** That of the training files, if they were of this format. */
  readonly layout?: DataLayout;
}

export interface Source {
  readonly file?: string;
  readonly text: string;
  /** For brat, the text that these annotations are about. */
  readonly document?: string;
}

/** An example and where it stands in its file. */
export interface Entry<E extends Example = Example> {
  readonly example: E;
  /** The line of the token or node at `position`, or the example's first line. */
  lineOf(position?: number): number;
}

/** The examples of files that are read together and whole. */
export interface Collection {
  readonly entries: readonly (Entry & { readonly file?: string })[];
  /** The kind that they are for. */
  readonly structure: string;
  readonly layout?: DataLayout;
  readonly lexicons?: Readonly<Record<string, readonly string[]>>;
  /** What was mended or left out. */
  readonly warnings: readonly string[];
}

/** The probability of each label at one node. */
export type Probabilities = Readonly<Record<string, number>>;

/** What a format needs of a model in order to answer a file. The optional methods are there if asked for. */
export interface Predictor {
  readonly labels: readonly string[];
  /** For a model of tokens, the number of input columns that each has. */
  readonly columns?: number;
  /** Whether the spans that it predicts have a confidence. */
  readonly hasConfidence?: boolean;
  predict(input: unknown, constraints?: unknown): unknown;
  nBest?(
    input: unknown,
    constraints?: unknown,
  ): readonly { readonly output: unknown; readonly score: number }[];
  marginals?(input: unknown, constraints?: unknown): Probabilities | readonly Probabilities[];
}

/** One input of a file. It is told apart from its answer so that workers can be asked ahead. */
export interface Question {
  readonly input: unknown;
  readonly constraints?: unknown;
  /** The text that stands for it in the output. This calls each method of the model at most once, on that input. */
  answer(model: Predictor): string;
}

/** A piece of the output: text that passes through, or a question. */
export type Reply = string | Question;

export type Emit = (reply: Reply) => void;

/** Is given the lines of a file one by one, so that it serves a whole text and a stream alike. */
export interface LineParser {
  add(line: string, number: number): void;
  end?(): void;
}

/** What it takes to list a format and to choose it for a file. */
export interface FormatHead {
  readonly name: string;
  /** In lower case, with the dot. */
  readonly extensions: readonly string[];
  readonly defaultStructure: string;
  /** The kinds of structure whose data it can hold; absent if it holds any. */
  readonly structures?: readonly string[];
  readonly options?: OptionSpecs;
  /** Whether a file whose name says nothing is of this format, going by its text or the start of that. */
  recognizes?(text: string): boolean;
}

export interface Format extends FormatHead {
  /**
   * Reads all the files at once, in place of `read`, since what one means depends on the others. Without a `structure`
   * among the options it finds one. It gives nothing if these files are for `read` after all.
   */
  collect?(sources: readonly Source[], options: FormatOptions): Collection | undefined;
  /** The JSON record in which `answer` takes a bare text. */
  recordOf?(text: string, options: FormatOptions): unknown;
  /** Whether these training files hold sets of labels, which makes `multilabel` their default structure. */
  isMultilabel?(sources: readonly Source[], options: FormatOptions): boolean;
  /** The layout of a model's training files. That in `options`, if any, belongs to the model it starts from. */
  learnLayout?(sources: readonly Source[], options: FormatOptions): DataLayout;
  /** The labelled examples of a file, parsed as they are pulled. */
  read(text: string, options: FormatOptions): Iterable<Entry>;
  /** The same for a classifier, in runs where it can. */
  readRows?(text: string, options: FormatOptions): Iterable<Example | SparseRows>;
  /**
   * Writes the same file with the model's predictions. The parser emits each piece as soon as it has the lines for
   * it, and keeps nothing of them. `model` says which labels, columns and methods there are; questions do the asking.
   */
  answer(model: Predictor, options: FormatOptions, emit: Emit): LineParser;
}
