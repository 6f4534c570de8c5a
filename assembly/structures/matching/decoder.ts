import { Store } from '../../features/store/store';
import { Matcher } from '../../inference/matching/matching';
import { MatchingRanking } from '../../inference/matching/n-best';
import { Packet } from '../../numeric/packet';
import { Row } from '../../numeric/simd';
import { Doubles, Ints } from '../../numeric/vector';
import { Decoder } from '../../predict/decoder';

/** A site's one state, and its padding. */
export const STRIDE = 4;

/** Pairs of a left and a right item, no item being in two. Each candidate pair is a site with one state. */
export class MatchingDecoder extends Decoder {
  private readonly matcher: Matcher = new Matcher();
  private readonly ranking: MatchingRanking = new MatchingRanking();
  /** What `constrain` read, until the scores are made anew. */
  private readonly pinned: Ints = new Ints();

  /** `ends` has the left and the right item of each site, numbered within its example. */
  constructor(
    store: Store,
    readonly ends: Ints,
  ) {
    super(store);
    store.table(0).setShape(1, 1);
  }

  /** An output is encoded as the pair of each left item, or −1. */
  decode(example: i32, scores: usize, output: Ints): f64 {
    if (!this.load(example, scores)) return NaN;
    const score = this.matcher.run();
    output.copyOf(this.matcher.mates.data, this.matcher.leftCount);
    return score;
  }

  nBest(example: i32, scores: usize, n: i32, outputs: Ints, outputScores: Doubles): f64 {
    return this.load(example, scores) ? this.ranking.run(this.matcher, n, outputs, outputScores) : NaN;
  }

  /** Reads two counted lists of pairs: those that must be matched, and those that must not. */
  constrain(_example: i32, scores: usize, packet: Packet): void {
    const count = packet.int();
    this.pinned.copyOf(packet.take(count), count);
    for (let left = packet.int(); left > 0; left--) Row.set(scores, STRIDE * packet.int(), -Infinity);
  }

  applyRules(_example: i32, _scores: usize): void {
    this.pinned.length = 0;
  }

  open(example: i32): Matcher {
    this.matcher.setPairs(this.ends.at(2 * this.store.firstSite(example)), this.store.nodeCount(example));
    return this.matcher;
  }

  /** Gives the matcher the example's scores and pins. False if a score has overflowed. */
  private load(example: i32, scores: usize): bool {
    const matcher = this.open(example);
    matcher.pinned.copy(this.pinned);
    for (let pair = 0; pair < matcher.scores.length; pair++) {
      matcher.scores[pair] = Row.get(scores, STRIDE * pair);
      if (!(matcher.scores[pair] < Infinity)) return false;
    }
    return true;
  }
}
