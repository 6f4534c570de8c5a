import { Parts } from '../../features/store/parts';
import { TransitionRanges } from '../../inference/chain/transition-ranges';
import { Trellis } from '../../inference/chain/trellis';
import { FEW_LABELS } from '../../inference/chain/viterbi';
import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Polytope } from '../polytope';
import { Labelling } from '../shared/labelling';
import { describeNodes, fitTable, repairNodes, tieEdge } from '../shared/local-polytope';
import { ChainDecoder } from './decoder';
import { KeptRanges } from './kept-ranges';

/** The train half of `ChainDecoder`. */
export class Chain extends Labelling {
  private readonly augmented: Floats = new Floats();
  private readonly guess: Ints = new Ints();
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
    const trellis = this.chain.trellisOf(example, scores);
    this.listDifference(
      example,
      this.bestWithLoss(example, trellis, null, lossScale),
      difference,
      longestPiece,
    );
    return max(0, lossScale * difference.loss - difference.dot(this.store, scores));
  }

  sharedSite(example: i32): i32 {
    const length = this.store.nodeCount(example);
    return length > 1 && !this.chain.hasStepSites(example) ? this.store.firstSite(example) + length : -1;
  }

  violateWithShared(
    example: i32,
    scores: usize,
    shared: usize,
    difference: Parts,
    longestPiece: i32,
    focus: Ints | null,
  ): void {
    const trellis = this.chain.trellisOf(example, scores);
    trellis.transitions = shared;
    const ranges = this.labels > FEW_LABELS ? this.ranges.of(trellis) : null;
    const guess = focus
      ? this.bestInFocus(example, trellis, ranges, focus)
      : this.bestWithLoss(example, trellis, ranges, 1);
    this.listDifference(example, guess, difference, longestPiece);
  }

  beginStage(areWeightsFixed: bool): void {
    this.ranges.forget(areWeightsFixed);
  }

  private bestWithLoss(
    example: i32,
    trellis: Trellis,
    ranges: TransitionRanges | null,
    lossScale: f32,
  ): Ints {
    trellis.nodes = this.augmented.copyOf(trellis.nodes, trellis.length * this.stride);
    this.tiltByLoss(example, trellis.nodes, lossScale);
    this.chain.viterbi.run(trellis, ranges);
    return this.chain.viterbi.path;
  }

  /** The nodes outside `focus` keep their true labels, so each run inside it is a short chain of its own. */
  private bestInFocus(example: i32, trellis: Trellis, ranges: TransitionRanges | null, focus: Ints): Ints {
    const guess = this.guess;
    const length = trellis.length;
    const stride = this.stride;
    const scores = trellis.nodes;
    const table = trellis.transitions;
    guess.copyOf(this.truthOf(example), length);
    this.tiltByLoss(example, scores, 1);
    for (let i = 0; i < focus.length; i += trellis.length) {
      const first = focus[i] - this.store.firstSite(example);
      let count = 1;
      while (i + count < focus.length && focus[i + count] == focus[i] + count) count++;
      trellis.nodes = scores + Row.bytes(first * stride);
      trellis.length = count;
      if (first > 0) Row.addScaled(trellis.nodes, table + Row.bytes(guess[first - 1] * stride), 1, stride);
      if (first + count < length) {
        const last = trellis.node(count - 1);
        const column = table + Row.bytes(guess[first + count]);
        for (let label = 0, labels = this.labels; label < labels; label++)
          Row.bump(last, label, Row.get(column, label * stride));
      }
      this.chain.viterbi.run(trellis, ranges);
      for (let j = 0; j < count; j++) guess[first + j] = this.chain.viterbi.path[j];
    }
    return guess;
  }

  private listDifference(example: i32, path: Ints, difference: Parts, longestPiece: i32): void {
    const guess = path.data;
    const length = path.length;
    const truth = this.truthOf(example);
    const firstSite = this.store.firstSite(example);
    for (let position = 0, run = 0; longestPiece < length && position < length; position++) {
      const right = Labelling.label(truth, position);
      run = Labelling.label(guess, position) == right || run == longestPiece ? 0 : run + 1;
      if (run == 0) path[position] = right;
    }
    difference.clear();
    // Each run of wrong labels is a piece. Its places are the steps into, within and out of it.
    for (let first = 0; first < length; first++) {
      let end = first;
      let loss: f64 = 0;
      for (; end < length && Labelling.label(guess, end) != Labelling.label(truth, end); end++) {
        difference.addChange(firstSite + end, Labelling.label(truth, end), Labelling.label(guess, end));
        loss += this.lossOf(example, Labelling.label(truth, end), Labelling.label(guess, end));
      }
      if (end == first) continue;
      for (let position = max(1, first); position <= min(end, length - 1); position++) {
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
