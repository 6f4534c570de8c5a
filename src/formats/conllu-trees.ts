// CoNLL-U as the data of dependency trees: some columns are a token, and HEAD and DEPREL the output.

import { InputError, optionError } from '../../bindings/errors';
import { checkKnownTree, checkTree, type KnownTree } from '../structures/dependency/heads';
import type { Dependencies, DependencyMarginals } from '../structures/dependency/types';
import type { Example } from '../structures/types';
import { describe } from '../structures/values';
import { showFigure } from './answers';
import { fitsLabel } from './column-cells';
import {
  COLUMNS,
  linesOf,
  rewrite,
  type Sentence,
  sentences,
  UNSPECIFIED,
  type Word,
} from './conllu-sentences';
import type { DataLayout, Entry, FormatOptions, Predictor, Source } from './types';

/** An example for `dependencyTree()`, in which each token is an array of its columns. */
export type TreeExample = Example<string[][], Dependencies>;
/** The same with `null` for a head or relation that is unknown. */
export type PartialTreeExample = Example<
  string[][],
  { heads: (number | null)[]; labels?: (string | null)[] }
>;

const [HEAD, DEPREL] = [COLUMNS.indexOf('head'), COLUMNS.indexOf('deprel')];
const INPUTS = ['form', 'lemma', 'upos', 'xpos', 'feats', 'misc'];
const USUAL_INPUTS = ['form', 'upos', 'xpos'];

function inputIndices({ inputColumns, labelColumn, layout }: FormatOptions): number[] {
  if (labelColumn !== undefined)
    throw optionError('labelColumn is for a tagger; the output of a tree is always HEAD and DEPREL');
  return (inputColumns ?? layout?.inputColumns ?? USUAL_INPUTS).map((name) => {
    if (INPUTS.includes(name.toLowerCase())) return COLUMNS.indexOf(name.toLowerCase());
    throw optionError(`inputColumns must be among ${INPUTS.join(', ')}, not ${describe(name)}`);
  });
}

function isFilled(text: string, column: number, options: FormatOptions): boolean {
  for (const { words } of sentences(text, options))
    if (words.some(({ cells }) => cells[column] !== UNSPECIFIED)) return true;
  return false;
}

/** Unless columns are named, the usual ones that the files fill. */
export function learnTreeLayout(sources: readonly Source[], options: FormatOptions): DataLayout {
  const isNamed = (options.inputColumns ?? options.layout?.inputColumns) !== undefined;
  const indices = inputIndices(options).filter(
    (column, i) => isNamed || i === 0 || sources.some(({ text, file }) => isFilled(text, column, { file })),
  );
  return { format: 'conllu', inputColumns: indices.map((column) => COLUMNS[column]) };
}

/** The columns of a token. A model that relies on tags would parse a file without any badly, and say nothing. */
function checkedInputs(text: string, options: FormatOptions): number[] {
  const indices = inputIndices(options);
  const tag = options.inputColumns ? undefined : options.layout?.inputColumns?.[1];
  if (!tag?.endsWith('pos') || isFilled(text, indices[1], options) || !isFilled(text, 0, options))
    return indices;
  const reason = `the column ${tag} is _ on every line, and the model reads it; tag the words first, or train with --input-columns form`;
  throw new InputError(reason, { file: options.file });
}

const tokensOf = (words: readonly Word[], indices: readonly number[]): string[][] =>
  words.map(({ cells }) => indices.map((column) => cells[column]));

/** Gives an error about one of the words its line. */
function atLines<Result>(words: readonly Word[], file: string | undefined, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof InputError) || error.code === 'option') throw error;
    throw new InputError(error.reason, { file, line: linesOf(words)(error.place.position) });
  }
}

const TAKEN_WITH_PARTIAL = '; to read _ as unknown, use the option partial (--partial)';

function treeOf(words: readonly Word[], hasRelations: boolean, partial = false): KnownTree {
  const heads = words.map(({ cells: { [HEAD]: head } }, position) => {
    if (/^\d+$/.test(head)) return Number(head);
    if (partial && head === UNSPECIFIED) return null;
    const hint = head === UNSPECIFIED ? TAKEN_WITH_PARTIAL : '';
    throw new InputError(`the HEAD must be 0 or the ID of a word, not ${describe(head)}${hint}`, {
      position,
    });
  });
  if (!hasRelations) return checkKnownTree({ heads }, words.length);
  const labels = words.map(({ cells: { [DEPREL]: label } }, position) => {
    if (label !== UNSPECIFIED && label.trim() !== '') return label;
    if (partial && label === UNSPECIFIED) return null;
    throw new InputError(`the DEPREL is missing, and other words have one${TAKEN_WITH_PARTIAL}`, {
      position,
    });
  });
  return checkKnownTree({ heads, labels }, words.length);
}

export function* readTrees(text: string, options: FormatOptions): Generator<Entry> {
  const indices = checkedInputs(text, options);
  const hasRelations = options.partial || isFilled(text, DEPREL, options);
  for (const { words } of sentences(text, options)) {
    if (words.length === 0) continue;
    const output = atLines(words, options.file, () => treeOf(words, hasRelations, options.partial));
    yield { example: { input: tokensOf(words, indices), output }, lineOf: linesOf(words) };
  }
}

function withTree(sentence: Sentence, tree: unknown, note?: string, marginals?: DependencyMarginals): string {
  const { heads, labels } = checkTree(tree, sentence.words.length);
  const position = labels?.findIndex((label) => !fitsLabel(label)) ?? -1;
  if (position >= 0) {
    const reason = `a conllu file cannot hold the label ${describe(labels?.[position])}; use jsonl`;
    throw new InputError(reason, { position });
  }
  return rewrite(sentence, note, (cells, i) => {
    cells[HEAD] = String(heads[i]);
    cells[DEPREL] = labels?.[i] ?? UNSPECIFIED;
    return marginals?.heads[i][heads[i]];
  });
}

export function* answerTrees(text: string, model: Predictor, options: FormatOptions): Generator<string> {
  const indices = checkedInputs(text, options);
  for (const sentence of sentences(text, options)) {
    const { lines, words } = sentence;
    if (words.length === 0) {
      yield lines.map((line) => `${line}\n`).join('');
      continue;
    }
    const input = tokensOf(words, indices);
    yield* atLines(words, options.file, () => {
      const marginals = model.marginals?.(input) as DependencyMarginals | undefined;
      const ranks = model
        .nBest?.(input)
        .map(({ output, score }, index) =>
          withTree(sentence, output, `rank ${index + 1} score ${showFigure(score)}`, marginals),
        );
      return ranks ?? [withTree(sentence, model.predict(input), undefined, marginals)];
    });
  }
}
