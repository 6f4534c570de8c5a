// The averaged structured perceptron: w += weight_i · F_i(z* − z) for the best output z, and the model is the mean
// of w over all visits. It minimises no objective, so it has no certificate; it ends at a pass with no mistake.
// The mean may still err then, so visits without a step are added, which move it towards w, until it does not.

import { LinearFeatures } from '../features/linear';
import { Average } from './average';
import { Problem } from './problem';
import { Solver } from './solver';

/** Each extension leaves the mean a quarter as far from w. After so many, the model is w itself. */
const MOST_EXTENSIONS = 8;

export class Perceptron extends Solver {
  private readonly average: Average;
  private isCheckingMean: bool = false;
  private meanErrs: bool = false;

  constructor(problem: Problem, features: LinearFeatures) {
    super(problem);
    this.average = new Average(features, false);
  }

  beginSweep(index: i32): bool {
    this.isCheckingMean = index > 0;
    if (index == 0) {
      this.average.deactivate();
      this.hasConverged = true;
      return super.beginSweep(0);
    }
    if (this.meanErrs) this.average.prolong(index > MOST_EXTENSIONS ? Infinity : 4);
    const isDone = !this.hasConverged || index > MOST_EXTENSIONS || (index > 1 && !this.meanErrs);
    this.meanErrs = false;
    if (!isDone) this.average.activate();
    return !isDone;
  }

  visit(example: i32): void {
    if (this.meanErrs) return;
    const problem = this.problem;
    problem.structure.violate(example, problem.score(example), 0, problem.difference, i32.MAX_VALUE);
    const step = problem.difference.count > 0 ? problem.store.exampleWeights[example] : 0;
    if (this.isCheckingMean) {
      this.meanErrs = step > 0;
      return;
    }
    if (step > 0) {
      this.hasConverged = false;
      problem.features.aim(problem.difference);
      problem.features.step(step);
    }
    this.average.visited(step);
  }

  beginCertificate(): bool {
    this.average.activate();
    return false;
  }

  endCertificate(_loss: f64): void {}
}
