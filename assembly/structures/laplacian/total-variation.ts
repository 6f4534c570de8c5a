// Finds the largest y that minimises
//   Σ up_u·max(y_u − a_u, 0) + down_u·max(a_u − y_u, 0) + Σ |w_uv|·|y_u − y_v|.
// Each set {y > t} is a minimum cut, and the sets are nested, so a cut at the median splits the nodes into two
// problems that go on from the same flow. Each y_u is the a of some node, its anchor. Only a node whose own a
// lies in the range left to its part can be that part's anchor, so the bisection is over those candidates.
// Parts also fall into connected components, each with fewer candidates and small enough for the cache.

import { now } from '../../host';
import { Doubles, Ints } from '../../numeric/vector';
import { FAR, Longs, Preflow } from './preflow';
import { sortIndices } from './ranking';

/** Costs are rounded to whole multiples of 2⁻³⁰, which makes the flow exact. */
const FINEST_SCALE = <f64>(1 << 30);
/** What the scaled capacities at one node may add up to, with room to spare in an i64. */
const MAX_LOAD: f64 = 1e18;
/** How many nodes to visit between looks at the clock. */
const CLOCK_INTERVAL = 1 << 14;
/** A smaller part is cut sooner than its components are found. */
const SMALL_PART = 32;

export class TotalVariation {
  readonly anchors: Ints = new Ints();
  private readonly flow: Preflow = new Preflow();
  private readonly capacities: Longs = new Longs();
  private readonly loads: Doubles = new Doubles();
  /** up + down: how far a node's supply moves when the threshold passes its a. */
  private readonly swings: Longs = new Longs();
  /** The nodes, with those of each part together. */
  private readonly members: Ints = new Ints();
  /** The same for the candidates, in the order of a. */
  private readonly candidates: Ints = new Ints();
  private readonly spare: Ints = new Ints();
  private readonly memberEnds: Ints = new Ints();
  private readonly candidateEnds: Ints = new Ints();
  /** A stack of the parts yet to cut: the start and end of their members, and of their candidates. */
  private readonly parts: Ints = new Ints();

  /** `slopes` has up and down for each node, or is 0 if all are 1. Infinite slopes pin a node to its a. */
  begin(nodeCount: i32, values: usize, slopes: usize, edgeCount: i32, ends: usize, weights: usize): void {
    const scale = this.setCapacities(nodeCount, slopes, edgeCount, ends, weights);
    this.flow.build(nodeCount, ends, this.capacities);
    this.anchors.resize(nodeCount);
    this.swings.resize(nodeCount);
    this.members.resize(nodeCount);
    this.spare.resize(nodeCount);
    for (let u = 0; u < nodeCount; u++) {
      const down = this.slopeAt(u, slopes, 1, scale);
      this.swings[u] = this.slopeAt(u, slopes, 0, scale) + down;
      this.flow.excess[u] = down;
      this.members[u] = u;
    }
    sortIndices(values, nodeCount, this.candidates);
    this.parts.length = 0;
    this.addPart(0, nodeCount, 0, nodeCount, false);
  }

  /** Returns whether the anchors are complete. */
  resume(deadline: f64): bool {
    const parts = this.parts;
    for (let visits = 0; parts.length > 0; ) {
      if (visits > CLOCK_INTERVAL) {
        if (now() > deadline) return false;
        visits = 0;
      }
      const top = parts.length - 4;
      const start = parts[top];
      const end = parts[top + 1];
      visits += end - start;
      if (!this.flow.advance(this.members.at(start), end - start)) continue;
      parts.length = top;
      this.split(start, end, parts[top + 2], parts[top + 3]);
    }
    return true;
  }

  /** Returns the scale that turns a cost into a whole number. */
  private setCapacities(nodeCount: i32, slopes: usize, edgeCount: i32, ends: usize, weights: usize): f64 {
    // No cut takes an edge that outweighs all slopes together, so more weight than that changes nothing.
    let ceiling = <f64>(2 * nodeCount);
    let heaviest: f64 = 0;
    for (let i = 0; slopes != 0 && i < 2 * nodeCount; i++) {
      const slope = load<f64>(slopes + ((<usize>i) << 3));
      ceiling += slope;
      if (isFinite(slope)) heaviest = max(heaviest, slope);
    }
    const loads = this.loads;
    loads.zeros(nodeCount);
    for (let i = 0; i < 2 * edgeCount; i++)
      loads[load<i32>(ends + ((<usize>i) << 2))] += min(
        abs(load<f64>(weights + ((<usize>(i >> 1)) << 3))),
        ceiling,
      );
    for (let u = 0; u < nodeCount; u++) if (loads[u] > heaviest) heaviest = loads[u];
    let scale = FINEST_SCALE;
    while (heaviest * scale > MAX_LOAD) scale /= 2;
    this.capacities.resize(edgeCount);
    for (let edge = 0; edge < edgeCount; edge++)
      this.capacities[edge] = <i64>(
        nearest(scale * min(abs(load<f64>(weights + ((<usize>edge) << 3))), ceiling))
      );
    return scale;
  }

