// One edge's step of ADMM: max θ·q + c·x − η/2·‖x‖² over distributions q on pairs of labels, where x is the two
// marginals of q side by side. It is solved by an active set. See each label of either end as a vertex and each
// active pair as an arc: the arcs form a forest, on which the optimality conditions are solved in linear time.

import { Quad, Row } from '../../numeric/simd';
import { Doubles, Floats, Ints } from '../../numeric/vector';
import { Pairs } from './pairs';

/** A gain below this share of the numbers involved is rounding error. */
const PRECISION: f32 = 2e-7;
/** The next iteration carries on where this many new pairs were not enough. */
const MAX_PIVOTS = 12;

export class EdgeProblem {
  /** c: two padded rows, with −∞ for padding and forbidden labels. */
  readonly linear: Floats = new Floats();
  /** The vertices of the pair that `best` found. */
  first: i32 = 0;
  second: i32 = 0;

  private labels: i32 = 0;
  private stride: i32 = 0;
  private isAssociative: bool = false;
  /** c − η·x */
  private readonly slopes: Floats = new Floats();
  /** By vertex. */
  private readonly trees: Ints = new Ints();
  private readonly degrees: Ints = new Ints();
  private readonly supplies: Doubles = new Doubles();
  /** By tree and end: the sum of its vertices' supplies, and their number. */
  private readonly sums: Doubles = new Doubles();
  private readonly sizes: Doubles = new Doubles();
  /** By pair: how its weight is to change. */
  private readonly changes: Doubles = new Doubles();

  prepare(labels: i32, isAssociative: bool): void {
    this.labels = labels;
    this.stride = Quad.pad(labels);
    this.isAssociative = isAssociative;
    const width = 2 * this.stride;
    this.linear.resize(width);
    this.slopes.resize(width);
    this.trees.resize(width);
    this.degrees.zeros(width);
    this.supplies.resize(width);
    this.sums.resize(width);
    this.sizes.resize(width);
    this.changes.resize(width);
  }

  /** θ of the pair of two vertices, in either order. */
  @inline
  score(table: usize, one: i32, other: i32): f32 {
    const first = min(one, other);
    const second = max(one, other) - this.stride;
    if (!this.isAssociative) return Row.get(table, first * this.stride + second);
    return first == second ? Row.get(table, first) : 0;
  }

  /** Finds the pair with the highest θ plus `rows`, and returns that sum. Padding may hold NaN, which `pmax` skips. */
  best(table: usize, rows: usize): f32 {
    const stride = this.stride;
    const bytes = Row.bytes(stride);
    const seconds = rows + bytes;
    if (this.isAssociative) return this.bestAssociative(table, rows, seconds);
    let top: f32 = -Infinity;
    let column: usize = 0;
    let tops = f32x4.splat(0);
    for (let at: usize = 0; at < bytes; at += 16) {
      let quad = f32x4.splat(-Infinity);
      for (let row = rows, cell = table + at, end = rows + Row.bytes(this.labels); row < end; row += 4) {
        quad = f32x4.pmax(quad, f32x4.add(v128.load(cell), v128.load32_splat(row)));
        cell += bytes;
      }
      quad = f32x4.pmax(f32x4.splat(-Infinity), f32x4.add(quad, v128.load(seconds + at)));
      const score = Quad.max(quad);
      if (score > top) {
        top = score;
        column = at;
        tops = quad;
      }
    }
    this.second = stride + <i32>(column >> 2) + ctz(i32x4.bitmask(f32x4.eq(tops, f32x4.splat(top))));
    this.first = -1;
    return top;
  }

  /** `best` leaves `first` to this, for most of its pairs are never used. */
  findFirst(table: usize, rows: usize): void {
    if (this.first >= 0) return;
    let top: f32 = -Infinity;
    for (let label = 0; label < this.labels; label++) {
      const score = Row.get(table, (label - 1) * this.stride + this.second) + Row.get(rows, label);
      if (score > top) {
        top = score;
        this.first = label;
      }
    }
  }

  /** The value of `best`, summed in f64. */
  exactBest(table: usize, rows: usize): f64 {
    const bytes = Row.bytes(this.stride);
    const none = f64x2.splat(-Infinity);
    let tops = none;
    for (let at: usize = 0; at < bytes; at += 8) {
      let pair = none;
      if (this.isAssociative) pair = f64x2.add(widePair(table + at), widePair(rows + at));
      else {
        for (let row = rows, cell = table + at, end = rows + Row.bytes(this.labels); row < end; row += 4) {
          pair = f64x2.pmax(pair, f64x2.add(widePair(cell), Quad.low(v128.load32_splat(row))));
          cell += bytes;
        }
      }
      tops = f64x2.pmax(tops, f64x2.add(pair, widePair(rows + bytes + at)));
    }
    const top = Quad.wideMax(tops);
    if (!this.isAssociative) return top;
    return max(top, <f64>Row.max(rows, this.stride) + <f64>Row.max(rows + bytes, this.stride));
  }

