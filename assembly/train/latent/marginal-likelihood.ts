import { Row } from '../../numeric/simd';
import { Floats } from '../../numeric/vector';
import { Problem } from '../solvers/problem';
import { PartlyKnown } from './partly-known';

/**
 * Once `isConvex` is unset, the log loss is log Z − log Z(Z_i), over the outputs Z_i that agree with what is known.
 * Its gradient is that of the convex problem whose z* is the mean over Z_i at these very weights, and `entropy` is
 * less that of Z_i, so a solver's dual bounds that problem.
 */
export class MarginalLikelihood extends Problem {
  private readonly clamped: Floats = new Floats();
  private readonly mean: Floats = new Floats();

  expect(example: i32, scores: usize): f64 {
    const known = changetype<PartlyKnown>(this.structure);
    if (this.isConvex || !known.isPartial(example)) return super.expect(example, scores);
    const residual = this.residual.data;
    const count = this.store.partCount(example);
    const clamped = known.clamp(example, this.clamped.copyOf(scores, count));
    const loss =
      known.marginals(example, scores, residual) - known.marginals(example, clamped, this.mean.resize(count));
    Row.scale(residual, residual, -1, count);
    Row.addScaled(residual, this.mean.data, 1, count);
    this.entropy = loss + Row.dot(scores, residual, count);
    return loss;
  }

  logLoss(example: i32, scores: usize): f64 {
    return this.isConvex ? super.logLoss(example, scores) : this.expect(example, scores);
  }
}
