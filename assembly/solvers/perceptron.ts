// The averaged structured perceptron: w += weight_i · F_i(z* − z) for the best output z, and the model is the mean
// of w over all visits. It minimises no objective, so it has no certificate; it ends at a pass with no mistake.

import { LinearFeatures } from '../features/linear';
import { Average } from './average';
import { Problem } from './problem';
import { Solver } from './solver';

export class Perceptron extends Solver {
  private readonly average: Average;

  constructor(problem: Problem, features: LinearFeatures) {
    super(problem);
    this.average = new Average(features, false);
  }

  beginSweep(index: i32): bool {
    if (index == 0) {
      this.average.hide();
      this.hasConverged = true;
    }
    return super.beginSweep(index);
  }

  visit(example: i32): void {
    const problem = this.problem;
    problem.structure.violate(example, problem.score(example), 0, problem.difference, i32.MAX_VALUE);
    const step = problem.difference.count > 0 ? problem.store.exampleWeights[example] : 0;
    if (step > 0) {
      this.hasConverged = false;
      problem.features.aim(problem.difference);
      problem.features.step(step);
    }
    this.average.visited(step);
  }

  beginCertificate(): bool {
    this.average.show();
    return false;
  }

  endCertificate(_loss: f64): void {}
}
