// CRF++ splits a line at tabs and spaces alike, while other files keep spaces within the cells between their tabs.
// These rules tell the two apart from the top of a file.

import { InputError } from '../../../bindings/errors';
import { describe } from '../../base/values';
import type { Predictor } from '../format';
import { CHUNK_TAG, labelOf, type Row, splitWords } from '../shared/cells';

/** Spaces that separate columns give nearly all rows the same number of words. Those within names do not. */
const EVEN_SHARE = 0.9;
const ROWS_FOR_EVENNESS = 3;

const isTag = (word: string): boolean => !/\p{Ll}/u.test(word);

/** The rows that have spaces within their cells, if those are most rows and splitting there makes the file even. */
function evenlySpaced(rows: readonly Row[]): readonly Row[] {
  const widths = rows.map(({ text }) => splitWords(text).length);
  const usual = [...widths].sort((a, b) => a - b)[widths.length >> 1];
  const spaced = rows.filter(({ cells }, i) => widths[i] === usual && cells.length < usual);
  const isEven = widths.filter((width) => width === usual).length >= EVEN_SHARE * rows.length;
  return isEven && 2 * spaced.length >= rows.length ? spaced : [];
}

/** Whether spaces separate the columns of a labelled file as tabs do. */
export function mixesSeparators(rows: readonly Row[], file: string | undefined): boolean {
  const spaced = evenlySpaced(rows);
  if (spaced.length === 0) return false;
  const labels = spaced.map((row) => splitWords(labelOf(row)));
  const isLabelSpaced = labels.some((words) => words.length > 1);
  if (isLabelSpaced && labels.every((words) => CHUNK_TAG.test(words[words.length - 1]))) return true;
  if (rows.length < ROWS_FOR_EVENNESS) return false;
  // The rows that have one kind of separator show how many columns there are.
  const width = splitWords(spaced[0].text).length;
  if (rows.some(({ cells }) => cells.length === width)) return true;
  if (!isLabelSpaced)
    return spaced.every(({ cells }) => cells.every((cell) => splitWords(cell).slice(1).every(isTag)));
  // As in "class A" and "class B".
  if (labels.every(([first]) => first === labels[0][0])) return false;
  if (labels.every((words) => isTag(words[0])) || labels.every((words) => isTag(words[words.length - 1])))
    return true;
  throw new InputError(
    `tabs and spaces are mixed, so ${describe(labelOf(spaced[0]))} may be one label or several columns; ` +
      'separate all columns in the same way, or write the labels without spaces',
    { file, line: spaced[0].line },
  );
}

/** The same for a file that is to be answered, where the model says how many columns there must be. */
export function mixesSeparatorsFor(rows: readonly Row[], { columns = 1, labels = [] }: Predictor): boolean {
  return evenlySpaced(rows).some(
    ({ text, cells }) =>
      cells.length < columns ||
      (cells.length === columns && labels.includes(splitWords(text).at(-1) as string)),
  );
}
