import { type Example, extractor, InputError, type Span, tokenize, train } from 'maxmargin';
import { readJsonl } from 'maxmargin/formats';
import { count } from '../page/words';
import { type Line, MAX_LINE_LENGTH, MAX_LINES, spanOver } from './line';

interface Row {
  readonly input: string;
  readonly output?: readonly Span[] | null;
  /** Where it stands in the file, from 1. */
  readonly line: number;
}

async function textOf(source: Blob, file: string): Promise<string> {
  const bytes = await source.arrayBuffer().catch(() => {
    throw new InputError('it cannot be read; is it a folder?', { file });
  });
  try {
    // Zero bytes are valid UTF-8, but they mark UTF-16 or no text at all.
    if (!new Uint8Array(bytes).includes(0)) return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {}
  throw new InputError('this is not UTF-8 text; save it as plain text in UTF-8', { file });
}

function rowsOf(text: string, file: string): Row[] {
  const plain = text
    .split(/\r\r?\n|\r|\n/)
    .map((input, index) => ({ input: input.trim(), line: index + 1 }))
    .filter(({ input }) => input !== '');
  if (plain.length > MAX_LINES)
    throw new InputError(`it has ${count(plain.length, 'line')}, and the playground takes ${MAX_LINES}`, {
      file,
    });
  const isJson = /\.(jsonl?|ndjson)$/i.test(file) || plain.some(({ input }) => /^\[?\s*\{\s*"/.test(input));
  if (!isJson) return plain;
  return Array.from(readJsonl<unknown, Span[]>(text, { file, partial: true }), ({ input, output }, index) => {
    const { line } = plain[index];
    if (typeof input !== 'string') throw new InputError('"input" must be a string', { file, line });
    return { input, output, line };
  });
}

const isLabelled = (row: Row): row is Row & Example<string, Span[]> => (row.output ?? null) !== null;

/** The library checks spans as it reads examples, so the quickest training run serves as the check. */
async function checkSpans(rows: readonly Row[], file: string): Promise<void> {
  const labelled = rows.filter(isLabelled);
  if (labelled.every(({ output }) => Array.isArray(output) && output.length === 0)) return;
  const examples = labelled.map(({ input, output }) => ({ input, output }));
  try {
    await train(extractor({ templates: 'U:bias' }), examples, { learner: 'perceptron', maxPasses: 1 });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.reason, { file, line: labelled[error.place.example ?? -1]?.line });
  }
}

/** The lines of plain text, or of JSON Lines with or without spans. `file` names the source in messages. */
export async function readLines({ source, file }: { source: Blob; file: string }): Promise<Line[]> {
  const rows = rowsOf(await textOf(source, file), file);
  for (const { input, line } of rows) {
    if (input.length <= MAX_LINE_LENGTH) continue;
    const reason = `it has ${count(input.length, 'character')}, and the playground takes ${MAX_LINE_LENGTH} a line`;
    throw new InputError(reason, { file, line });
  }
  await checkSpans(rows, file);
  const lines = rows
    .map((row): Line => {
      const tokens = tokenize(row.input);
      const spans = (row.output ?? []).flatMap((span) => spanOver(tokens, span));
      spans.sort((a, b) => a.start - b.start);
      return { text: row.input, tokens, spans, state: isLabelled(row) ? 'labelled' : 'guessed' };
    })
    .filter(({ tokens }) => tokens.length > 0);
  if (lines.length === 0) throw new InputError('there is no text in it', { file });
  return lines;
}
