import { Archive } from '../../numeric/archive';
import { Floats } from '../../numeric/vector';
import { LinearFeatures } from '../features/linear';
import { Problem } from './problem';

/**
 * A problem whose inference another instance of the core can do, from a query: an example's scores and warm start.
 * The answer depends on nothing else. A step with an exact line search is valid for any output or marginals, so the
 * weights may move between the query and its answer.
 */
export class BatchedProblem extends Problem {
  /** While set, inference reads its result from here. Answers come in the order of the queries. */
  answers: Archive | null = null;
  isCertificate: bool = false;
  /** A certificate's weights stand still, so for a solver that reads them, its queries' scores are kept for their answers. */
  keepsScores: bool = false;
  /**
   * Whether the query has the weights in place of the scores, and its answer F·(z* − z) in place of z* − z. That is far less
   * for an image, and scoring moves with it. It needs `violateAndAim`, and dense linear weights that stand still in a sweep.
   */
  isByWeights: bool = false;
  private readonly keptScores: Floats[] = [];
  private readonly spareScores: Floats[] = [];

  /** Scores an example at the active weights, for `transferQuery` or `answer`. */
  beginQuery(example: i32): void {
    if (this.isByWeights) return;
    const scores = this.score(example);
    if (!this.keepsScores) return;
    const kept = this.spareScores.length > 0 ? this.spareScores.pop() : new Floats();
    kept.copyOf(scores, this.store.partCount(example));
    this.keptScores.push(kept);
  }

  /** Writes the query just begun, or reads one. Returns its example. */
  transferQuery(given: i32, archive: Archive): i32 {
    const example = archive.int(given);
    this.isCertificate = archive.flag(this.isCertificate);
    this.structure.gap = archive.double(this.structure.gap);
    this.isByWeights = archive.flag(this.isByWeights);
    if (this.isByWeights) this.transferWeights(archive);
    else archive.block(this.scores.data, this.store.partCount(example));
    this.structure.transfer(example, archive);
    return example;
  }

  /** Writes the answer to the query just begun or read. A certificate needs no marginals. */
  answer(example: i32, archive: Archive): void {
    const scores = this.scores.data;
    let loss: f64;
    if (this.isByWeights) loss = super.violateAndAim(example);
    else if (!this.isLog) loss = this.structure.violate(example, scores, 1, this.difference, i32.MAX_VALUE);
    else loss = this.isCertificate ? this.logLoss(example, scores) : this.expect(example, scores);
    this.transferAnswer(example, loss, !this.isCertificate, archive);
  }

  violate(example: i32, longestPiece: i32 = i32.MAX_VALUE): f64 {
    const answers = this.answers;
    this.isScored = !answers || this.keepsScores;
    if (!answers) return super.violate(example, longestPiece);
    if (this.keepsScores) {
      const kept = this.keptScores.shift();
      memory.copy(this.scores.data, kept.data, 4 * kept.length);
      this.spareScores.push(kept);
    }
    return this.transferAnswer(example, NaN, false, answers);
  }

  violateAndAim(example: i32): f64 {
    const answers = this.answers;
    return answers && this.isByWeights
      ? this.transferAnswer(example, NaN, false, answers)
      : super.violateAndAim(example);
  }

  violateSparsely(example: i32, longestPiece: i32 = i32.MAX_VALUE): f64 {
    this.sharedScores = 0;
    return this.answers ? this.violate(example, longestPiece) : super.violateSparsely(example, longestPiece);
  }

  expect(example: i32, scores: usize): f64 {
    const answers = this.answers;
    return answers ? this.transferAnswer(example, NaN, true, answers) : super.expect(example, scores);
  }

  logLoss(example: i32, scores: usize): f64 {
    const answers = this.answers;
    return answers ? this.transferAnswer(example, NaN, false, answers) : super.logLoss(example, scores);
  }

  private transferWeights(archive: Archive): void {
    const tables = this.store.tables;
    for (let i = 0; i < tables.length; i++) {
      archive.vector<i32>(tables[i].handles);
      tables[i].isFixed = true;
    }
    archive.vector<f32>(this.store.weights.active);
  }

  private transferAnswer(example: i32, loss: f64, hasMarginals: bool, archive: Archive): f64 {
    if (this.isByWeights) {
      changetype<LinearFeatures>(this.features).direction.transfer(archive);
      this.difference.loss = archive.double(this.difference.loss);
    } else if (!this.isLog) this.difference.transfer(archive);
    else if (hasMarginals) {
      archive.block(this.residual.data, this.store.partCount(example));
      this.entropy = archive.double(this.entropy);
    }
    this.structure.transfer(example, archive);
    return archive.double(loss);
  }
}
