import { escapeControls } from '../../../bindings/errors';

/** Quotes text that would be invisible, break a table or steer the terminal. */
export const showText = (text: string): string =>
  /^$|^\s|\s$|[\p{Cc}\p{Bidi_Control}]/u.test(text) ? escapeControls(JSON.stringify(text)) : text;

/** The first `leftCount` columns to the left and the others to the right; an empty row is an empty line. */
export function align(rows: readonly (readonly string[])[], leftCount = 1): string {
  const widths = rows[0].map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  const pad = (cell: string, column: number): string =>
    column < leftCount ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return rows.map((row) => `${row.map(pad).join('  ').trimEnd()}\n`).join('');
}
