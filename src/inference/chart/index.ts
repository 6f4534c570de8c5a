import type { Core } from '../../../bindings/core';
import { InputError } from '../../../bindings/errors';
import { withCore } from '../../../bindings/idle-core';
import { checkOutputCount, decodeRanked, requireOutput } from '../shared/answers';
import { laidOutLike } from '../shared/table';
import type { Given, LaidOutLike, Marginals, Scored, ScoreTable } from '../shared/types';
import { ChartInput } from './input';
import type { Item } from './rules';

/** A rule of a context-free grammar, with what each use of it adds to the score. */
export interface ParseRule<Label extends string | number = number> {
  /** The label above. */
  readonly parent: Label;
  /** One or two. Unary rules may chain, but not in a cycle. */
  readonly children: readonly Label[];
  /** The default is 0. */
  readonly score?: number;
}

/** With `labels`, a label is one of those strings. Without, it is the index of its column. */
export interface ParseOptions<Label extends string | number = number> {
  /** The name of each column. */
  readonly labels?: readonly Label[];
  /** By default any label may be over any two. */
  readonly rules?: readonly ParseRule<Given<Label>>[];
  /** The labels that may stand directly over a word. The default is those that are the parent of no rule. */
  readonly preterminals?: readonly Given<Label>[];
  /** The labels that may be the root. The default is all. */
  readonly roots?: readonly Given<Label>[];
}

/** A label over the words from `start` up to but not including `end`. Directly over a word it has no children. */
export interface Parse<Label extends string | number = number> {
  /** The label of this node. */
  label: Label;
  /** The first word, from 0. */
  start: number;
  /** One past the last word. */
  end: number;
  /** The one or two nodes below, from left to right. */
  children: Parse<Label>[];
}

/** What `insideOutside` returns. `marginals` has a row for each span. */
export interface ParseMarginals<Table> extends Marginals<Table> {
  /** How often each rule is expected to be used. */
  ruleCounts: number[];
}

/** `extraWords` is what the job takes beyond its chart. */
function withChart<Result>(input: ChartInput, extraWords: number, work: (core: Core) => Result): Result {
  return withCore(5 * input.length ** 2 * (input.width + 2) + extraWords, (core) => {
    input.chart.write(core.packet);
    core.packet.floats(input.floats);
    core.send();
    return work(core);
  });
}

const NO_PARSE = 'the rules derive no tree over these words, or only trees with a score of -Infinity';

/** The `n` trees with the highest scores, best first, or all if there are fewer. `scores` are as for `cky`. */
export function nBestParses<const Label extends string | number = number>(
  scores: ScoreTable,
  n: number,
  options: ParseOptions<Label> = {},
): Scored<Parse<Label>>[] {
  const input = new ChartInput(scores, options);
  const { chart, length, labels } = input;
  // A tree takes about as much memory as 16 labels for each word.
  const wanted = checkOutputCount(n, 16 * length, () =>
    withChart(input, 0, (core) => core.call.sumParses(length, 0)),
  );
  const { found, steps } = withChart(input, 16 * length * wanted, (core) => ({
    found: core.call.bestParses(length, Math.max(1, wanted)),
    steps: core.ints(),
  }));
  if (found === 0) throw new InputError(NO_PARSE);
  const nodeOf = (id: number, children: Parse<Label>[], { start, end }: Item): Parse<Label> => ({
    label: (labels ? labels[id] : id) as Label,
    start,
    end,
    children,
  });
  return decodeRanked(steps, Math.min(wanted, found), (derivation) => {
    const items = chart.unfold(derivation, 0, length);
    return { output: chart.assemble(items, nodeOf, () => [])[0], score: input.score(items) };
  });
}

/**
 * The tree with the highest score: the sum of its labels over their spans, and of its rules. `scores` has a column
 * for each label and a row for each span, in order of start and then end: 0–1, 0–2, …, 0–n, 1–2 and so on.
 */
export function cky<const Label extends string | number = number>(
  scores: ScoreTable,
  options: ParseOptions<Label> = {},
): Scored<Parse<Label>> {
  return nBestParses(scores, 1, options)[0];
}

/** The probability of each label over each span, and the normaliser of p(tree) = exp(score − logZ). */
export function insideOutside<Scores extends ScoreTable>(
  scores: Scores,
  options: ParseOptions<string> | ParseOptions<number> = {},
): ParseMarginals<LaidOutLike<Scores>> {
  const input = new ChartInput(scores, options);
  const { length, width } = input;
  const { logZ, padded } = withChart(input, 0, (core) => ({
    logZ: core.call.sumParses(length, 1),
    padded: core.floats(),
  }));
  requireOutput(logZ, NO_PARSE);
  const spans = (length * (length + 1)) / 2;
  const marginals = laidOutLike(scores, spans, width, (span, id) => padded[input.rowStart(span) + id]);
  return { marginals, logZ, ruleCounts: Array.from(padded.subarray(0, input.chart.slotCount)) };
}
