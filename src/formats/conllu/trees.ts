// CoNLL-U as the data of dependency trees: some columns are a token, and HEAD and DEPREL the output.

import { InputError, optionError } from '../../../bindings/errors';
import { describe } from '../../base/values';
import { checkKnownTree, checkTree, type KnownTree } from '../../structures/dependency/true-trees';
import type { Dependencies, DependencyMarginals } from '../../structures/dependency/types';
import type { Example } from '../../structures/types';
import type { DataLayout, Emit, Entry, FormatOptions, LineParser, Source } from '../format';
import { atLines, checkLabel, type Prediction } from '../shared/answers';
import { splitCells } from '../shared/cells';
import { afterOpening, linesOf } from '../shared/line-parser';
import { afterColumns, ConlluText, type EditWord, rule, UNSPECIFIED, type Word } from './text';

/** An example for `dependencyTree()`, in which each token is an array of its columns. */
export type TreeExample = Example<string[][], Dependencies>;
/** The same with `null` for a head or relation that is unknown. */
export type PartialTreeExample = Example<
  string[][],
  { heads: (number | null)[]; labels?: (string | null)[] }
>;

const INPUTS = ['form', 'lemma', 'upos', 'xpos', 'feats', 'misc'];
const NO_INPUTS = ['id', 'head', 'deprel', 'deps'];
const USUAL_INPUTS = ['form', 'upos', 'xpos'];

function inputNames({ columns }: ConlluText, { inputColumns, labelColumn, layout }: FormatOptions): string[] {
  if (labelColumn !== undefined)
    throw optionError('labelColumn is for a tagger; the output of a tree is always HEAD and DEPREL');
  const known = [...new Set([...INPUTS, ...columns])].filter((name) => !NO_INPUTS.includes(name));
  return (inputColumns ?? layout?.inputColumns ?? USUAL_INPUTS).map((name) => {
    if (known.includes(name.toLowerCase())) return name.toLowerCase();
    throw optionError(`inputColumns must be among ${known.join(', ')}, not ${describe(name)}`);
  });
}

/** Unless columns are named, the usual ones that the files fill. */
export function learnTreeLayout(sources: readonly Source[], options: FormatOptions): DataLayout {
  const isNamed = (options.inputColumns ?? options.layout?.inputColumns) !== undefined;
  const texts = sources.map((source) => new ConlluText(source));
  const inputColumns = inputNames(texts[0], options).filter(
    (name, i) => isNamed || i === 0 || texts.some((conllu) => conllu.isFilled(name)),
  );
  return { format: 'conllu', inputColumns };
}

/** The column of tags that a model relies on, if any. */
function neededTag({ inputColumns, layout }: FormatOptions): string | undefined {
  const name = inputColumns ? undefined : layout?.inputColumns?.[1];
  return name?.endsWith('pos') ? name : undefined;
}

/** Makes the tokens of a sentence. A model that relies on tags would parse a file without any badly, and say nothing. */
function tokenReader(conllu: ConlluText, options: FormatOptions): (words: readonly Word[]) => string[][] {
  const names = inputNames(conllu, options);
  const tag = neededTag(options);
  if (tag !== undefined && !conllu.isFilled(tag) && conllu.isFilled('form')) {
    const reason = `the column ${tag} is _ on every line, and the model reads it; tag the words first, or train with --input-columns form`;
    throw new InputError(reason, { file: options.file });
  }
  const indices = names.map((name) =>
    options.inputColumns ? conllu.indexOf(name) : conllu.columns.indexOf(name),
  );
  return (words) => words.map(({ cells }) => indices.map((column) => cells[column] ?? UNSPECIFIED));
}

const TAKEN_WITH_PARTIAL = '; to read _ as unknown, use the option partial (--partial)';

/** `relationColumn` is −1 for trees without relations. */
function treeOf(
  words: readonly Word[],
  headColumn: number,
  relationColumn: number,
  partial = false,
): KnownTree {
  const heads = words.map(({ cells: { [headColumn]: head } }, position) => {
    if (/^\d+$/.test(head)) return Number(head);
    if (partial && head === UNSPECIFIED) return null;
    const hint = head === UNSPECIFIED ? TAKEN_WITH_PARTIAL : '';
    const reason = `the HEAD must be 0 or the ID of a word, not ${describe(head)}`;
    throw new InputError(reason + hint, { position });
  });
  if (relationColumn < 0) return checkKnownTree({ heads }, words.length);
  const labels = words.map(({ cells: { [relationColumn]: label } }, position) => {
    if (label !== UNSPECIFIED && label.trim() !== '') return label;
    if (partial && label === UNSPECIFIED) return null;
    throw new InputError(`the DEPREL is missing, and other words have one${TAKEN_WITH_PARTIAL}`, {
      position,
    });
  });
  return checkKnownTree({ heads, labels }, words.length);
}

export function* readTrees(text: string, options: FormatOptions): Generator<Entry> {
  const { file, partial } = options;
  const conllu = new ConlluText({ file, text });
  const tokensOf = tokenReader(conllu, options);
  const head = conllu.indexOf('head');
  const relation = partial || conllu.isFilled('deprel') ? conllu.columns.indexOf('deprel') : -1;
  for (const { words } of conllu.sentences()) {
    if (words.length === 0) continue;
    const lineOf = linesOf(words);
    const output = atLines({ file, lineOf }, () => treeOf(words, head, relation, partial));
    yield { example: { input: tokensOf(words), output }, lineOf };
  }
}

function treeEditor(conllu: ConlluText, { output, marginals }: Prediction, wordCount: number): EditWord {
  const { heads, labels } = checkTree(output, wordCount);
  for (const [position, label] of labels?.entries() ?? []) checkLabel(rule, label, position);
  const arcs = marginals?.[0] as DependencyMarginals | undefined;
  const [head, relation] = [conllu.indexOf('head'), conllu.columns.indexOf('deprel')];
  return (cells, i) => {
    cells[head] = String(heads[i]);
    if (relation >= 0) cells[relation] = labels?.[i] ?? UNSPECIFIED;
    return arcs?.heads[i][heads[i]];
  };
}

/** A file that has no tag in so many lines is taken to have none. */
const LINES_FOR_TAG = 2000;

export function answerTrees(options: FormatOptions, emit: Emit): LineParser {
  const { file } = options;
  function open(text: string): LineParser {
    const conllu = new ConlluText({ file, text });
    return conllu.answer(emit, tokenReader(conllu, options), (tree, count) =>
      treeEditor(conllu, tree, count),
    );
  }
  const tag = neededTag(options);
  return afterColumns(file, ({ columns }) => {
    const showsTag = (line: string): boolean =>
      !line.trimStart().startsWith('#') &&
      (splitCells(line, 0)[columns.indexOf(tag ?? 'form')] ?? UNSPECIFIED) !== UNSPECIFIED;
    return afterOpening((line, number) => showsTag(line) || number === LINES_FOR_TAG, open);
  });
}
