import { Parts } from '../../features/store/parts';
import { Store } from '../../features/store/store';
import { Matcher } from '../../inference/matching/matching';
import { MatchingRanking } from '../../inference/matching/matching-n-best';
import { Packet } from '../../numeric/packet';
import { Row } from '../../numeric/simd';
import { Doubles, Ints } from '../../numeric/vector';
import { Polytope } from '../polytope';
import { Structure } from '../structure';

/** What the true output says of a pair. */
export enum Role {
  Wrong,
  Optional,
  Required,
}

/** A site's one state, and its padding. */
const STRIDE = 4;

/**
 * Pairs of a left and a right item, no item being in two. Each candidate pair is a site with one state. z* is a
 * largest matching of the required pairs, which has the least loss, so ℓᵀ(z − z*) is never negative. The places
 * are the connected components of the candidates, whose matchings combine freely.
 */
export class Matching extends Structure {
  private readonly matcher: Matcher = new Matcher();
  private readonly ranking: MatchingRanking = new MatchingRanking();
  /** For each site: its role, and 1 if it is in z*. */
  private readonly roles: Ints = new Ints();
  private readonly truth: Ints = new Ints();
  /** Each example's pairs in order of their components, and the component of each in that order. */
  private readonly order: Ints = new Ints();
  private readonly places: Ints = new Ints();
  private missed: f32 = 1;
  private spurious: f32 = 1;
  /** What `constrain` read, until the scores are made anew. */
  private readonly pinned: Ints = new Ints();
  private readonly loads: Doubles = new Doubles();

  /** `ends` has the left and the right item of each site, numbered within its example. */
  constructor(
    store: Store,
    private readonly ends: Ints,
  ) {
    super(store);
    store.table(0).setShape(1, 1);
  }

  /** Reads the cost of a missed and of a spurious pair, and then `roles`, `order` and `places`. */
  readTargets(packet: Packet): void {
    const store = this.store;
    const count = store.siteCount;
    this.missed = packet.float();
    this.spurious = packet.float();
    this.roles.copyOf(packet.take(count), count);
    this.order.copyOf(packet.take(count), count);
    this.places.copyOf(packet.take(count), count);
    this.truth.resize(count);
    for (let example = 0; example < store.exampleCount; example++) {
      const matcher = this.open(example);
      const first = store.firstSite(example);
      const pairCount = store.nodeCount(example);
      for (let pair = 0; pair < pairCount; pair++)
        matcher.scores[pair] = f64(this.roles[first + pair] == Role.Required);
      matcher.run();
      for (let pair = 0; pair < pairCount; pair++)
        this.truth[first + pair] = i32(matcher.has(pair) && matcher.scores[pair] > 0);
    }
  }

  target(example: i32, parts: Parts): void {
    parts.clear();
    for (let site = this.store.firstSite(example); site < this.store.firstSite(example + 1); site++)
      if (this.truth[site] != 0) parts.add(site, 0, 1);
  }

  placeCount(example: i32): i32 {
    return this.store.nodeCount(example) == 0 ? 1 : this.places[this.store.firstSite(example + 1) - 1] + 1;
  }

  violate(example: i32, scores: usize, lossScale: f32, difference: Parts, _longestPiece: i32): f64 {
    const matcher = this.open(example);
    const first = this.store.firstSite(example);
    const end = this.store.firstSite(example + 1);
    for (let site = first; site < end; site++) {
      const score: f64 = Row.get(scores, STRIDE * (site - first));
      matcher.scores[site - first] = score + <f64>lossScale * this.lossOf(example, site);
    }
    matcher.run();
    difference.clear();
    let loss: f64 = 0;
    for (let i = first, listed = 0; i < end; i++) {
      const site = first + this.order[i];
      const amount = <f32>(this.truth[site] - i32(matcher.has(site - first)));
      if (amount != 0) {
        difference.add(site, 0, amount);
        loss -= amount * this.lossOf(example, site);
      }
      const place = this.places[i];
      if (difference.count == listed || (i + 1 < end && this.places[i + 1] == place)) continue;
      difference.endPiece(place, place, loss);
      listed = difference.count;
      loss = 0;
    }
    // The perceptron takes any difference for a mistake, and one that costs nothing is none.
    if (lossScale == 0 && difference.loss == 0) difference.clear();
    return max(0, lossScale * difference.loss - difference.dot(this.store, scores));
  }

  addLoss(example: i32, scores: usize, scale: f32): void {
    const first = this.store.firstSite(example);
    for (let pair = 0; pair < this.store.nodeCount(example); pair++)
      Row.bump(scores, STRIDE * pair, scale * this.lossOf(example, first + pair));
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

  /** The pairs of each item sum to at most 1. */
  describe(example: i32, polytope: Polytope): void {
    const matcher = this.open(example);
    for (let pair = 0; pair < this.store.nodeCount(example); pair++) {
      polytope.addPart(STRIDE * pair);
      polytope.endVariable();
    }
    const incidence = matcher.incidence;
    for (let item = 0; item < matcher.itemCount; item++) {
      for (let i = incidence.starts[item]; i < incidence.starts[item + 1]; i++)
        polytope.addTerm(incidence.places[i] >> 1, 1);
      polytope.endRow(1, true);
    }
  }

  /** Divides each pair by the larger of its two items' sums, where that is above 1. */
  repair(example: i32, z: usize): void {
    const ends = this.ends;
    const loads = this.loads;
    const first = 2 * this.store.firstSite(example);
    const count = 2 * this.store.nodeCount(example);
    loads.zeros(count);
    for (let i = 0; i < count; i++) loads[ends[first + i]] += Row.get(z, i >> 1);
    for (let i = 0; i < count; i += 2) {
      const load = max(loads[ends[first + i]], loads[ends[first + i + 1]]);
      if (load > 1) Row.set(z, i >> 1, <f32>(Row.get(z, i >> 1) / load));
    }
  }

  /** ℓ */
  @inline
  private lossOf(example: i32, site: i32): f32 {
    const role = this.roles[site];
    if (role == Role.Wrong) return this.layers.loss(example, this.spurious);
    return role == Role.Required ? -this.layers.loss(example, this.missed) : 0;
  }

  private open(example: i32): Matcher {
    this.matcher.setPairs(this.ends.at(2 * this.store.firstSite(example)), this.store.nodeCount(example));
    return this.matcher;
  }

  /** Gives the matcher the example's scores and pins. False if a score has overflowed. */
  private load(example: i32, scores: usize): bool {
    const matcher = this.open(example);
    matcher.pinned.copyOf(this.pinned.data, this.pinned.length);
    for (let pair = 0; pair < matcher.scores.length; pair++) {
      matcher.scores[pair] = Row.get(scores, STRIDE * pair);
      if (!(matcher.scores[pair] < Infinity)) return false;
    }
    return true;
  }
}