  private slopeAt(node: i32, slopes: usize, side: i32, scale: f64): i64 {
    const slope = slopes ? load<f64>(slopes + ((<usize>(2 * node + side)) << 3)) : 1;
    return isFinite(slope) ? <i64>nearest(scale * slope) : this.flow.capacityAt(node) + 1;
  }

  /** The last threshold was just above all of the part's candidates if `isLow`, and else just below. */
  private addPart(start: i32, end: i32, first: i32, last: i32, isLow: bool): void {
    if (start == end) return;
    const candidates = this.candidates;
    if (last - first <= 1) {
      for (let i = start; i < end; i++) this.anchors[this.members[i]] = candidates[first];
      return;
    }
    const middle = (first + last) >> 1;
    const stop = isLow ? last : middle;
    for (let i = isLow ? middle : first; i < stop; i++) {
      const u = candidates[i];
      this.flow.excess[u] += isLow ? this.swings[u] : -this.swings[u];
    }
    const part = this.parts.extend(4);
    store<i32>(part, start);
    store<i32>(part, end, 4);
    store<i32>(part, first, 8);
    store<i32>(part, last, 12);
  }

  private split(start: i32, end: i32, first: i32, last: i32): void {
    const members = this.members;
    const height = this.flow.height;
    let border = start;
    let highCount = 0;
    for (let i = start; i < end; i++) {
      const u = members[i];
      const isHigh = <i32>(height[u] == FAR);
      members[border] = u;
      this.spare[highCount] = u;
      border += 1 - isHigh;
      highCount += isHigh;
    }
    memory.copy(members.at(border), this.spare.data, (<usize>highCount) << 2);
    if (highCount < border - start) this.flow.separate(members.at(border), highCount, true);
    else this.flow.separate(members.at(start), border - start, false);
    const middle = (first + last) >> 1;
    const lowEnd = this.keepCandidates(first, middle, false);
    const highEnd = this.keepCandidates(middle, last, true);
    this.addComponents(start, border, first, lowEnd, true);
    this.addComponents(border, end, middle, highEnd, false);
  }

  private addComponents(start: i32, end: i32, first: i32, last: i32, isLow: bool): void {
    const isWorthIt = last - first > 1 && end - start >= SMALL_PART;
    const count = isWorthIt ? this.flow.numberComponents(this.members.at(start), end - start) : 1;
    if (count == 1) {
      this.addPart(start, end, first, last, isLow);
      return;
    }
    const fallback = this.candidates[first];
    this.sortByComponent(this.members, start, end, count, this.memberEnds);
    this.sortByComponent(this.candidates, first, last, count, this.candidateEnds);
    for (let i = 0; i < count; i++) {
      // Only slopes of 0 leave a component without a candidate, and then any will do.
      if (this.candidateEnds[i] > first)
        this.addPart(start, this.memberEnds[i], first, this.candidateEnds[i], isLow);
      else for (let j = start; j < this.memberEnds[i]; j++) this.anchors[this.members[j]] = fallback;
      start = this.memberEnds[i];
      first = this.candidateEnds[i];
    }
  }

  /** A stable counting sort of some of `nodes`, which leaves in `ends` where each component ends. */
  private sortByComponent(nodes: Ints, start: i32, end: i32, count: i32, ends: Ints): void {
    const component = this.flow.height;
    ends.zeros(count + 1);
    ends[0] = start;
    for (let i = start; i < end; i++) ends[component[nodes[i]] + 1] += 1;
    for (let i = 0; i < count; i++) ends[i + 1] += ends[i];
    for (let i = start; i < end; i++) {
      const place = ends[component[nodes[i]]];
      this.spare[place] = nodes[i];
      ends[component[nodes[i]]] = place + 1;
    }
    memory.copy(nodes.at(start), this.spare.at(start), (<usize>(end - start)) << 2);
  }

  /** Keeps those on one side of the cut and returns their end. If none is left, the first stays in its place. */
  private keepCandidates(first: i32, last: i32, areHigh: bool): i32 {
    const candidates = this.candidates;
    let end = first;
    for (let i = first; i < last; i++)
      if ((this.flow.height[candidates[i]] == FAR) == areHigh) candidates[end++] = candidates[i];
    return end;
  }
}
