// The algorithms for matchings on scores that the host wrote, which need no model.

import { answer, figures, integers, packet } from '../../io';
import { Matcher } from './matching';
import { MatchingRanking } from './n-best';

const matcher = new Matcher();
const ranking = new MatchingRanking();

/**
 * Reads the items of each pair, their scores as f64, and the pairs that are pinned. The result is up to `n` best
 * matchings, end to end; the best score is returned.
 */
export function bestMatchings(pairCount: i32, pinnedCount: i32, n: i32): f64 {
  matcher.setPairs(packet.take(2 * pairCount), pairCount);
  matcher.scores.copyOf(packet.take(2 * pairCount), pairCount);
  matcher.pinned.copyOf(packet.take(pinnedCount), pinnedCount);
  const best = ranking.run(matcher, n, integers, figures);
  answer<i32>(integers);
  return best;
}

/** The result is the score of each matching of the last `bestMatchings`. */
export function bestMatchingScores(): void {
  answer<f64>(figures);
}