  /** Moves `pairs`, a distribution on permitted pairs, and its `marginals` to the optimum. Returns false if they stay. */
  solve(table: usize, pairs: usize, marginals: usize, penalty: f32): bool {
    const width = 2 * this.stride;
    const linear = this.linear.data;
    const slopes = this.slopes.data;
    const head = Pairs.at(pairs, 0);
    const pull = f32x4.splat(-penalty);
    let hasMoved = false;
    for (let pivots = 0; ; pivots++) {
      if (hasMoved || Pairs.count(pairs) > 1) {
        this.solveActiveSet(table, pairs, penalty);
        Pairs.writeMarginals(pairs, marginals, width);
        hasMoved = true;
      }
      if (pivots == MAX_PIVOTS) break;
      for (let at: usize = 0; at < Row.bytes(width); at += 16)
        v128.store(slopes + at, Quad.addProduct(v128.load(linear + at), pull, v128.load(marginals + at)));
      const top = this.best(table, slopes);
      const leafSlope = Row.get(slopes, Pairs.leaf(head));
      const parentSlope = Row.get(slopes, Pairs.parent(head));
      const active = this.score(table, Pairs.leaf(head), Pairs.parent(head)) + leafSlope + parentSlope;
      if (!(top - active > PRECISION * (2 * penalty + abs(top) + abs(leafSlope) + abs(parentSlope)))) break;
      this.findFirst(table, slopes);
      if (!this.enter(pairs)) break;
      hasMoved = true;
    }
    return hasMoved;
  }

  /** Agreeing scores 0 or more, so the best pair either agrees or has the best label of each end. */
  private bestAssociative(table: usize, rows: usize, seconds: usize): f32 {
    const firstTop = Row.max(rows, this.stride);
    const secondTop = Row.max(seconds, this.stride);
    let top = firstTop + secondTop;
    this.first = Row.indexOf(rows, firstTop);
    this.second = this.stride + Row.indexOf(seconds, secondTop);
    for (let at: usize = 0; at < Row.bytes(this.stride); at += 16) {
      const sums = f32x4.add(f32x4.add(v128.load(table + at), v128.load(rows + at)), v128.load(seconds + at));
      const score = Quad.max(f32x4.pmax(f32x4.splat(-Infinity), sums));
      if (score > top) {
        top = score;
        this.first = <i32>(at >> 2) + ctz(i32x4.bitmask(f32x4.eq(sums, f32x4.splat(score))));
        this.second = this.stride + this.first;
      }
    }
    return top;
  }

  /** Finds the best weights for the active pairs, dropping those that reach 0, so that all have one slope. */
  private solveActiveSet(table: usize, pairs: usize, penalty: f64): void {
    const stride = this.stride;
    const trees = this.trees;
    const supplies = this.supplies;
    const sums = this.sums;
    const sizes = this.sizes;
    const head = Pairs.at(pairs, 0);
    const inverse = 1 / penalty;
    while (Pairs.count(pairs) > 2) {
      const end = Pairs.end(pairs);
      for (let pair = head; pair < end; pair += 8) trees[Pairs.parent(pair)] = -1;
      // A vertex's supply is its marginal, but for a shift that the vertices of one tree and end share.
      let groups = 0;
      for (let pair = end - 8; pair >= head; pair -= 8) {
        const leaf = Pairs.leaf(pair);
        const parent = Pairs.parent(pair);
        if (trees[parent] < 0) {
          trees[parent] = groups + i32(parent >= stride);
          supplies[parent] = sums[groups] = sums[groups + 1] = 0;
          sizes[trees[parent]] = 1;
          sizes[trees[parent] ^ 1] = 0;
          groups += 2;
        }
        const group = trees[parent] ^ 1;
        const supply = this.total(table, pair) * inverse - supplies[parent];
        trees[leaf] = group;
        supplies[leaf] = supply;
        sums[group] += supply;
        sizes[group] += 1;
      }
      // A tree with R and C vertices, whose supplies have the means a and b, gets the mass (a + b − τ)/(1/R + 1/C).
      let total: f64 = -1;
      let totalShare: f64 = 0;
      for (let group = 0; group < groups; group += 2) {
        const share = 1 / (sizes[group] + sizes[group + 1]);
        total += (sums[group] * sizes[group + 1] + sums[group + 1] * sizes[group]) * share;
        totalShare += sizes[group] * sizes[group + 1] * share;
      }
      const slope = total / totalShare;
      for (let group = 0; group < groups; group += 2) {
        const shift =
          (sums[group] - sums[group + 1] + slope * sizes[group + 1]) / (sizes[group] + sizes[group + 1]);
        sums[group] = shift;
        sums[group + 1] = slope - shift;
      }
      let isInside = true;
      for (let pair = head, index = 0; pair < end; pair += 8, index++) {
        const leaf = Pairs.leaf(pair);
        const weight = supplies[leaf] - sums[trees[leaf]];
        supplies[Pairs.parent(pair)] -= weight;
        this.changes[index] = weight - Pairs.weight(pair);
        if (weight <= 0) isInside = false;
      }
      if (isInside) {
        for (let pair = head, index = 0; pair < end; pair += 8, index++)
          Pairs.setWeight(pair, <f32>(Pairs.weight(pair) + this.changes[index]));
        return;
      }
      this.stepToBoundary(pairs);
    }
    if (Pairs.count(pairs) == 2) this.solveTwoPairs(table, pairs, inverse);
    if (Pairs.count(pairs) == 1) Pairs.setWeight(head, 1);
  }

