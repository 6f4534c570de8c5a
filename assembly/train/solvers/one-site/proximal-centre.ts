// Where classes overlap, the examples' terms in η = Σ cost_i·F_i·(z* − α_i) nearly cancel. A step on one example then
// moves the weights far more than it moves the dual, and shares take dozens of passes to grow. The method of
// multipliers mends that: steps are taken for the prior plus κ·‖w − c‖²/2σ², where
//
//     w = (σ²η + κc)/(1 + κ),
//
// so they are 1 + κ times as long, and the centre c follows w. Any α bounds the first problem from below, and at
// c = w the two problems have one optimum. As a running mean of w, the centre has less noise, so it is the model.
// But where κ is 0, as in separable text, a mean only lags, and keeps the weights that w has dropped.

import { Archive } from '../../../numeric/archive';
import { Quad, Row } from '../../../numeric/simd';
import { Floats } from '../../../numeric/vector';
import { LinearFeatures } from '../../features/linear';

/** The centre is a mean over about so many visits for each example that has a gap. A quicker one oscillates. */
const HORIZON = 0.5;
/** It moves after this share of those visits, but not so often that moving all its slots costs much beside them. */
const PERIOD = 0.4;
const SLOTS_PER_VISIT = 128;
/** However short a pass is, it ends by taking the centre this share of the way. */
const LEAST_LAST_SHARE = 0.3;
/** 1 + κ starts at this share of its estimate. That falls whenever a pass widens the gap, for at κ = 0 all steps ascend. */
const FIRST_TRUST = 0.8;
const TRUST_KEPT = 0.85;
/** Where all terms cancel the estimate has no bound, and the rounding of w counts κ times in η. */
const MOST_STRENGTH = 1000.0;

export class ProximalCentre {
  /** κ, which is 0 between passes. */
  strength: f32 = 0;
  /** Σ_i ‖σ²·cost_i·F_i·(z* − α_i)‖²: what ‖w‖² would be if no terms cancelled. The solver keeps it up. */
  squares: f64 = 0;
  /** Of the last certificate, and of the pass before. */
  gap: f64 = Infinity;
  private lastGap: f64 = Infinity;
  private trust: f64 = FIRST_TRUST;
  private readonly centre: Floats;
  /** Whether the last pass ended with κ above 0. */
  private isModel: bool = true;
  /** In visits. */
  private horizon: f64 = 0;
  private period: i32 = 0;
  private sinceMove: i32 = 0;

  constructor(private readonly features: LinearFeatures) {
    this.centre = features.store.weights.newVector();
    this.centre.copy(features.weights);
  }

  /** Makes the features' weights w, and active. `count` examples have a gap. */
  beginPass(count: i32): void {
    if (this.gap > this.lastGap) this.trust *= TRUST_KEPT;
    this.lastGap = this.gap;
    this.horizon = HORIZON * max(1, count);
    this.features.activate(this.features.weights);
    this.move(0, this.bestStrength(this.centre));
  }

  @inline
  visit(): void {
    if (++this.sinceMove == this.period) this.move(this.share, this.bestStrength(this.features.weights));
  }

  /** Makes the features' weights σ²η again, and the model active. */
  endPass(): void {
    this.isModel = this.strength > 0;
    this.move(this.isModel ? max(LEAST_LAST_SHARE, this.share) : 1, 0);
    this.activateModel();
  }

  /** After a certificate. The centre itself travels with the other vectors over the slots. */
  transfer(archive: Archive): void {
    this.squares = archive.double(this.squares);
    this.trust = archive.double(this.trust);
    this.gap = archive.double(this.gap);
    this.lastGap = archive.double(this.lastGap);
    this.isModel = archive.flag(this.isModel);
    this.activateModel();
  }

  private activateModel(): void {
    this.features.activate(this.isModel ? this.centre : this.features.weights);
  }

  private get share(): f64 {
    return <f64>this.sinceMove / (this.horizon + this.sinceMove);
  }

  /** 1 + κ is the ratio of the sizes of the dual and the primal variables, which balances their steps. */
  private bestStrength(weights: Floats): f32 {
    const norm = Row.dot(weights.data, weights.data, weights.length);
    return norm > 0
      ? <f32>min(MOST_STRENGTH, max(0, this.trust * Math.sqrt(max(0, this.squares) / norm) - 1))
      : 0;
  }

  /** Takes c this share of the way to w, and sets κ. η stays as it is. */
  private move(share: f64, strength: f32): void {
    const weights = this.features.weights.data;
    const centre = this.centre.data;
    const shares = f32x4.splat(<f32>share);
    const rates = f32x4.splat(<f32>((this.strength - strength * (1 - share)) / (1 + strength)));
    for (let at: usize = 0; at < Row.bytes(this.centre.length); at += 16) {
      const weight = v128.load(weights + at);
      const lead = f32x4.sub(weight, v128.load(centre + at));
      v128.store(weights + at, Quad.addProduct(weight, rates, lead));
      v128.store(centre + at, Quad.addProduct(v128.load(centre + at), shares, lead));
    }
    this.strength = strength;
    this.sinceMove = 0;
    this.period = 1 + max(<i32>(PERIOD * this.horizon), this.centre.length / SLOTS_PER_VISIT);
  }
}
