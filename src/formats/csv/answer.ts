// A table written again with the model's predictions, row by row.

import type { Emit, FormatOptions, LineParser, Predictor } from '../format';
import { ask, showFigure } from '../shared/answers';
import { classifyColumns } from './columns';
import { SAMPLED_ROWS } from './header';
import type { CsvLayout } from './layout';
import { TableProfile } from './profile';
import { type Row, writeRows } from './rows';
import { type Table, TableReader } from './table';
import { AmbiguousCell, type CsvInput, rowReader } from './values';

/** How many rows may wait for one that shows what a cell such as `1,234` means. */
const MOST_HELD = 10_000;

function addedNames({ indices }: Table, model: Predictor): string[] {
  const unused = (name: string): string => {
    let copy = 1;
    while (indices.has(copy === 1 ? name : `${name} ${copy}`)) copy++;
    return copy === 1 ? name : `${name} ${copy}`;
  };
  return [
    'prediction',
    ...(model.nBest ? ['rank', 'score'] : []),
    ...(model.marginals ? model.labels.map((label) => `p(${label})`) : []),
  ].map(unused);
}

/** Emits the header, and returns what emits the question of a row. */
function startOutput(
  { file, head, names }: Table,
  added: readonly string[],
  mark: string,
  emit: Emit,
): (row: Row, input: CsvInput) => void {
  const { delimiter, first, hasHeader } = head;
  // Spaces that belong to the delimiter are dropped; any others are part of their cells.
  const isSpaced = first.cells.some((cell) => cell !== cell.trim());
  const kept = (cells: readonly string[]): readonly string[] =>
    isSpaced ? cells.map((cell) => cell.trim()) : cells;
  const show = (value: number): string => showFigure(value).replace('.', mark);
  if (hasHeader || added.length > 1)
    emit(writeRows([[...(hasHeader ? kept(first.cells) : names), ...added]], delimiter));
  return ({ line, cells }, input) =>
    emit({
      input,
      answer(model) {
        const { ranks, marginals } = ask(model, input, { file, lineOf: (): number => line });
        const probabilities = marginals ? model.labels.map((label) => show(marginals[0][label])) : [];
        const rows = ranks.map(({ labels, score }, index) => [
          ...kept(cells),
          labels[0],
          ...(score === undefined ? [] : [String(index + 1), show(score)]),
          ...probabilities,
        ]);
        return writeRows(rows, delimiter);
      },
    });
}

/** Takes the rows of a table, and `isLast` with the last of them. */
function rowAnswerer(
  table: Table,
  model: Predictor,
  options: FormatOptions,
  emit: Emit,
): (rows: readonly Row[], isLast: boolean) => void {
  const profile = new TableProfile(table);
  const held: Row[] = [];
  let layout: Pick<CsvLayout, 'columns' | 'decimal'> | undefined = options.layout as CsvLayout | undefined;
  let reading: { evidence: number; inputOf(row: Row): CsvInput } | undefined;
  let emitRow: ReturnType<typeof startOutput> | undefined;
  let isStuck = false;
  function start({
    columns,
    decimal,
  }: Pick<CsvLayout, 'columns' | 'decimal'>): ReturnType<typeof startOutput> {
    const usual = table.head.delimiter === ';' ? decimal : undefined;
    const mark = options.decimal ?? profile.provenMark(columns) ?? usual;
    return startOutput(table, addedNames(table, model), mark === 'comma' ? ',' : '.', emit);
  }
  return (rows, isLast) => {
    profile.add(rows);
    for (const row of rows) held.push(row);
    // A model that was not trained from tables leaves the types of the columns to the first rows.
    if (layout === undefined && held.length < SAMPLED_ROWS && !isLast) return;
    layout ??= { columns: classifyColumns([profile], options) };
    const canWait = !isLast && held.length < MOST_HELD;
    if (reading?.evidence !== profile.evidence)
      reading = { evidence: profile.evidence, inputOf: rowReader(profile, layout, options.decimal) };
    else if (isStuck && canWait) return;
    if (held.length === 0 && !isLast) return;
    let done = 0;
    try {
      for (const row of held) {
        const input = reading.inputOf(row);
        emitRow ??= start(layout);
        emitRow(row, input);
        done++;
      }
      emitRow ??= start(layout);
    } catch (error) {
      if (!(error instanceof AmbiguousCell && canWait)) throw error;
    }
    held.splice(0, done);
    isStuck = held.length > 0;
  };
}

export function answer(model: Predictor, options: FormatOptions, emit: Emit): LineParser {
  const reader = new TableReader(options);
  let take: ReturnType<typeof rowAnswerer> | undefined;
  function add(block: string, isLast: boolean): void {
    const rows = reader.read(block, isLast);
    take ??= reader.table && rowAnswerer(reader.table, model, options, emit);
    take?.(rows, isLast);
  }
  return { add: (line) => add(`${line}\n`, false), end: () => add('', true) };
}
