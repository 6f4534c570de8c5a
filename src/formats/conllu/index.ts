import { InputError } from '../../../bindings/errors';
import type { OptionSpecs } from '../../base/option-specs';
import { describe } from '../../base/values';
import type { Dependencies } from '../../structures/dependency/types';
import type { Example } from '../../structures/types';
import type { Format, Predictor, ReadOptions, Reply } from '../format';
import { examplesOf } from '../shared/examples';
import { parseLines } from '../shared/line-parser';
import { checkReadOptions, labelColumnOption, partialOptions } from '../shared/options';
import { looksLikeConllu } from '../shared/recognition';
import { textOf } from '../shared/stream';
import { answerLabels, learnLabelLayout, readLabels } from './labels';
import { answerTrees, learnTreeLayout, type PartialTreeExample, readTrees, type TreeExample } from './trees';

/** How `readConllu` reads examples for `tagger()`. */
export interface ConlluOptions extends ReadOptions {
  /** The column that holds the labels, such as `'xpos'`, `'feats'` or, in CoNLL-U Plus, `'parseme:mwe'`. The default is `'upos'`. */
  readonly labelColumn?: string;
}

/** How `readConllu` and `fillConllu` read tokens for `dependencyTree()`. */
export interface ConlluTreeOptions extends ReadOptions {
  /** The columns of a token, in order. The default is `['form', 'upos', 'xpos']`. */
  readonly inputColumns?: readonly string[];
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
  extensions: ['.conllu', '.conllup', '.conllx'],
  defaultStructure: 'tagger',
  structures: ['tagger', TREE],
  options: { labelColumn: labelColumnOption, ...treeOptions },
  recognizes: looksLikeConllu,
  learnLayout: (sources, options) =>
    (options.structure === TREE ? learnTreeLayout : learnLabelLayout)(sources, options),
  read: (text, options) => (options.structure === TREE ? readTrees : readLabels)(text, options),
  answer: (_, options, emit) => (options.structure === TREE ? answerTrees : answerLabels)(options, emit),
};

const readOptions: OptionSpecs = {
  structure: { type: 'choice', choices: ['tagger', TREE], help: '' },
  ...partialOptions,
  ...conllu.options,
};

/**
 * The sentences of a CoNLL-U or CoNLL-U Plus file, as examples for `tagger()`: the forms, and the labels of one column.
 * Comments, multiword tokens and empty nodes are left out. They are parsed as they are pulled, and can be
 * iterated more than once. A line that cannot be read throws an `InputError` with its number.
 */
export function readConllu(
  text: string,
  options?: ConlluOptions & { readonly structure?: 'tagger' },
): Iterable<Example<string[], string[]>>;
/** As without `partial`, but `_` is `null`, except in LEMMA, FEATS, DEPS and MISC, where it is a value. */
export function readConllu(
  text: string,
  options: ConlluOptions & { readonly structure?: 'tagger'; readonly partial: true },
): Iterable<Example<string[], (string | null)[]>>;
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
  return examplesOf(text, checkReadOptions(options, readOptions), conllu.read);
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
  const checked = checkReadOptions(options, treeOptions);
  if (typeof text !== 'string' || typeof parse !== 'function') {
    throw new InputError(
      `fillConllu takes a text and a function such as model.predict, not ${describe(text)} and ${describe(parse)}`,
    );
  }
  const model: Predictor = { labels: [], predict: (tokens) => parse(tokens as string[][]) };
  const replies = parseLines<Reply>(text, (emit) => answerTrees(checked, emit));
  return Array.from(replies, (reply) => textOf(reply, model)).join('');
}
