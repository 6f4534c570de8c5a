import { RULE_TABLE, SPAN_TABLE, WORD_TABLE } from '../../../bindings/exports';
import { type Item, NONE, spanIndex } from '../../inference/chart/rules';
import type { Inspector } from '../contract';
import { isStack, showProduction, WORD, WORD_ROLES } from './productions';
import type { Symbols } from './symbols';
import type { BracketContribution } from './types';

/** Every term of the score of a derivation, from the root down. */
export function explainItems(
  inspector: Inspector,
  { chart, columns, productions }: Symbols,
  labels: readonly string[],
  items: readonly Item[],
  length: number,
): BracketContribution[] {
  const records: BracketContribution[] = [];
  /** For each item, the end of the phrase that it is or that it is the first children of. */
  const ends: number[] = [];
  for (const { rule, start, end: ownEnd, split, above } of items) {
    const { label: column, splitLabel } = chart.symbols[rule.parent];
    const end = column === NONE && splitLabel !== NONE ? ends[above] : ownEnd;
    ends.push(end);
    const add = (
      id: number,
      role: BracketContribution['role'],
      place: [number, number, number],
      more = {},
    ): void => {
      const label = id === WORD ? null : labels[id];
      for (const term of inspector.terms(...place))
        records.push({ start, end, label, role, ...term, ...more });
    };
    const addWord = (line: number, position: number, of: number): void =>
      add(columns[of].label, WORD_ROLES[line], [WORD_TABLE, position, line * columns.length + of], {
        position,
      });
    if (rule.slot !== NONE) {
      const production = productions[rule.slot];
      const id = production[isStack(production) ? production.length - 1 : 1];
      add(id, 'rule', [RULE_TABLE, length, rule.slot], { attribute: showProduction(production, labels) });
    }
    if (rule.right !== NONE) addWord(2, split, splitLabel);
    if (column === NONE) continue;
    addWord(0, start, column);
    addWord(1, end - 1, column);
    add(columns[column].label, 'span', [SPAN_TABLE, length + 1 + spanIndex(length, start, end), column]);
  }
  return records;
}
