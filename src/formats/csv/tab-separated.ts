// A .tsv file holds a table or the columns of tokens, and only its content says which.
import { withLineFeeds } from '../../base/lines';
import { findHead, namesNumbers } from './header';
import { amountIn } from './numbers';
import { blocksOf } from './rows';

const LONGEST_SENTENCE = 200;

/** Whether a text has an example on each line, rather than a token on each and empty lines between sentences. */
export function isTable(text: string): boolean {
  const [top = ''] = blocksOf(text);
  const head = findHead({ text: top, isWhole: top.length === text.length });
  if (head === undefined) return false;
  const below = withLineFeeds(top).split('\n').slice(head.first.line);
  const rows = below
    .filter((line) => line.trim() !== '' && !line.startsWith('#'))
    .map((line) => ({ line: 0, cells: line.split(head.delimiter) }));
  const breaks =
    below
      .join('\n')
      .trimEnd()
      .match(/\S\s*\n[ \t]*\n|^[ \t]*\n/g)?.length ?? 0;
  const hasSentences = breaks > 0 && rows.length <= LONGEST_SENTENCE * (breaks + 1);
  if (hasSentences && breaks >= 3 && rows.length > breaks + 1) return false;
  if (head.hasHeader && namesNumbers(head.first, rows)) return true;
  const isMostly = (test: (cell: string) => boolean): boolean =>
    2 * rows.filter(({ cells }) => cells.some((cell) => test(cell.trim()))).length > rows.length;
  if (head.delimiter === '\t' && isMostly((cell) => cell.includes(' '))) return true;
  if (hasSentences || isMostly((cell) => /^(O|[BI]-.+)$/.test(cell)) || head.first.cells.length === 1)
    return false;
  return head.hasHeader || isMostly((cell) => amountIn(cell) !== undefined);
}