  /** The commonest case has a closed form. */
  private solveTwoPairs(table: usize, pairs: usize, inverse: f64): void {
    const one = Pairs.at(pairs, 0);
    const other = Pairs.at(pairs, 1);
    // In peeling order, only the first pair's parent can be in the second.
    const isJoined = Pairs.parent(one) == Pairs.leaf(other) || Pairs.parent(one) == Pairs.parent(other);
    const shift = (this.total(table, one) - this.total(table, other)) * inverse * (isJoined ? 0.5 : 0.25);
    Pairs.setWeight(one, <f32>(0.5 + shift));
    Pairs.setWeight(other, <f32>(0.5 - shift));
    if (abs(shift) >= 0.5) Pairs.remove(pairs, shift > 0 ? other : one);
  }

  /** θ + c of a pair. */
  @inline
  private total(table: usize, pair: usize): f64 {
    const leaf = Pairs.leaf(pair);
    const parent = Pairs.parent(pair);
    return <f64>this.score(table, leaf, parent) + this.linear[leaf] + this.linear[parent];
  }

  /** Follows `changes` until a weight is 0, drops that pair, and returns the length of the step. */
  private stepToBoundary(pairs: usize): f64 {
    const changes = this.changes;
    const count = Pairs.count(pairs);
    let step: f64 = Infinity;
    let blocking = 0;
    for (let index = 0; index < count; index++) {
      const weight: f64 = Pairs.weight(Pairs.at(pairs, index));
      const room = changes[index] < 0 ? weight / -changes[index] : weight + changes[index] > 0 ? Infinity : 1;
      if (room < step) {
        step = room;
        blocking = index;
      }
    }
    for (let index = 0; index < count; index++) {
      const pair = Pairs.at(pairs, index);
      Pairs.setWeight(pair, <f32>max(0, Pairs.weight(pair) + step * changes[index]));
    }
    Pairs.remove(pairs, Pairs.at(pairs, blocking));
    return step;
  }

  /** Makes the pair that `best` found active, unless it is already. */
  private enter(pairs: usize): bool {
    const first = this.first;
    const second = this.second;
    const supplies = this.supplies;
    const head = Pairs.at(pairs, 0);
    const end = Pairs.end(pairs);
    let metEnds = 0;
    for (let pair = head; pair < end; pair += 8) {
      const leaf = Pairs.leaf(pair);
      const parent = Pairs.parent(pair);
      const ends = i32(min(leaf, parent) == first) | (i32(max(leaf, parent) == second) << 1);
      if (ends == 3) return false;
      metEnds |= ends;
      supplies[leaf] = supplies[parent] = 0;
    }
    let weight: f64 = 0;
    if (metEnds == 3 && Pairs.count(pairs) > 2 && (this.trees[first] ^ 1) == this.trees[second]) {
      // It closes a cycle. Weight goes round that, which leaves the marginals alone, until another pair has none.
      supplies[first] = supplies[second] = -1;
      for (let pair = head, index = 0; pair < end; pair += 8, index++) {
        this.changes[index] = supplies[Pairs.leaf(pair)];
        supplies[Pairs.parent(pair)] -= this.changes[index];
      }
      weight = this.stepToBoundary(pairs);
    }
    Pairs.add(pairs, first, second, <f32>weight);
    if (metEnds != 0) this.sortForPeeling(pairs);
    return true;
  }

  private sortForPeeling(pairs: usize): void {
    const degrees = this.degrees;
    const end = Pairs.end(pairs);
    for (let pair = Pairs.at(pairs, 0); pair < end; pair += 8) {
      degrees[Pairs.leaf(pair)] += 1;
      degrees[Pairs.parent(pair)] += 1;
    }
    for (let next = Pairs.at(pairs, 0); next < end; next += 8) {
      let pair = next;
      while (degrees[Pairs.leaf(pair)] > 1 && degrees[Pairs.parent(pair)] > 1) pair += 8;
      if (degrees[Pairs.leaf(pair)] > 1) store<u32>(pair, rotl<u32>(load<u32>(pair), 16));
      degrees[Pairs.leaf(pair)] -= 1;
      degrees[Pairs.parent(pair)] -= 1;
      const peeled = load<u64>(pair);
      store<u64>(pair, load<u64>(next));
      store<u64>(next, peeled);
    }
  }
}

/** Two f32 from memory, as f64. */
function widePair(address: usize): v128 {
  return Quad.low(v128.load64_zero(address));
}
