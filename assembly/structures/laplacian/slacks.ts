// The slacks s ≥ 0 of the interior-point method with their multipliers z ≥ 0. Each pair aims at s·z = μ, and
// linearising that gives dz = h − D·ds, with D = z/s and h = (μ − ds·dz)/s − z from the direction before.

import { Quad } from '../../numeric/simd';
import { Doubles } from '../../numeric/vector';

/** What a sweep over all slacks adds up. */
export class Totals {
  count: f64 = 0;
  objective: f64 = 0;
  /** Σ s·z. */
  gap: f64 = 0;
  /** The largest dual residual of a d or a ξ. */
  infeasibility: f64 = 0;
  /** After a step t the gap is gap + t·slope + t²·curvature. */
  slope: f64 = 0;
  curvature: f64 = 0;
  /** The largest −ds/s or −dz/z: the inverse of the longest step. */
  shrinkage: f64 = 0;
}

/** A few slacks, handled one by one. */
export class Slacks {
  readonly s: Doubles = new Doubles();
  readonly z: Doubles = new Doubles();
  readonly ds: Doubles = new Doubles();
  readonly dz: Doubles = new Doubles();

  reset(count: i32, z: f64): void {
    this.s.resize(count);
    this.z.resize(count);
    this.ds.zeros(count);
    this.dz.zeros(count);
    for (let i = 0; i < count; i++) this.z[i] = z;
  }

  move(step: f64, totals: Totals): void {
    for (let i = 0; i < this.s.length; i++) {
      this.s[i] += step * this.ds[i];
      this.z[i] += step * this.dz[i];
      this.ds[i] = 0;
      this.dz[i] = 0;
      totals.gap += this.s[i] * this.z[i];
    }
    totals.count += this.s.length;
  }

  D(i: i32): f64 {
    return this.z[i] / this.s[i];
  }

  h(i: i32, mu: f64): f64 {
    return (mu - this.ds[i] * this.dz[i]) / this.s[i] - this.z[i];
  }

  direct(i: i32, ds: f64, dz: f64, totals: Totals): void {
    this.ds[i] = ds;
    this.dz[i] = dz;
    totals.slope += this.s[i] * dz + this.z[i] * ds;
    totals.curvature += ds * dz;
    totals.shrinkage = max(totals.shrinkage, max(-ds / this.s[i], -dz / this.z[i]));
  }
}

/** How many rows are worked on at a time. */
export const BLOCK = 256;

function blockVector(): usize {
  return new Doubles().zeros(BLOCK);
}

/** Numbers for each row of the current block, by which `Rows` and the constraints over them talk. */
export class Block {
  /** The rows' places. */
  start: i32 = 0;
  count: i32 = 0;
  /** In: G′z₃, G′dz₃ and M dp. */
  readonly pull: usize = blockVector();
  readonly pullChange: usize = blockVector();
  readonly change: usize = blockVector();
  /** Out: 1/S or e/S, which G multiplies, and R. */
  readonly share: usize = blockVector();
  readonly ratio: usize = blockVector();
  /** Summed over the rows of one site, for M′ to multiply once: W, and z₁ − z₂ or h₁ − h₂ − R·e. */
  readonly weight: usize = blockVector();
  readonly force: usize = blockVector();
  readonly scratch: usize = blockVector();
}

/** Two rows lie side by side in the lanes of these eight vectors. */
const S1: usize = 0;
const S2: usize = 16;
const Z1: usize = 32;
const Z2: usize = 48;
const DS1: usize = 64;
const DS2: usize = 80;
const DZ1: usize = 96;
const DZ2: usize = 112;
const PAIR_BYTES: usize = 128;

/**
 * Variables d ≥ |r| of one cost, with r = target − M p, kept as their slacks s₁ = d − r and s₂ = d + r.
 * Below, S = D₁ + D₂, R = (D₁ − D₂)/S, W = 4·D₁·D₂/S, and e = h₁ + h₂ less the dual residual.
 */
