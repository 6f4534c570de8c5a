// Alternates a max-margin problem under the prior N(0, diag Σ) with Σ_k ← √((Σ_k + w_k²)/λ). The fixed point at
// (λ, C) solves the exact Laplace problem at (4λ, 2C), with twice this η, so that problem gives the certificate.

import { Quad, Row } from '../../../numeric/simd';
import { Floats } from '../../../numeric/vector';
import { LinearFeatures } from '../../features/linear';
import { LaplacePrior } from '../../priors/laplace';
import { Solver } from '../solver';
import { OuterLoop } from './outer-loop';

export class VariationalLaplace extends OuterLoop {
  private readonly exact: LaplacePrior;
  private readonly scratch: Floats = new Floats();

  /** `features` has the diagonal Gaussian prior with these `variances`, which start at 1/λ. */
  constructor(
    private readonly features: LinearFeatures,
    private readonly variances: Floats,
    private readonly lambda: f64,
  ) {
    super();
    this.exact = new LaplacePrior(4 * lambda);
  }

  start(): void {
    this.features.flatten();
  }

  primal(solver: Solver): f64 {
    return this.exact.penalty(this.features.active) + 2 * solver.loss;
  }

  protected dual(solver: Solver): f64 {
    const eta = this.scratch;
    eta.copy(this.features.eta);
    this.features.prior.clamp(eta);
    // Outside the domain of R*, mixing with the true outputs scales η and the gain alike.
    const scale = min<f32>(2, this.exact.bound / Row.largestSize(eta.data, eta.length));
    Row.scale(eta.data, eta.data, scale, eta.length);
    return <f64>scale * solver.gain() - this.exact.conjugate(eta);
  }

  protected advance(): void {
    const variances = this.variances;
    const inverseLambda = f32x4.splat(<f32>(1 / this.lambda));
    for (let at: usize = 0; at < Row.bytes(variances.length); at += 16) {
      const weight = v128.load(this.features.active.data + at);
      const secondMoment = Quad.addProduct(v128.load(variances.data + at), weight, weight);
      v128.store(variances.data + at, f32x4.sqrt(f32x4.mul(secondMoment, inverseLambda)));
    }
    this.features.refresh();
  }
}
