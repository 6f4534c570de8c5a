import { Archive } from '../../numeric/archive';
import { Row } from '../../numeric/simd';
import { Floats } from '../../numeric/vector';
import { LinearFeatures } from '../features/linear';

/**
 * The weighted average of η over a solver's visits, at the cost of its steps alone. With S_k the sum of the
 * first k visits' weights, the average is η − Σ_k S_{k−1}·Δη_k / S_K.
 */
export class Average {
  private readonly lag: Floats;
  private readonly weights: Floats;
  private visits: f64 = 0;
  private total: f64 = 0;

  /** Visit k weighs k if `favoursLate`, and otherwise 1. */
  constructor(
    private readonly features: LinearFeatures,
    private readonly favoursLate: bool,
  ) {
    this.lag = features.store.weights.newVector();
    this.weights = features.store.weights.newVector();
  }

  /** Counts a visit that took a step of `t`, which may be 0, along the features' direction. */
  visited(t: f64): void {
    if (t != 0) this.features.direction.addTo(this.lag.data, <f32>(t * this.total));
    this.total += this.favoursLate ? ++this.visits : 1;
  }

  /** Counts visits without a step, until the total is so many times what it was. */
  prolong(factor: f64): void {
    this.total *= factor;
  }

  clear(): void {
    this.lag.zeros(this.lag.length);
    this.visits = this.total = 0;
  }

  /** After a certificate, so the average is active. */
  transfer(archive: Archive): void {
    this.features.activate(this.weights);
    this.visits = archive.double(this.visits);
    this.total = archive.double(this.total);
  }

  activate(): void {
    const features = this.features;
    const eta = features.eta;
    Row.addScaled(this.weights.copy(eta), this.lag.data, <f32>(-1 / this.total), eta.length);
    features.prior.weightsOf(this.weights, this.weights);
    features.activate(this.weights);
  }

  deactivate(): void {
    this.features.activate(this.features.weights);
  }
}
