// A table written again with the model's predictions, row by row.

import type { Emit, FormatOptions, LineParser, Predictor } from '../format';
import { type Prediction, question, showFigure } from '../shared/answers';
import { classifyColumns } from './columns';
import { SAMPLED_ROWS } from './header';
import type { ColumnLayout, CsvLayout } from './layout';
import { TableProfile } from './profile';
import { type Row, writeRow } from './rows';
import { type Table, TableReader } from './table';
import { AmbiguousCell, type CsvInput, rowReader } from './values';

type EmitRow = (row: Row, input: CsvInput) => void;
type AddRows = (rows: readonly Row[], isLast: boolean) => void;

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
function startOutput(table: Table, model: Predictor, mark: string, emit: Emit): EmitRow {
  const { file, head, names } = table;
  const added = addedNames(table, model);
  const { delimiter, first, hasHeader } = head;
  // Spaces that belong to the delimiter are dropped; any others are part of their cells.
  const isSpaced = first.cells.some((cell) => cell !== cell.trim());
  const kept = (cells: readonly string[]): readonly string[] =>
    isSpaced ? cells.map((cell) => cell.trim()) : cells;
  const show = (value: number): string => showFigure(value).replace('.', mark);
  if (hasHeader || added.length > 1)
    emit(writeRow([...(hasHeader ? kept(first.cells) : names), ...added], delimiter));
  return ({ line, cells }, input) => {
    function write({ labels, rank, score, marginals }: Prediction, model: Predictor): string {
      const ranking = score === undefined ? [] : [String(rank), show(score)];
      const probabilities = marginals ? model.labels.map((label) => show(marginals[0][label])) : [];
      return writeRow([...kept(cells), labels[0], ...ranking, ...probabilities], delimiter);
    }
    emit(question(input, { file, lineOf: () => line }, write));
  };
}

/** Emits the question of each row, as soon as the rows so far show how to read it. */
function rowAnswerer(table: Table, model: Predictor, options: FormatOptions, emit: Emit): AddRows {
  const profile = new TableProfile(table);
  const held: Row[] = [];
  let layout: ColumnLayout | undefined = options.layout as CsvLayout | undefined;
  let reading: { evidence: number; inputOf(row: Row): CsvInput } | undefined;
  let emitRow: EmitRow | undefined;
  let isStuck = false;
  function start({ columns, decimal }: ColumnLayout): EmitRow {
    const usual = table.head.delimiter === ';' ? decimal : undefined;
    const mark = options.decimal ?? profile.provenMark(columns) ?? usual;
    return startOutput(table, model, mark === 'comma' ? ',' : '.', emit);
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
  let take: AddRows | undefined;
  function add(block: string, isLast: boolean): void {
    const rows = reader.read(block, isLast);
    take ??= reader.table && rowAnswerer(reader.table, model, options, emit);
    take?.(rows, isLast);
  }
  return { add: (line) => add(`${line}\n`, false), end: () => add('', true) };
}
