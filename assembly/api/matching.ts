// Matchings: the structure, and its algorithms on scores that the host wrote, which need no model.

import { Matcher } from '../inference/matching/matching';
import { MatchingRanking } from '../inference/matching/matching-n-best';
import { Doubles, Ints } from '../numeric/vector';
import { Matching } from '../structures/matching/matching';
import { answer, examples, integers, packet, useStructure } from './state';

const ends = new Ints();
const matcher = new Matcher();
const ranking = new MatchingRanking();
const matchingScores = new Doubles();

export function setMatching(): void {
  useStructure(new Matching(examples, ends));
}

/** Reads the left and the right item of each of the last `count` sites. */
export function addPairEnds(count: i32): void {
  ends.length = 2 * (examples.siteCount - count);
  ends.append(packet.take(2 * count), 2 * count);
}

/**
 * Reads the items of each pair, their scores as f64, and the pairs that are pinned. The result is up to `n` best
 * matchings, end to end; the best score is returned.
 */
export function bestMatchings(pairCount: i32, pinnedCount: i32, n: i32): f64 {
  matcher.setPairs(packet.take(2 * pairCount), pairCount);
  matcher.scores.copyOf(packet.take(2 * pairCount), pairCount);
  matcher.pinned.copyOf(packet.take(pinnedCount), pinnedCount);
  const best = ranking.run(matcher, n, integers, matchingScores);
  answer<i32>(integers);
  return best;
}

/** The result is the score of each matching of the last `bestMatchings`. */
export function bestMatchingScores(): void {
  answer<f64>(matchingScores);
}
