import type { Evaluation, Scores, SequenceEvaluation } from '../structures/types';
import { percent, showCount, showError } from './figures';
import { align, showText } from './text-table';

const scoreCells = ({ precision, recall, f1 }: Scores): string[] => [precision, recall, f1].map(percent);

/** For real values: each figure under its key in the JSON. */
export const showFigures = (evaluation: object): string =>
  align(
    Object.entries(evaluation).map(([name, value]: [string, number | null]) => [
      name,
      value === null ? 'none' : Number.isInteger(value) ? `${value}` : showError(value),
    ]),
  );

export function showEvaluation(evaluation: Evaluation & Partial<SequenceEvaluation>): string {
  const { examples, tokens, accuracy, sequenceAccuracy, unit, perLabel } = evaluation;
  const total = (key: 'support' | 'predicted' | 'correct'): number =>
    perLabel.reduce((sum, row) => sum + row[key], 0);
  const counts = ['support', 'predicted', 'correct'] as const;
  const table = align([
    [unit === 'chunk' ? 'chunk' : 'label', 'precision', 'recall', 'F1', ...counts],
    ...perLabel.map((row) => [
      showText(row.label),
      ...scoreCells(row),
      ...counts.map((key) => `${row[key]}`),
    ]),
    [],
    ['overall', ...scoreCells(evaluation), ...counts.map((key) => `${total(key)}`)],
  ]);
  if ('uas' in evaluation) {
    const scores = `UAS ${percent(Number(evaluation.uas))}%${perLabel.length > 0 ? `, LAS ${percent(accuracy)}%` : ''}`;
    const line = `${scores} of ${showCount(tokens ?? 0, 'word')} in ${showCount(examples, 'sentence')}\n`;
    return perLabel.length > 0 ? `${table}\n${line}` : line;
  }
  const summary =
    tokens === undefined || sequenceAccuracy === undefined
      ? `accuracy ${percent(accuracy)}% on ${showCount(examples, 'example')}\n`
      : `token accuracy     ${percent(accuracy).padStart(6)}% of ${showCount(tokens, 'token')}\n` +
        `sequence accuracy  ${percent(sequenceAccuracy).padStart(6)}% of ${showCount(examples, 'sequence')}\n`;
  const exactMatch = sequenceAccuracy === undefined ? evaluation.exactMatch : undefined;
  return `${table}\n${summary}${exactMatch === undefined ? '' : `exact match ${percent(exactMatch)}%\n`}`;
}
