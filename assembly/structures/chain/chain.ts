import { Parts } from '../../features/store/parts';
import { TransitionRanges } from '../../inference/chain/transition-ranges';
import { Trellis } from '../../inference/chain/trellis';
import { FEW_LABELS } from '../../inference/chain/viterbi';
import { Row } from '../../numeric/simd';
import { Floats } from '../../numeric/vector';
import { Polytope } from '../polytope';
import { Labelling } from '../shared/labelling';
import { describeNodes, fitTable, repairNodes, tieEdge } from '../shared/local-polytope';
import { ChainDecoder } from './decoder';
import { KeptRanges } from './kept-ranges';

/** The train half of `ChainDecoder`. */
export class Chain extends Labelling {
  private readonly augmented: Floats = new Floats();
  private readonly ranges: KeptRanges = new KeptRanges();

  constructor(private readonly chain: ChainDecoder) {
    super(chain);
  }

  target(example: i32, parts: Parts): void {
    const truth = this.truthOf(example);
    this.listNodes(example, parts);
    for (let position = 1; position < this.store.nodeCount(example); position++) {
      this.listStep(example, position, this.transition(truth, position), 1, parts);
    }
  }

  /** A place is a step into, between or out of the nodes. */
  placeCount(example: i32): i32 {
    return this.store.nodeCount(example) + 1;
  }

  violate(example: i32, scores: usize, lossScale: f32, difference: Parts, longestPiece: i32): f64 {
    this.findViolation(
      example,
      this.chain.trellisOf(example, scores),
      null,
      lossScale,
      difference,
      longestPiece,
    );
    return max(0, lossScale * difference.loss - difference.dot(this.store, scores));
  }

  largeSharedSite(example: i32): i32 {
    const length = this.store.nodeCount(example);
    const isLarge = this.labels > FEW_LABELS && length > 1 && !this.chain.hasStepSites(example);
    return isLarge ? this.store.firstSite(example) + length : -1;
  }

  violateWithShared(example: i32, scores: usize, shared: usize, difference: Parts, longestPiece: i32): void {
    const trellis = this.chain.trellisOf(example, scores);
    trellis.transitions = shared;
    this.findViolation(example, trellis, this.ranges.of(trellis), 1, difference, longestPiece);
  }

  beginStage(areWeightsFixed: bool): void {
    this.ranges.forget(areWeightsFixed);
  }

  private findViolation(
    example: i32,
    trellis: Trellis,
    ranges: TransitionRanges | null,
    lossScale: f32,
    difference: Parts,
    longestPiece: i32,
  ): void {
    trellis.nodes = this.augmented.copyOf(trellis.nodes, trellis.length * this.stride);
    this.tiltByLoss(example, trellis.nodes, lossScale);
    this.chain.viterbi.run(trellis, ranges);
    const guess = this.chain.viterbi.path.data;
    const truth = this.truthOf(example);
    const firstSite = this.store.firstSite(example);
    for (let position = 0, run = 0; longestPiece < trellis.length && position < trellis.length; position++) {
      const right = Labelling.label(truth, position);
      run = Labelling.label(guess, position) == right || run == longestPiece ? 0 : run + 1;
      if (run == 0) this.chain.viterbi.path[position] = right;
    }
    difference.clear();
    // Each run of wrong labels is a piece. Its places are the steps into, within and out of it.
    for (let first = 0; first < trellis.length; first++) {
      let end = first;
      let loss: f64 = 0;
      for (; end < trellis.length && Labelling.label(guess, end) != Labelling.label(truth, end); end++) {
        difference.addChange(firstSite + end, Labelling.label(truth, end), Labelling.label(guess, end));
        loss += this.lossOf(example, Labelling.label(truth, end), Labelling.label(guess, end));
      }
      if (end == first) continue;
      for (let position = max(1, first); position <= min(end, trellis.length - 1); position++) {
        this.listStep(example, position, this.transition(truth, position), 1, difference);
        this.listStep(example, position, this.transition(guess, position), -1, difference);
      }
      difference.endPiece(first, end, loss);
      first = end;
    }
  }

  /** The local polytope, with an edge for each step. */
  describe(example: i32, polytope: Polytope): void {
    const length = this.store.nodeCount(example);
    const labels = this.labels;
    describeNodes(length, labels, polytope);
    for (let step = 1; step < length; step++) {
      const first = polytope.variableCount;
      for (let pair = 0; pair < labels * labels; pair++) {
        const shared = (length + pair / labels) * this.stride + (pair % labels);
        polytope.addPart(shared);
        if (this.chain.hasStepSites(example)) polytope.addPart(shared + step * labels * this.stride);
        polytope.endVariable();
      }
      tieEdge(first, step - 1, step, labels, false, polytope);
    }
  }

  repair(example: i32, z: usize): void {
    const length = this.store.nodeCount(example);
    const labels = this.labels;
    repairNodes(length, labels, z);
    for (let step = 1; step < length; step++) {
      const table = z + Row.bytes((length + (step - 1) * labels) * labels);
      fitTable(table, z + Row.bytes((step - 1) * labels), z + Row.bytes(step * labels), labels);
    }
  }

  private listStep(example: i32, position: i32, state: i32, amount: f32, parts: Parts): void {
    const sharedSite = this.store.firstSite(example) + this.store.nodeCount(example);
    parts.add(sharedSite, state, amount);
    if (this.chain.hasStepSites(example)) parts.add(sharedSite + position, state, amount);
  }
}
