import { Parts } from '../features/parts';
import { Store } from '../features/store';
import { allocate, requireTotal } from '../numeric/memory';
import { Row } from '../numeric/simd';
import { Doubles, Vector } from '../numeric/vector';
import { Problem } from './problem';
import { Solver } from './solver';

/** The bytes that one vector over the parts of every example takes. */
export function partVectorBytes(store: Store): i64 {
  let parts: i64 = 0;
  for (let example = 0; example < store.exampleCount; example++) parts += store.partCount(example);
  return 4 * parts;
}

/** A vector of zeros over the parts of each example, by its address. */
export function newPartVectors(store: Store): Vector<usize> {
  const vectors = new Vector<usize>();
  requireTotal(partVectorBytes(store));
  for (let example = 0; example < store.exampleCount; example++) {
    vectors.push(allocate(4 * <i64>store.partCount(example)));
    Row.fill(vectors[example], 0, store.partCount(example));
  }
  return vectors;
}

/** A dual solver that keeps each α_i as its marginals μ_i and its term of the gain. It starts at α_i = z*_i. */
export abstract class MarginalSolver extends Solver {
  /** z*_i − μ_i */
  protected readonly residuals: Vector<usize>;
  /** ℓᵀμ_i for the hinge; for the log loss, the entropy of α_i or less. */
  protected readonly gains: Doubles = new Doubles();

  constructor(problem: Problem) {
    super(problem);
    this.residuals = newPartVectors(problem.store);
    this.gains.zeros(problem.store.exampleCount);
  }

  beginRebuild(): bool {
    this.problem.features.reset();
    return true;
  }

  rebuild(example: i32): void {
    this.problem.features.aimDense(example, this.residuals[example]);
    this.problem.features.step(this.problem.cost(example));
  }

  gain(): f64 {
    let gain: f64 = 0;
    for (let example = 0; example < this.gains.length; example++)
      gain += this.problem.cost(example) * this.gains[example];
    return gain;
  }

  retarget(example: i32, change: Parts, keepsLoss: bool): void {
    if (keepsLoss) change.addTo(this.problem.store, this.residuals[example], 1);
    else this.shrinkExample(example, 0);
  }

  shrink(share: f64): void {
    for (let example = 0; example < this.gains.length; example++) this.shrinkExample(example, share);
    this.forgetGaps();
  }

  private shrinkExample(example: i32, share: f64): void {
    const residual = this.residuals[example];
    Row.scale(residual, residual, <f32>share, this.problem.store.partCount(example));
    this.gains[example] *= share;
  }

  /** Turns `problem.residual` into its difference from the example's own. */
  protected changeOf(example: i32): usize {
    const change = this.problem.residual.data;
    Row.addScaled(change, this.residuals[example], -1, this.problem.store.partCount(example));
    return change;
  }

  /** Moves α_i a share γ of the way along `changeOf`, at which the features are aimed, to a point of this gain. */
  protected move(example: i32, gamma: f64, gain: f64): void {
    const problem = this.problem;
    problem.features.step(gamma * problem.cost(example));
    Row.addScaled(
      this.residuals[example],
      problem.residual.data,
      <f32>gamma,
      problem.store.partCount(example),
    );
    this.gains[example] += gamma * (gain - this.gains[example]);
  }
}
