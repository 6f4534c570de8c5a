import { Parts } from '../../features/store/parts';
import { Components } from '../../inference/shared/components';
import { Incidence } from '../../numeric/incidence';
import { Packet } from '../../numeric/packet';
import { Row } from '../../numeric/simd';
import { Doubles, Ints } from '../../numeric/vector';
import { Polytope } from '../polytope';
import { Structure } from '../structure';
import { MatchingDecoder, STRIDE } from './decoder';

/** What the true output says of a pair. */
export enum Role {
  Wrong,
  Optional,
  Required,
}

/**
 * The train half of `MatchingDecoder`. z* is a largest matching of the required pairs, which has the least loss, so
 * ℓᵀ(z − z*) is never negative. The places are the connected components of the candidates, whose matchings combine freely.
 */
export class Matching extends Structure {
  /** For each site: its role, and 1 if it is in z*. */
  private readonly roles: Ints = new Ints();
  private readonly truth: Ints = new Ints();
  /** Each example's pairs in order of their components, and the component of each in that order. */
  private readonly order: Ints = new Ints();
  private readonly places: Ints = new Ints();
  private readonly components: Components = new Components();
  /** How many pairs the largest of any example has. */
  largestComponent: i32 = 0;
  private missed: f32 = 1;
  private spurious: f32 = 1;
  private readonly loads: Doubles = new Doubles();

  constructor(private readonly pairs: MatchingDecoder) {
    super(pairs);
  }

  /** Reads the cost of a missed and of a spurious pair, and then `roles`. */
  readTargets(packet: Packet): void {
    const store = this.store;
    const count = store.siteCount;
    this.missed = packet.float();
    this.spurious = packet.float();
    this.roles.copyOf(packet.take(count), count);
    this.order.length = this.places.length = 0;
    this.truth.resize(count);
    for (let example = 0; example < store.exampleCount; example++) {
      const matcher = this.pairs.open(example);
      const first = store.firstSite(example);
      const pairCount = store.nodeCount(example);
      for (let pair = 0; pair < pairCount; pair++)
        matcher.scores[pair] = f64(this.roles[first + pair] == Role.Required);
      matcher.run();
      for (let pair = 0; pair < pairCount; pair++)
        this.truth[first + pair] = i32(matcher.has(pair) && matcher.scores[pair] > 0);
      this.components.find(matcher.itemCount, this.pairs.ends.at(2 * first), pairCount);
      this.addPlaces(this.components.edges, this.components.count);
    }
  }

  private addPlaces(pairs: Incidence, count: i32): void {
    this.order.append(pairs.places.data, pairs.places.length);
    for (let place = 0; place < count; place++) {
      for (let left = pairs.degree(place); left > 0; left--) this.places.push(place);
      this.largestComponent = max(this.largestComponent, pairs.degree(place));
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
    const matcher = this.pairs.open(example);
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

  /** The pairs of each item sum to at most 1. */
  describe(example: i32, polytope: Polytope): void {
    const matcher = this.pairs.open(example);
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
    const ends = this.pairs.ends;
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
}
