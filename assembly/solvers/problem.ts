import { Features } from '../features/features';
import { Parts } from '../features/parts';
import { Store } from '../features/store';
import { Random } from '../numeric/random';
import { Floats, Ints } from '../numeric/vector';
import { Structure } from '../structures/structure';

/** Minimise R(w) + Σ cost_i · L_i(w): all that a solver may see, with the scratch that solvers share. */
export class Problem {
  /** The examples that can teach something. */
  readonly examples: Ints = new Ints();
  /** The result of `score`. */
  readonly scores: Floats = new Floats();
  /** The result of `violate`: z* − z. */
  readonly difference: Parts = new Parts();
  private readonly zeros: Floats = new Floats();

  constructor(
    readonly store: Store,
    readonly structure: Structure,
    readonly features: Features,
    readonly C: f64,
    readonly random: Random,
  ) {
    let mostParts = 0;
    for (let example = 0; example < store.exampleCount; example++) {
      if (store.exampleWeights[example] > 0 && store.partCount(example) > 0) this.examples.push(example);
      mostParts = max(mostParts, store.partCount(example));
    }
    this.scores.resize(mostParts);
    this.zeros.zeros(mostParts);
  }

  @inline
  cost(example: i32): f64 {
    return this.C * this.store.exampleWeights[example];
  }

  score(example: i32): usize {
    this.features.score(this.store, example, this.scores.data);
    return this.scores.data;
  }

  merge(parts: Parts): void {
    parts.merge(this.store, this.zeros.data);
  }

  /** The example's hinge loss, with the output that attains it in `difference`. */
  violate(example: i32): f64 {
    return this.structure.violate(example, this.score(example), 1, this.difference);
  }
}
