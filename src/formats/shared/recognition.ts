// Formats whose files often have names that say nothing: train.dat, en.conll, data.json. These tests are shared with
// the reader of columns, which must not take such a file for its own.

import { Lines } from '../../base/lines';
import { splitCells } from './cells';

const SAMPLED_LINES = 200;

export const isBlankOrComment = (line: string): boolean => /^\s*(#|$)/.test(line);

function* dataLines(text: string): Generator<string, undefined> {
  const lines = new Lines(text);
  for (let line = lines.next(); line !== undefined; line = lines.next())
    if (!isBlankOrComment(line)) yield line;
}

export const looksLikeJson = (text: string): boolean =>
  /^\s*(\[\s*)?\{\s*"[^"]*"\s*:/.test(dataLines(text).next().value ?? '');

const PAIR = /^(\d+|qid|sid|cost):[+-]?[\d.]+(e[+-]?\d+)?$/i;

function hasPairs(line: string): boolean {
  const words = line.split('#', 1)[0].trim().split(/\s+/);
  const start = words.findIndex((word) => word.includes(':'));
  const hasOneLabel = start <= 1 || words.slice(0, start).join('').split(',').length >= start;
  return start >= 0 && hasOneLabel && words.slice(start).every((word) => PAIR.test(word));
}

/** A line may have a label alone, or be a title, so most lines decide. */
export function looksLikeLibsvm(text: string): boolean {
  let [lines, withPairs] = [0, 0];
  for (const line of dataLines(text)) {
    if (hasPairs(line)) withPairs++;
    if (++lines === SAMPLED_LINES || lines - withPairs > SAMPLED_LINES / 2) break;
  }
  return 2 * withPairs > lines;
}

/** CoNLL-U, or CoNLL-X, which has the same ten columns. If the last holds labels, this is a column file. */
export function looksLikeConllu(text: string): boolean {
  if (/^\uFEFF?#\s*global\.columns\s*=/.test(text)) return true;
  let words = 0;
  for (const line of dataLines(text)) {
    const cells = splitCells(line, 0);
    if (words++ === 0 && (cells.length !== 10 || !/^1(-\d+)?$/.test(cells[0]) || !/^(\d+|_)$/.test(cells[6])))
      return false;
    // CoNLL-X ends in a second head and relation, and CoNLL-U in notes.
    if (cells.length === 10 && cells[9] !== '_' && !cells[9].includes('=') && !/^\d+$/.test(cells[8]))
      return false;
  }
  return words > 0;
}