export class Rows {
  private readonly pairs: Doubles = new Doubles();
  private cost: f64 = 0;

  /** Starts from p with M p = 0 and d = |r| + `room`, and returns Σ d. */
  reset(targets: usize, count: i32, cost: f64, room: f64, z: f64): f64 {
    this.cost = cost;
    this.pairs.zeros(8 * (count + (count & 1)));
    let total: f64 = 0;
    for (let row = 0; row < count + (count & 1); row++) {
      const r = row < count ? load<f64>(targets + ((<usize>row) << 3)) : 0;
      const lane = this.pairs.at(8 * (row & ~1) + (row & 1));
      store<f64>(lane, abs(r) - r + room, S1);
      store<f64>(lane, abs(r) + r + room, S2);
      store<f64>(lane, z, Z1);
      store<f64>(lane, z, Z2);
      if (row < count) total += abs(r) + room;
    }
    return total;
  }

  /** Clears the second lane of the pair at this byte of a block's vector if it holds no row. */
  private static mask(at: usize, end: usize): v128 {
    return i64x2.replace_lane(i64x2.splat(-1), 1, -(<i64>(at + 8 < end)));
  }

  /** Takes the step, and gives 1/S, R, W and z₁ − z₂ at the new point. */
  move(block: Block, step: f64, totals: Totals): void {
    const t = f64x2.splat(step);
    const cost = f64x2.splat(this.cost);
    const zero = f64x2.splat(0);
    const end = (<usize>block.count) << 3;
    let gap = zero;
    let slack = zero;
    let worst = zero;
    for (let at: usize = 0, pair = this.pairs.at(8 * block.start); at < end; at += 16, pair += PAIR_BYTES) {
      const s1 = f64x2.add(v128.load(pair, S1), f64x2.mul(t, v128.load(pair, DS1)));
      const s2 = f64x2.add(v128.load(pair, S2), f64x2.mul(t, v128.load(pair, DS2)));
      const z1 = f64x2.add(v128.load(pair, Z1), f64x2.mul(t, v128.load(pair, DZ1)));
      const z2 = f64x2.add(v128.load(pair, Z2), f64x2.mul(t, v128.load(pair, DZ2)));
      v128.store(pair, s1, S1);
      v128.store(pair, s2, S2);
      v128.store(pair, z1, Z1);
      v128.store(pair, z2, Z2);
      v128.store(pair, zero, DS1);
      v128.store(pair, zero, DS2);
      const mask = Rows.mask(at, end);
      const residual = f64x2.sub(f64x2.sub(cost, f64x2.add(z1, z2)), v128.load(block.pull + at));
      gap = f64x2.add(gap, v128.and(mask, f64x2.add(f64x2.mul(s1, z1), f64x2.mul(s2, z2))));
      slack = f64x2.add(slack, v128.and(mask, f64x2.add(s1, s2)));
      worst = f64x2.pmax(worst, v128.and(mask, f64x2.abs(residual)));
      const D1 = f64x2.div(z1, s1);
      const D2 = f64x2.div(z2, s2);
      const inverse = f64x2.div(f64x2.splat(1), f64x2.add(D1, D2));
      const W = f64x2.mul(f64x2.mul(f64x2.splat(4), D1), f64x2.mul(D2, inverse));
      v128.store(block.share + at, inverse);
      v128.store(block.ratio + at, f64x2.mul(f64x2.sub(D1, D2), inverse));
      v128.store(block.weight + at, f64x2.add(v128.load(block.weight + at), W));
      v128.store(block.force + at, f64x2.add(v128.load(block.force + at), f64x2.sub(z1, z2)));
    }
    totals.count += 2 * block.count;
    totals.gap += Quad.wideSum(gap);
    totals.objective += (this.cost * Quad.wideSum(slack)) / 2;
    totals.infeasibility = max(totals.infeasibility, Quad.wideMax(worst));
  }

