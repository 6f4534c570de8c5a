// SVMhmm's sequences: a token on each line, and the same qid on the lines of one sequence.
import { InputError } from '../../../bindings/errors';
import type { Emit, Entry, FormatOptions, LineParser, Predictor } from '../format';
import { ask, showMarginals } from '../shared/answers';
import { parseLines } from '../shared/line-parser';
import { type Instance, labelsOf, MEDIUM, relabelled, rowParser } from './lines';

/** An empty line also ends a sequence. Comments within one come after it. */
function sequenceParser(
  options: FormatOptions,
  emit: (tokens: Instance[]) => void,
  pass?: (text: string) => void,
): LineParser {
  let tokens: Instance[] = [];
  let comments = '';
  let current: string | undefined;
  function end(): void {
    if (tokens.length > 0) emit(tokens);
    if (comments !== '') pass?.(comments);
    [tokens, comments] = [[], ''];
  }
  const { add } = rowParser(options, ([line, source, fields]) => {
    if (fields === undefined) {
      comments += `${source}\n`;
      if (tokens.length === 0 || source.trim() === '') end();
      return;
    }
    if (fields.group === undefined || fields.weight !== undefined)
      throw new InputError('a line of a chain has a qid, which names its sequence, and no cost');
    // Early releases of SVMhmm number the tokens too, as in qid:3.1.
    const [sequence] = fields.group.split('.');
    if (sequence !== current) end();
    current = sequence;
    tokens.push({ line, fields });
  });
  return { add, end };
}

const inputOf = (tokens: readonly Instance[]): unknown => tokens.map(({ fields }) => fields.input);

const linesOf =
  (tokens: readonly Instance[]): Entry['lineOf'] =>
  (position = 0): number =>
    (tokens[position] ?? tokens[0]).line;

export function* readChains(text: string, options: FormatOptions): Generator<Entry> {
  for (const tokens of parseLines<Instance[]>(text, (emit) => sequenceParser(options, emit))) {
    const output = tokens.map((token) => labelsOf(token, options)[0]);
    yield { example: { input: inputOf(tokens), output }, lineOf: linesOf(tokens) };
  }
}

export function answerChains(options: FormatOptions, emit: Emit): LineParser {
  function emitQuestion(tokens: readonly Instance[]): void {
    const input = inputOf(tokens);
    function answer(model: Predictor): string {
      const { ranks, marginals } = ask(model, input, { file: options.file, lineOf: linesOf(tokens) }, MEDIUM);
      const lines = ranks.flatMap(({ labels, note }) => [
        note ? `# ${note}\n` : '',
        ...tokens.map(({ fields }, i) =>
          relabelled(fields, [labels[i]], showMarginals(model, marginals?.[i])),
        ),
      ]);
      return lines.join('');
    }
    emit({ input, answer });
  }
  return sequenceParser(options, emitQuestion, emit);
}
