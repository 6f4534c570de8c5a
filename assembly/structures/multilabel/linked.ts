import { Parts } from '../../features/store/parts';
import { JunctionTree } from '../../inference/network/junction-tree/junction-tree';
import { Archive } from '../../numeric/archive';
import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Polytope } from '../polytope';
import { PAIR_TABLE } from './decoder';
import { LabelNetwork } from './label-network';
import { LabelSets } from './label-sets';
import { LinkedDecoder } from './linked-decoder';
import { LabelCliques, LabelPairs } from './polytopes';
import { RelaxedInference, TIGHTEST } from './relaxed-inference';

/** The LP is solved to this share of the training run's gap, within these bounds. */
const GAP_SHARE = 0.1;
const LOOSEST: f64 = 0.02;
/** Only as many examples keep a warm start as fit in this many words, at about so many for each edge. */
const WARM_WORDS = 64 << 20;
const WARM_WORDS_PER_EDGE = 14;

/** The train half of `LinkedDecoder`. */
export class LinkedLabels extends LabelSets {
  private readonly network: LabelNetwork;
  private readonly cliques: LabelCliques;
  private readonly warmStarts: Ints[] = [];
  /** For each example, 1 if its last solution was fractional. */
  private readonly isFractional: Ints = new Ints();
  private readonly augmented: Floats = new Floats();
  /** z* and z, as vectors over the parts. */
  private readonly wanted: Floats = new Floats();
  private readonly found: Floats = new Floats();

  constructor(private readonly linked: LinkedDecoder) {
    super(linked);
    this.network = linked.network;
    this.cliques = new LabelCliques(linked.stride);
  }

  /** The share of the weighted examples whose last solution was integral. */
  integralShare(): f64 {
    let count = 0;
    let fractional = 0;
    for (let example = 0; example < this.isFractional.length; example++) {
      count += i32(this.store.exampleWeights[example] > 0);
      fractional += this.isFractional[example];
    }
    return 1 - <f64>fractional / max(1, count);
  }

  transfer(example: i32, archive: Archive): void {
    if (!archive.flag(example < this.warmStarts.length)) return;
    while (this.warmStarts.length <= example) this.warmStarts.push(new Ints());
    archive.vector<i32>(this.warmStarts[example]);
  }

  target(example: i32, parts: Parts): void {
    super.target(example, parts);
    const wanted = this.spreadTruth(example);
    for (let edge = 0; edge < this.network.edgeCount; edge++)
      if (Row.get(wanted, this.stride + edge) != 0) parts.add(this.store.firstSite(example) + 1, edge, 1);
  }

  violate(example: i32, scores: usize, lossScale: f32, difference: Parts, _longestPiece: i32): f64 {
    const augmented = this.augmented.copyOf(scores, this.store.partCount(example));
    this.addLoss(example, augmented, lossScale);
    this.linked.read(example, augmented);
    const wanted = this.spreadTruth(example);
    const trueScore = Row.dot(wanted, augmented, this.augmented.length);
    const bound =
      this.linked.inference instanceof RelaxedInference
        ? this.solveRelaxed(example, trueScore)
        : this.solveExactly();
    const site = this.store.firstSite(example);
    let loss: f64 = 0;
    difference.clear();
    for (let part = 0; part < this.stride + this.network.edgeCount; part++) {
      const amount = Row.get(wanted, part) - this.found[part];
      if (amount == 0) continue;
      if (part >= this.stride) difference.add(site + 1, part - this.stride, amount);
      else {
        difference.add(site, part, amount);
        loss += abs(amount) * this.lossOf(example, part, amount > 0);
      }
    }
    if (difference.count > 0) difference.endPiece(0, 0, loss);
    return max(0, bound - trueScore);
  }

  describe(_example: i32, polytope: Polytope): void {
    if (this.linked.inference instanceof JunctionTree)
      this.cliques.describe(this.network, this.linked.plan.data, polytope);
    else LabelPairs.describe(this.network, this.stride, polytope);
  }

  repair(_example: i32, z: usize): void {
    if (this.linked.inference instanceof JunctionTree)
      this.cliques.repair(this.network, this.linked.plan.data, z);
    else LabelPairs.repair(this.network, z);
  }

  private spreadTruth(example: i32): usize {
    const wanted = this.wanted;
    wanted.zeros(this.stride + this.store.tables[PAIR_TABLE].width);
    for (let i = this.truthStarts[example]; i < this.truthStarts[example + 1]; i++) wanted[this.truth[i]] = 1;
    this.addPairs(wanted);
    return wanted.data;
  }

  /** Completes a vector of 0 and 1 for the labels with its parts for the edges. */
  private addPairs(z: Floats): void {
    for (let edge = 0; edge < this.network.edgeCount; edge++)
      z[this.stride + edge] = z[this.network.first(edge)] * z[this.network.second(edge)];
  }

  /** Fills `found`, and returns its score. */
  private solveExactly(): f64 {
    const linked = this.linked;
    const score = linked.inference.maximise(this.network, linked.plan.data, linked.labelling);
    this.found.zeros(this.wanted.length);
    for (let label = 0; label < this.labels; label++) this.found[label] = <f32>linked.labelling[label];
    this.addPairs(this.found);
    return score;
  }

  /** Fills `found` with a feasible point, and returns a bound on the score of any. */
  private solveRelaxed(example: i32, trueScore: f64): f64 {
    const lp = changetype<RelaxedInference>(this.linked.inference).lp;
    const point = lp.point;
    const warmCount = min(
      this.store.exampleCount,
      WARM_WORDS / (WARM_WORDS_PER_EDGE * this.network.edgeCount),
    );
    while (this.warmStarts.length < warmCount) this.warmStarts.push(new Ints());
    lp.offset = -trueScore;
    lp.relativeTolerance = this.gap < 1 ? min(LOOSEST, max(TIGHTEST, GAP_SHARE * this.gap)) : LOOSEST;
    lp.tolerance = lp.relativeTolerance * GAP_SHARE;
    const bound = lp.solve(this.network, example < warmCount ? this.warmStarts[example] : null);
    this.isFractional.padTo(this.store.exampleCount);
    this.isFractional[example] = i32(!point.isIntegral);
    this.found.zeros(this.wanted.length);
    for (let label = 0; label < this.labels; label++) this.found[label] = Row.get(point.row(label), 1);
    for (let edge = 0; edge < this.network.edgeCount; edge++) {
      for (let entry = point.starts[edge]; entry < point.starts[edge + 1]; entry++)
        if (point.firstLabels[entry] & point.secondLabels[entry])
          this.found[this.stride + edge] += point.amounts[entry];
    }
    return bound;
  }
}
