import { Archive } from '../../numeric/archive';
import { Floats } from '../../numeric/vector';
import { LinearFeatures } from '../features/linear';
import { Solver } from './solver';

/** The weights of the lowest primal so far, for a solver whose iterates rise and fall. */
export class BestWeights {
  primal: f64 = Infinity;
  private loss: f64 = NaN;
  private readonly weights: Floats;

  constructor(private readonly features: LinearFeatures) {
    this.weights = features.store.weights.newVector();
  }

  /** Takes in the weights just certified, and makes the best ones active and those of the certificate. */
  activate(solver: Solver): void {
    if (!(solver.primal >= this.primal)) {
      this.weights.copyOf(this.features.active.data, this.weights.length);
      this.primal = solver.primal;
      this.loss = solver.loss;
    }
    this.features.activate(this.weights);
    solver.primal = this.primal;
    solver.loss = this.loss;
  }

  /** The weights themselves travel with the other vectors over the slots. */
  transfer(archive: Archive): void {
    this.primal = archive.double(this.primal);
    this.loss = archive.double(this.loss);
    this.features.activate(this.weights);
  }
}
