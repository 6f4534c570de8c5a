import type { Evaluation, Scores, SequenceEvaluation } from '../structures/types';
import { showCount } from './figures';

const percent = (fraction: number): string => (100 * fraction).toFixed(2);

const scoreCells = ({ precision, recall, f1 }: Scores): string[] => [precision, recall, f1].map(percent);

/** Quotes a label that would be invisible, break the table or steer the terminal. */
const showLabel = (label: string): string =>
  /^$|^\s|\s$|\p{Cc}/u.test(label) ? JSON.stringify(label) : label;

/** The first column to the left and the others to the right; an empty row is an empty line. */
function align(rows: readonly (readonly string[])[]): string {
  const widths = rows[0].map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  const pad = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]);
  return rows.map((row) => `${row.map(pad).join('  ')}\n`).join('');
}

export function showEvaluation(evaluation: Evaluation & Partial<SequenceEvaluation>): string {
  const { examples, tokens, accuracy, sequenceAccuracy, unit, perLabel } = evaluation;
  const total = (key: 'support' | 'predicted' | 'correct'): number =>
    perLabel.reduce((sum, row) => sum + row[key], 0);
  const counts = ['support', 'predicted', 'correct'] as const;
  const table = align([
    [unit === 'chunk' ? 'chunk' : 'label', 'precision', 'recall', 'F1', ...counts],
    ...perLabel.map((row) => [
      showLabel(row.label),
      ...scoreCells(row),
      ...counts.map((key) => `${row[key]}`),
    ]),
    [],
    ['overall', ...scoreCells(evaluation), ...counts.map((key) => `${total(key)}`)],
  ]);
  const summary =
    tokens === undefined || sequenceAccuracy === undefined
      ? `accuracy ${percent(accuracy)}% on ${showCount(examples, 'example')}\n`
      : `token accuracy     ${percent(accuracy).padStart(6)}% of ${showCount(tokens, 'token')}\n` +
        `sequence accuracy  ${percent(sequenceAccuracy).padStart(6)}% of ${showCount(examples, 'sequence')}\n`;
  return `${table}\n${summary}`;
}
