// SVMhmm's sequences: a token on each line, and the same qid on the lines of one sequence.

import { InputError } from '../../../bindings/errors';
import type { Emit, Entry, FormatOptions, LineParser, Predictor } from '../format';
import { type Prediction, question, showMarginals } from '../shared/answers';
import { linesOf, parseLines } from '../shared/line-parser';
import { type Instance, instanceParser, labelsOf, relabelled, rule } from './lines';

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
  const { add } = instanceParser(options, (token, source) => {
    if (token === undefined) {
      comments += `${source}\n`;
      if (tokens.length === 0 || source.trim() === '') end();
      return;
    }
    if (token.group === undefined || token.weight !== undefined)
      throw new InputError('a line of a chain has a qid, which names its sequence, and no cost');
    // Early releases of SVMhmm number the tokens too, as in qid:3.1.
    const [sequence] = token.group.split('.');
    if (sequence !== current) end();
    current = sequence;
    tokens.push(token);
  });
  return { add, end };
}

const inputOf = (tokens: readonly Instance[]): unknown => tokens.map(({ input }) => input);

export function* readChains(text: string, options: FormatOptions): Generator<Entry> {
  for (const tokens of parseLines<Instance[]>(text, (emit) => sequenceParser(options, emit))) {
    const output = tokens.map((token) => labelsOf(token, options)[0]);
    yield { example: { input: inputOf(tokens), output }, lineOf: linesOf(tokens) };
  }
}

export function answerChains(options: FormatOptions, emit: Emit): LineParser {
  function ask(tokens: readonly Instance[]): void {
    function write({ labels, note, marginals }: Prediction, model: Predictor): string {
      const lines = tokens.map((token, i) =>
        relabelled(token, [labels[i]], showMarginals(model, marginals?.[i])),
      );
      return (note ? `# ${note}\n` : '') + lines.join('');
    }
    emit(question(inputOf(tokens), { file: options.file, lineOf: linesOf(tokens), rule }, write));
  }
  return sequenceParser(options, ask, emit);
}
