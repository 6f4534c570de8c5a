import { InputError, optionError } from '../../bindings/errors';
import type { Dependencies } from '../structures/dependency/types';
import { checkOptions, type OptionSpecs } from '../structures/option-specs';
import type { Example } from '../structures/types';
import { describe } from '../structures/values';
import { ask } from './answers';
import { fitsLabel } from './column-cells';
import { COLUMNS, linesOf, rewrite, sentences, UNSPECIFIED, type Word } from './conllu-sentences';
import {
  answerTrees,
  learnTreeLayout,
  type PartialTreeExample,
  readTrees,
  type TreeExample,
} from './conllu-trees';
import { examplesOf } from './examples';
import { fileOption, labelColumnOption } from './format-options';
import type { Entry, Format, FormatOptions, Predictor, ReadOptions } from './types';

/** How `readConllu` reads examples for `tagger()`. */
export interface ConlluOptions extends ReadOptions {
  /** The column that holds the labels, such as `'xpos'`, `'feats'` or `'deprel'`. The default is `'upos'`. */
  readonly labelColumn?: string;
}

/** How `readConllu` and `fillConllu` read tokens for `dependencyTree()`. */
export interface ConlluTreeOptions extends ReadOptions {
  /** The columns of a token, in order. The default is `['form', 'upos', 'xpos']`. */
  readonly inputColumns?: readonly string[];
}

const FORM = COLUMNS.indexOf('form');

function labelIndex({ labelColumn, inputColumns, layout }: FormatOptions): number {
  if (inputColumns !== undefined)
    throw optionError('inputColumns is for a dependencyTree; a tagger reads FORM');
  const name = labelColumn ?? layout?.labelColumn ?? 'upos';
  const index = COLUMNS.indexOf(name.toLowerCase());
  if (index > FORM) return index;
  throw optionError(
    `labelColumn must be one of ${COLUMNS.slice(FORM + 1).join(', ')}, not ${describe(name)}`,
  );
}

const formsOf = (words: readonly Word[]): string[] => words.map(({ cells }) => cells[FORM]);

function refuseUnlabelled(text: string, column: number, options: ReadOptions): void {
  let line: number | undefined;
  for (const { words } of sentences(text, options)) {
    if (words.some(({ cells }) => cells[column] !== UNSPECIFIED)) return;
    line ??= words[0]?.line;
  }
  if (line === undefined) return;
  const reason = `the column ${COLUMNS[column]} is _ on every line; name one that has labels (--label-column)`;
  throw new InputError(reason, { file: options.file, line });
}

function* read(text: string, options: FormatOptions): Generator<Entry<Example<string[], string[]>>> {
  const column = labelIndex(options);
  refuseUnlabelled(text, column, options);
  for (const { words } of sentences(text, options)) {
    if (words.length === 0) continue;
    const line = words.find(({ cells }) => cells[column].trim() === '')?.line;
    if (line !== undefined) {
      throw new InputError(`the column ${COLUMNS[column]} is empty`, { file: options.file, line });
    }
    const output = words.map(({ cells }) => cells[column]);
    yield { example: { input: formsOf(words), output }, lineOf: linesOf(words) };
  }
}

function* answer(text: string, model: Predictor, options: FormatOptions): Generator<string> {
  const column = labelIndex(options);
  for (const sentence of sentences(text, options)) {
    const { lines, words } = sentence;
    if (words.length === 0) {
      yield lines.map((line) => `${line}\n`).join('');
      continue;
    }
    const origin = { file: options.file, lineOf: linesOf(words) };
    const { ranks, marginals } = ask(model, formsOf(words), origin, { name: 'conllu', fitsLabel });
    for (const { labels, note } of ranks) {
      yield rewrite(sentence, note, (cells, i) => {
        cells[column] = labels[i];
        return marginals?.[i][labels[i]];
      });
    }
  }
}

const TREE = 'dependencyTree';

const treeOptions: OptionSpecs = {
  inputColumns: {
    type: 'labels',
    help: "the conllu columns that a dependencyTree reads (default: the model's, or else form and any upos and xpos)",
  },
};

export const conllu: Format = {
  name: 'conllu',
  extensions: ['.conllu'],
  defaultStructure: 'tagger',
  structures: ['tagger', TREE],
  options: { labelColumn: labelColumnOption, ...treeOptions },
  learnLayout: (sources, options) =>
    options.structure === TREE
      ? learnTreeLayout(sources, options)
      : { format: 'conllu', labelColumn: COLUMNS[labelIndex(options)] },
  read: (text, options) => (options.structure === TREE ? readTrees : read)(text, options),
  answer: (text, model, options) => (options.structure === TREE ? answerTrees : answer)(text, model, options),
};

const readOptions: OptionSpecs = {
  file: fileOption,
  structure: { type: 'choice', choices: ['tagger', TREE], help: '' },
  partial: { type: 'boolean', help: '' },
  ...conllu.options,
};

/**
 * The sentences of a CoNLL-U file, as examples for `tagger()`: the words' forms, and the labels of one column.
 * Comments, multiword tokens and empty nodes are left out. They are parsed as they are pulled, and can be
 * iterated more than once. A line that cannot be read throws an `InputError` with its number.
 */
export function readConllu(
  text: string,
  options?: ConlluOptions & { readonly structure?: 'tagger' },
): Iterable<Example<string[], string[]>>;
/** The same as examples for `dependencyTree()`: each word's columns, and HEAD with any DEPREL. */
export function readConllu(
  text: string,
  options: ConlluTreeOptions & { readonly structure: 'dependencyTree' },
): Iterable<TreeExample>;
/** As without `partial`, but `_` in HEAD or DEPREL is `null`. */
export function readConllu(
  text: string,
  options: ConlluTreeOptions & { readonly structure: 'dependencyTree'; readonly partial: true },
): Iterable<PartialTreeExample>;
export function readConllu(text: string, options: object = {}): Iterable<Example> {
  const checked: FormatOptions = checkOptions(options, readOptions);
  if (checked.partial && checked.structure !== TREE)
    throw optionError("partial is for structure: 'dependencyTree'; in a tagger's column, _ is a label");
  return examplesOf(text, () => conllu.read(text, checked));
}

/**
 * A CoNLL-U text with each sentence's HEAD and DEPREL from `parse`, such as a model's `predict`. Comments,
 * multiword tokens, empty nodes and the other columns stay as they are.
 */
export function fillConllu(
  text: string,
  parse: (tokens: string[][]) => Dependencies,
  options: ConlluTreeOptions = {},
): string {
  const checked: FormatOptions = checkOptions(options, { file: fileOption, ...treeOptions });
  if (typeof text !== 'string' || typeof parse !== 'function') {
    throw new InputError(
      `fillConllu takes a text and a function such as model.predict, not ${describe(text)} and ${describe(parse)}`,
    );
  }
  return [
    ...answerTrees(text, { labels: [], predict: (tokens) => parse(tokens as string[][]) }, checked),
  ].join('');
}