  /**
   * Before dp and dz₃ are known, gives e/S and h₁ − h₂ − R·e, which they depend on. Once they are, with `totals`
   * to add to, sets the rows' own direction.
   */
  aim(block: Block, mu: f64, totals: Totals | null): void {
    const target = f64x2.splat(mu);
    const cost = f64x2.splat(this.cost);
    const one = f64x2.splat(1);
    const end = (<usize>block.count) << 3;
    let slope = f64x2.splat(0);
    let curvature = slope;
    let fastest = slope;
    for (let at: usize = 0, pair = this.pairs.at(8 * block.start); at < end; at += 16, pair += PAIR_BYTES) {
      const z1 = v128.load(pair, Z1);
      const z2 = v128.load(pair, Z2);
      const over1 = f64x2.div(one, v128.load(pair, S1));
      const over2 = f64x2.div(one, v128.load(pair, S2));
      const second1 = f64x2.mul(v128.load(pair, DS1), v128.load(pair, DZ1));
      const second2 = f64x2.mul(v128.load(pair, DS2), v128.load(pair, DZ2));
      const h1 = f64x2.sub(f64x2.mul(f64x2.sub(target, second1), over1), z1);
      const h2 = f64x2.sub(f64x2.mul(f64x2.sub(target, second2), over2), z2);
      const D1 = f64x2.mul(z1, over1);
      const D2 = f64x2.mul(z2, over2);
      const inverse = f64x2.div(one, f64x2.add(D1, D2));
      const residual = f64x2.sub(f64x2.sub(cost, f64x2.add(z1, z2)), v128.load(block.pull + at));
      const e = f64x2.sub(f64x2.add(h1, h2), residual);
      if (totals == null) {
        const share = f64x2.mul(e, inverse);
        const force = f64x2.sub(f64x2.sub(h1, h2), f64x2.mul(f64x2.sub(D1, D2), share));
        v128.store(block.share + at, share);
        v128.store(block.force + at, f64x2.add(v128.load(block.force + at), force));
        continue;
      }
      // The textbook's ds₁ = dd + M dp and ds₂ = dd − M dp cancel near the optimum; these forms do not.
      const f = f64x2.mul(f64x2.add(e, v128.load(block.pullChange + at)), inverse);
      const lever = f64x2.mul(f64x2.add(inverse, inverse), v128.load(block.change + at));
      const mask = Rows.mask(at, end);
      const ds1 = v128.and(mask, f64x2.add(f, f64x2.mul(D2, lever)));
      const ds2 = v128.and(mask, f64x2.sub(f, f64x2.mul(D1, lever)));
      const dz1 = v128.and(mask, f64x2.sub(h1, f64x2.mul(D1, ds1)));
      const dz2 = v128.and(mask, f64x2.sub(h2, f64x2.mul(D2, ds2)));
      v128.store(pair, ds1, DS1);
      v128.store(pair, ds2, DS2);
      v128.store(pair, dz1, DZ1);
      v128.store(pair, dz2, DZ2);
      slope = f64x2.add(slope, f64x2.add(f64x2.mul(v128.load(pair, S1), dz1), f64x2.mul(z1, ds1)));
      slope = f64x2.add(slope, f64x2.add(f64x2.mul(v128.load(pair, S2), dz2), f64x2.mul(z2, ds2)));
      curvature = f64x2.add(curvature, f64x2.add(f64x2.mul(ds1, dz1), f64x2.mul(ds2, dz2)));
      fastest = f64x2.pmin(fastest, f64x2.pmin(f64x2.mul(ds1, over1), f64x2.mul(ds2, over2)));
      fastest = f64x2.pmin(fastest, f64x2.pmin(f64x2.div(dz1, z1), f64x2.div(dz2, z2)));
    }
    if (totals == null) return;
    totals.slope += Quad.wideSum(slope);
    totals.curvature += Quad.wideSum(curvature);
    totals.shrinkage = max(totals.shrinkage, Quad.wideMax(f64x2.neg(fastest)));
  }
}
