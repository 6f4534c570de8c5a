import { InputError } from '../../bindings/errors';
import { count, describe } from '../structures/values';
import { showFigure } from './answers';
import { splitCells } from './column-cells';
import { Lines } from './lines';
import type { Entry, ReadOptions } from './types';

export const COLUMNS = ['id', 'form', 'lemma', 'upos', 'xpos', 'feats', 'head', 'deprel', 'deps', 'misc'];
export const UNSPECIFIED = '_';
const MISC = COLUMNS.indexOf('misc');

export interface Word {
  readonly line: number;
  readonly cells: readonly string[];
}

/** The lines up to and including an empty one. Comments, multiword tokens and empty nodes are not words. */
export interface Sentence {
  /** The number of the first line. */
  readonly line: number;
  readonly lines: string[];
  readonly words: Word[];
}

function findFault(source: string, cells: readonly string[], expectedId: number): string | undefined {
  if (cells.length !== COLUMNS.length) {
    return (
      `${describe(source)} has ${count(cells.length, 'column')}, but a CoNLL-U line has 10, separated by tabs, ` +
      'or is a comment that starts with #'
    );
  }
  if (/^\d+[-.]\d+$/.test(cells[0])) return undefined;
  if (cells[0] !== String(expectedId)) {
    const hint = cells[0] === '1' ? '; an empty line must come between sentences' : '';
    return `the ID is ${describe(cells[0])}, but this is word ${expectedId} of its sentence${hint}`;
  }
  return cells[1] === '' ? 'the FORM is empty' : undefined;
}

export function* sentences(text: string, { file }: ReadOptions): Generator<Sentence> {
  const lines = new Lines(text);
  let sentence: Sentence = { line: 1, lines: [], words: [] };
  for (let source = lines.next(); source !== undefined; source = lines.next()) {
    const line = lines.number;
    const content = source.trim();
    sentence.lines.push(source);
    if (content === '') {
      yield sentence;
      sentence = { line: line + 1, lines: [], words: [] };
    } else if (!content.startsWith('#')) {
      const cells = splitCells(source, COLUMNS.length, COLUMNS.length);
      const fault = findFault(source, cells, sentence.words.length + 1);
      if (fault !== undefined) throw new InputError(fault, { file, line });
      if (/^\d+$/.test(cells[0])) sentence.words.push({ line, cells });
    } else if (
      /^#\s*global\.columns\s*=(?!\s*ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC$)/.test(content)
    ) {
      throw new InputError('this is CoNLL-U Plus; only the ten standard columns can be read', { file, line });
    }
  }
  yield sentence;
}

export const linesOf =
  (words: readonly Word[]): Entry['lineOf'] =>
  (position = 0): number =>
    (words[position] ?? words[0]).line;

function withProbability(misc: string, probability: number): string {
  const others = misc.split('|').filter((note) => !/^(_?$|Probability=)/.test(note));
  return [...others, `Probability=${showFigure(probability)}`].join('|');
}

/** A sentence as text, under any `note`. `edit` changes the cells of each word, and may give it a probability. */
export function rewrite(
  { line: first, lines, words }: Sentence,
  note: string | undefined,
  edit: (cells: string[], position: number) => number | undefined,
): string {
  const written = [...lines];
  for (const [position, word] of words.entries()) {
    const cells = [...word.cells];
    const probability = edit(cells, position);
    if (probability !== undefined) cells[MISC] = withProbability(cells[MISC], probability);
    written[word.line - first] = cells.join('\t');
  }
  if (note !== undefined) {
    written.unshift(`# ${note}`);
    // The last sentence of a file may lack the empty line that keeps its copies apart.
    if (written[written.length - 1].trim() !== '') written.push('');
  }
  return `${written.join('\n')}\n`;
}
