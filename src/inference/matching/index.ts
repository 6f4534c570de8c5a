import { InputError } from '../../../bindings/errors';
import { withCore } from '../../../bindings/idle-core';
import { mustBe } from '../../base/checks';
import { isRecord } from '../../base/values';
import { checkOutputCount, decodeRanked } from '../shared/answers';
import { A_SCORE, isScore, Table } from '../shared/table';
import type { Scored, ScoreTable } from '../shared/types';
import { Candidates, checkPairCount, pairsOf } from './candidates';
import { type ItemId, type MatchingConstraints, showPair } from './pairs';

/** The pairs that may be matched, each once, as `[left, right, score]`. `-Infinity` forbids. */
export interface ScoredPairs {
  /** A left id, a right id and a score for each. An id is a string or a number. */
  readonly pairs: readonly (readonly ItemId[])[];
}

/** The ids of a table are the indices of its rows and columns. */
type IdOf<Scores> = Scores extends { readonly pairs: readonly (infer Pair extends readonly ItemId[])[] }
  ? [left: Pair[0], right: Pair[1]]
  : [left: number, right: number];

function readPairs(input: unknown): [Candidates, Float64Array] {
  const pairs = pairsOf(input, 'score');
  const scores = Float64Array.from(pairs, (pair, position) => {
    if (isScore(pair[2])) return pair[2];
    throw mustBe(`the score of ${showPair(pair)}`, A_SCORE, pair[2], { position });
  });
  return [Candidates.of(pairs), scores];
}

function readTable(input: unknown): [Candidates, Float64Array] {
  const table = new Table(input, 'scores');
  const { rows, columns = 0 } = table;
  checkPairCount(rows * columns);
  const scores = new Float64Array(rows * columns);
  for (let row = 0; row < rows; row++)
    table.readRow(row, scores.subarray(row * columns, (row + 1) * columns));
  const idAt = (cell: number, side: number): number =>
    side === 0 ? Math.floor(cell / columns) : cell % columns;
  return [new Candidates(scores.length, idAt), scores];
}

/** The `n` matchings with the highest scores, best first, or all if there are fewer. */
export function nBestMatchings<Scores extends ScoredPairs | ScoreTable>(
  scores: Scores,
  n: number,
  constraints: MatchingConstraints = {},
): Scored<IdOf<Scores>[]>[] {
  const [candidates, values] =
    isRecord(scores) && !('data' in scores) ? readPairs(scores) : readTable(scores);
  const { count, ends, leftCount } = candidates;
  const { pinned, forbidden } = candidates.readConstraints(constraints);
  for (const pair of forbidden) values[pair] = -Infinity;
  const wanted = checkOutputCount(n, count, () => candidates.logCountBound());
  // A pair takes about 12 words, and a matching its left items and about 16 words of bookkeeping.
  const { best, encoded, totals } = withCore(12 * count + wanted * (leftCount + 16), (core) => {
    core.packet.ints(ends);
    core.packet.bytes(new Uint8Array(values.buffer));
    core.packet.ints(pinned);
    const best = core.send().bestMatchings(count, pinned.length, wanted);
    const encoded = core.ints().slice();
    core.call.bestMatchingScores();
    return { best, encoded, totals: core.doubles() };
  });
  if (best === -Infinity)
    throw new InputError(
      `a pair in ${constraints.required ? 'required' : 'allowed'} has a score of -Infinity`,
    );
  return decodeRanked(encoded, totals.length, (one, rank) => ({
    output: candidates.decode(one) as IdOf<Scores>[],
    score: totals[rank],
  }));
}

/**
 * The pairs with the highest sum of scores among those in which no item occurs twice. An item that stays unmatched
 * adds 0. A table has a row for each left item and a column for each right one.
 */
export function bestMatching<Scores extends ScoredPairs | ScoreTable>(
  scores: Scores,
  constraints: MatchingConstraints = {},
): Scored<IdOf<Scores>[]> {
  return nBestMatchings(scores, 1, constraints)[0];
}
