import { Parts } from '../../features/store/parts';
import { Store } from '../../features/store/store';
import { Random } from '../../numeric/random';
import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Structure } from '../../structures/structure';
import { Features } from '../features/features';

/**
 * Minimise R(w) + Σ cost_i · L_i(w), where L is the hinge or the log loss: all that a solver may see, with the
 * scratch that solvers share.
 */
export class Problem {
  /** The examples that count in the objective. */
  readonly examples: Ints = new Ints();
  /** The result of `score`. */
  readonly scores: Floats = new Floats();
  /** Whether `violate` left them up to date, as it does unless a step's inference was done ahead. */
  isScored: bool = true;
  /** The result of `violate`: z* − z. */
  readonly difference: Parts = new Parts();
  /** The results of `expect`: z* − μ as a dense vector, and the entropy of the distribution, plus with costs its mean ℓ. */
  readonly residual: Floats = new Floats();
  entropy: f64 = 0;
  /** If not, the dual at some weights bounds only the convex problem that touches the objective there. */
  isConvex: bool = true;
  /** The site that `violateSparsely` left out of `scores`, and where its scores are, or 0. */
  private sharedSite: i32 = -1;
  protected sharedScores: usize = 0;
  private readonly truth: Parts = new Parts();
  private readonly tilted: Floats = new Floats();
  private readonly zeros: Floats = new Floats();

  constructor(
    readonly store: Store,
    readonly structure: Structure,
    readonly features: Features,
    readonly isLog: bool,
    readonly C: f64,
    readonly random: Random,
  ) {
    if (isLog) structure.layers.leastMargin = 0;
    let mostParts = 0;
    for (let example = 0; example < store.exampleCount; example++) {
      if (store.exampleWeights[example] > 0 && store.partCount(example) > 0) this.examples.push(example);
      mostParts = max(mostParts, store.partCount(example));
    }
    this.makeRoom(mostParts);
  }

  cost(example: i32): f64 {
    return this.C * this.store.exampleWeights[example];
  }

  score(example: i32): usize {
    if (this.store.partCount(example) > this.scores.length) this.makeRoom(this.store.partCount(example));
    this.features.score(this.store, example, this.scores.data);
    return this.scores.data;
  }

  /** Lists z*. */
  target(example: i32): Parts {
    this.structure.target(example, this.truth);
    return this.truth;
  }

  merge(parts: Parts): void {
    parts.merge(this.store, this.zeros.data);
  }

  /** The example's hinge loss, with the output that attains it in `difference`. */
  violate(example: i32, longestPiece: i32 = i32.MAX_VALUE): f64 {
    const count = this.store.partCount(example);
    const hinge = this.structure.violate(example, this.score(example), 1, this.difference, longestPiece);
    // That output may have given the example new parts.
    if (this.store.partCount(example) > count) this.score(example);
    return hinge;
  }

  /** `violate` for a solver that needs only the loss of `difference`, and the features aimed along it. */
  violateAndAim(example: i32): f64 {
    const hinge = this.violate(example);
    this.merge(this.difference);
    this.features.aim(this.difference);
    return hinge;
  }

  /** `violate` for a solver that reads few of `scores`. It must first ask `scoreParts` for those, and take no step in between. */
  violateSparsely(example: i32, longestPiece: i32 = i32.MAX_VALUE): f64 {
    if (!this.findShared(example)) return this.violate(example, longestPiece);
    const difference = this.difference;
    this.features.scoreSites(this.store.firstSite(example), this.sharedSite, this.scores.data);
    this.structure.violateWithShared(
      example,
      this.scores.data,
      this.sharedScores,
      difference,
      longestPiece,
      null,
    );
    this.scoreParts(difference.data, difference.count);
    return max(0, difference.loss - difference.dot(this.store, this.scores.data));
  }

  /** Leaves a violated output in `difference`, and nothing of use in `scores`. It need only look at the sites in `focus`. */
  violateInFocus(example: i32, focus: Ints, longestPiece: i32): void {
    if (!this.findShared(example)) {
      this.violate(example, longestPiece);
      return;
    }
    const scores = this.scores.data;
    this.features.prefetch(focus);
    for (let i = 0; i < focus.length; i++) this.features.scoreSite(focus[i], scores);
    this.structure.violateWithShared(
      example,
      scores,
      this.sharedScores,
      this.difference,
      longestPiece,
      focus,
    );
  }

  private findShared(example: i32): bool {
    this.sharedSite = this.structure.sharedSite(example);
    this.sharedScores = this.sharedSite < 0 ? 0 : this.features.scoresInPlace(this.sharedSite);
    return this.sharedScores != 0;
  }

  /** Completes `scores` on a list of parts. */
  scoreParts(list: usize, count: i32): void {
    for (let i = 0; this.sharedScores != 0 && i < count; i++) {
      const part = Parts.at(list, i);
      if (part.site == this.sharedSite)
        this.scores[this.store.site(part.site).offset + part.state] = Row.get(this.sharedScores, part.state);
    }
  }

  /** Works out `residual` and `entropy` for p(z) ∝ exp(scores·z), and returns −log p(z*). */
  expect(example: i32, scores: usize): f64 {
    const residual = this.residual.data;
    const count = this.store.partCount(example);
    const tilted = this.tilt(example, scores);
    const logZ = this.structure.marginals(example, tilted, residual);
    const truth = this.target(example);
    const loss = max(0, logZ - truth.dot(this.store, tilted));
    Row.scale(residual, residual, -1, count);
    truth.addTo(this.store, residual, 1);
    const entropy = loss + Row.dot(scores, residual, count);
    this.entropy = tilted == scores ? max(0, entropy) : entropy;
    return loss;
  }

  /** With costs, the log loss is that of the scores plus ℓ. */
  private tilt(example: i32, scores: usize): usize {
    if (!this.structure.layers.exist) return scores;
    const tilted = this.tilted.copyOf(scores, this.store.partCount(example));
    this.structure.addLoss(example, tilted, 1);
    return tilted;
  }

  private makeRoom(partCount: i32): void {
    this.scores.resize(partCount);
    this.residual.resize(partCount);
    this.zeros.zeros(partCount);
  }

  /** L_i at the active weights. */
  loss(example: i32): f64 {
    return this.isLog ? this.logLoss(example, this.score(example)) : this.violate(example);
  }

  logLoss(example: i32, untilted: usize): f64 {
    const scores = this.tilt(example, untilted);
    return max(
      0,
      this.structure.logZ(example, scores, this.residual.data) - this.target(example).dot(this.store, scores),
    );
  }
}
