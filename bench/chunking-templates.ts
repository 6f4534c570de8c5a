const WORD = 0;
const TAG = 1;

/** The rows of every run of `length` neighbours that lies within `reach` of the current token. */
function runs(length: number, reach: number): number[][] {
  return Array.from({ length: 2 * reach + 2 - length }, (_, start) =>
    Array.from({ length }, (_, step) => start + step - reach),
  );
}

function join(column: number, length: number, reach: number): string[] {
  return runs(length, reach).map((rows) => rows.map((row) => `%x[${row},${column}]`).join('/'));
}

const unigrams = [join(WORD, 1, 2), join(WORD, 2, 1), join(TAG, 1, 2), join(TAG, 2, 2), join(TAG, 3, 2)];

/**
 * The usual CRF++ templates for chunking: words and tags within two tokens, the two word bigrams that hold the
 * token, tag bigrams and trigrams, and plain transitions.
 */
export const CHUNKING_TEMPLATES: string = `${unigrams
  .flat()
  .map((body, index) => `U${String(index).padStart(2, '0')}:${body}\n`)
  .join('')}B\n`;
