// Minimises l1·‖w‖₁ + Σ cost_i · L_i(w), whose conjugate is not smooth, by the proximal point method: each inner
// problem adds ε‖w − c‖²/2 around the last weights c. That is an elastic net whose η starts at ε·c.

import { Row } from '../../../numeric/simd';
import { Floats } from '../../../numeric/vector';
import { LinearFeatures } from '../../features/linear';
import { elasticNetPrior } from '../../priors/elastic-net';
import { Prior } from '../../priors/prior';
import { Solver } from '../solver';
import { OuterLoop } from './outer-loop';

/** The L1 problem's dual: mixing every α_i with the true output brings ‖η‖∞ down to l1, and scales the gain. */
export function l1Dual(l1: f64, gain: f64, eta: Floats): f64 {
  return gain * min(1, l1 / Row.largestSize(eta.data, eta.length));
}

export class ProximalL1 extends OuterLoop {
  private readonly origin: Floats;
  private readonly scratch: Floats = new Floats();
  private readonly l1Norm: Prior;

  /** `features` has the prior elastic net (l1, ε). */
  constructor(
    private readonly features: LinearFeatures,
    private readonly l1: f64,
    private readonly epsilon: f64,
  ) {
    super();
    this.origin = features.store.weights.newVector();
    this.l1Norm = elasticNetPrior(l1, 0);
    features.origin = this.origin;
  }

  primal(solver: Solver): f64 {
    return this.l1Norm.penalty(this.features.active) + solver.loss;
  }

  protected dual(solver: Solver): f64 {
    const eta = this.features.eta;
    Row.addScaled(this.scratch.copy(eta), this.origin.data, -1, eta.length);
    this.features.prior.clamp(this.scratch);
    return l1Dual(this.l1, solver.gain(), this.scratch);
  }

  protected advance(): void {
    const features = this.features;
    const origin = this.origin;
    Row.addScaled(features.eta.data, origin.data, -1, origin.length);
    Row.scale(origin.data, features.active.data, <f32>this.epsilon, origin.length);
    Row.addScaled(features.eta.data, origin.data, 1, origin.length);
    features.refresh();
  }
}
