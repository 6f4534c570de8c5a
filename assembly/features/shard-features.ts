import { Ints } from '../numeric/vector';
import { Features } from './features';
import { LinearFeatures } from './linear';
import { Parts } from './parts';

/**
 * The features that one of K shards sees (CoCoA+): R*(η + K·Δη)/K in place of R*(η + Δη). Each step counts K times
 * in the η that it holds, so the mean of all shards' η is the next common one, and by convexity the dual cannot fall.
 */
export class ShardFeatures extends Features {
  constructor(
    private readonly linear: LinearFeatures,
    private readonly shardCount: f64,
  ) {
    super();
    this.isQuadratic = linear.isQuadratic;
  }

  prefetch(sites: Ints): void {
    this.linear.prefetch(sites);
  }

  scoreSite(site: i32, scores: usize): void {
    this.linear.scoreSite(site, scores);
  }

  scorePart(site: i32, state: i32, scores: usize): bool {
    return this.linear.scorePart(site, state, scores);
  }

  aim(change: Parts): void {
    this.linear.aim(change);
  }

  aimDense(example: i32, change: usize): void {
    this.linear.aimDense(example, change);
  }

  measure(t: f64): void {
    this.linear.measure(this.shardCount * t);
    this.slope = this.linear.slope;
    this.curvature = this.shardCount * this.linear.curvature;
  }

  maxStep(): f64 {
    return this.linear.maxStep() / this.shardCount;
  }

  step(t: f64): void {
    this.linear.step(this.shardCount * t);
  }

  reset(): void {
    this.linear.reset();
  }

  /** The coordinator adds R and R*, so a shard's primal is its loss, and its dual is its gain. */
  penalty(): f64 {
    return 0;
  }

  conjugate(): f64 {
    return 0;
  }
}
