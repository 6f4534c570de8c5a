const WORD = 0;
const TAG = 1;

/** The rows of every run of `length` neighbours that lies within `reach` of the current token. */
function runs(length: number, reach: number): number[][] {
  return Array.from({ length: 2 * reach + 2 - length }, (_, start) =>
    Array.from({ length }, (_, step) => start + step - reach),
  );
}

const over = (column: number, length: number, reach: number): { column: number; rows: number[] }[] =>
  runs(length, reach).map((rows) => ({ column, rows }));

const windows = [
  over(WORD, 1, 2),
  over(WORD, 2, 1),
  over(TAG, 1, 2),
  over(TAG, 2, 2),
  over(TAG, 3, 2),
].flat();

/**
 * The usual CRF++ templates for chunking: words and tags within two tokens, the two word bigrams that hold the
 * token, tag bigrams and trigrams, and plain transitions.
 */
export const CHUNKING_TEMPLATES: string = `${windows
  .map(({ column, rows }) => rows.map((row) => `%x[${row},${column}]`).join('/'))
  .map((body, index) => `U${String(index).padStart(2, '0')}:${body}\n`)
  .join('')}B\n`;

/** The attributes that those templates give each token, as the strings that a feature function would make. */
export const chunkingAttributes = (tokens: readonly (readonly string[])[]): string[][] =>
  tokens.map((_, position) =>
    windows.map(({ column, rows }, index) => {
      const cells = rows.map((row) => {
        const at = position + row;
        return tokens[at]?.[column] ?? (at < 0 ? `_B${at}` : `_B+${at + 1 - tokens.length}`);
      });
      return `U${index}=${cells.join('/')}`;
    }),
  );
