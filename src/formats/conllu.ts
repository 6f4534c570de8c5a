import { InputError, optionError } from '../../bindings/errors';
import { checkOptions } from '../structures/option-specs';
import type { Example } from '../structures/types';
import { describe } from '../structures/values';
import { ask, type Rank, showFigure } from './answers';
import { fitsLabel } from './column-cells';
import { COLUMNS, type Sentence, sentences, type Word } from './conllu-sentences';
import { examplesOf } from './examples';
import { fileOption, labelColumnOption } from './format-options';
import type { Entry, Format, FormatOptions, Predictor, Probabilities, ReadOptions } from './types';

export interface ConlluOptions extends ReadOptions {
  /** The column that holds the labels, such as `'xpos'`, `'feats'` or `'deprel'`. The default is `'upos'`. */
  readonly labelColumn?: string;
}

const FORM = COLUMNS.indexOf('form');
const MISC = COLUMNS.indexOf('misc');
const UNSPECIFIED = '_';

function labelIndex({ labelColumn, layout }: FormatOptions): number {
  const name = labelColumn ?? layout?.labelColumn ?? 'upos';
  const index = COLUMNS.indexOf(name.toLowerCase());
  if (index > FORM) return index;
  throw optionError(
    `labelColumn must be one of ${COLUMNS.slice(FORM + 1).join(', ')}, not ${describe(name)}`,
  );
}

const formsOf = (words: readonly Word[]): string[] => words.map(({ cells }) => cells[FORM]);

const linesOf =
  (words: readonly Word[]): Entry['lineOf'] =>
  (position = 0): number =>
    (words[position] ?? words[0]).line;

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

function withProbability(misc: string, probability: number): string {
  const others = misc.split('|').filter((note) => !/^(_?$|Probability=)/.test(note));
  return [...others, `Probability=${showFigure(probability)}`].join('|');
}

function relabel(
  { line: first, lines, words }: Sentence,
  column: number,
  { labels, note }: Rank,
  marginals: readonly Probabilities[] | undefined,
): string {
  const written = [...lines];
  for (const [i, word] of words.entries()) {
    const cells = [...word.cells];
    cells[column] = labels[i];
    if (marginals) cells[MISC] = withProbability(cells[MISC], marginals[i][labels[i]]);
    written[word.line - first] = cells.join('\t');
  }
  if (note !== undefined) {
    written.unshift(`# ${note}`);
    // The last sentence of a file may lack the empty line that keeps its copies apart.
    if (written[written.length - 1].trim() !== '') written.push('');
  }
  return `${written.join('\n')}\n`;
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
    for (const rank of ranks) yield relabel(sentence, column, rank, marginals);
  }
}

export const conllu: Format = {
  name: 'conllu',
  extensions: ['.conllu'],
  defaultStructure: 'tagger',
  structures: ['tagger'],
  options: { labelColumn: labelColumnOption },
  learnLayout: (_, options) => ({ format: 'conllu', labelColumn: COLUMNS[labelIndex(options)] }),
  read,
  answer,
};

/**
 * The sentences of a CoNLL-U file, as examples for `tagger()`: the words' forms, and the labels of one column.
 * Comments, multiword tokens and empty nodes are left out. They are parsed as they are pulled, and can be
 * iterated more than once. A line that cannot be read throws an `InputError` with its number.
 */
export function readConllu(text: string, options: ConlluOptions = {}): Iterable<Example<string[], string[]>> {
  const checked: ConlluOptions = checkOptions(options, { file: fileOption, ...conllu.options });
  return examplesOf(text, () => read(text, checked));
}
