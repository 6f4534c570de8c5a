import { Parts } from '../../features/store/parts';
import { Store } from '../../features/store/store';
import { NetworkLp } from '../../inference/lp/network-lp';
import { Forest } from '../../inference/network/forest';
import { JunctionTree } from '../../inference/network/junction-tree/junction-tree';
import { JunctionTreePlanner } from '../../inference/network/junction-tree/junction-tree-plan';
import { LoopyBp } from '../../inference/network/loopy-bp';
import { Archive } from '../../numeric/archive';
import { Quad, Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Polytope } from '../polytope';
import { LabelCliques, LabelNetwork, LabelPairs } from './label-network';
import { LabelSets, PAIR_TABLE } from './label-sets';

enum Method {
  Forest,
  JunctionTree,
  Relaxation,
}

/** The LP is solved to this share of the training run's gap, within these bounds. */
const GAP_SHARE = 0.1;
const LOOSEST: f64 = 0.02;
const TIGHTEST: f64 = 1e-5;
/** Only as many examples keep a warm start as fit in this many words, at about so many for each edge. */
const WARM_WORDS = 64 << 20;
const WARM_WORDS_PER_EDGE = 14;
/** How many updates of an edge branch and bound may spend on a prediction. */
const SEARCH_BUDGET: f64 = 1e6;

/** Labels with edges. An example's second site has a part for each edge: that both its labels are present. */
export class LinkedLabels extends LabelSets {
  private method: Method = Method.Relaxation;
  private readonly network: LabelNetwork;
  private readonly beliefs: LabelNetwork;
  private readonly plan: Ints = new Ints();
  private readonly forest: Forest = new Forest();
  private readonly junctionTree: JunctionTree = new JunctionTree();
  private readonly cliques: LabelCliques;
  private readonly lp: NetworkLp = new NetworkLp();
  private readonly loopy: LoopyBp = new LoopyBp();
  private readonly messages: Floats = new Floats();
  private readonly warmStarts: Ints[] = [];
  /** For each example, 1 if its last solution was fractional. */
  private readonly isFractional: Ints = new Ints();
  private readonly labelling: Ints = new Ints();
  private readonly augmented: Floats = new Floats();
  /** z* and z, as vectors over the parts. */
  private readonly wanted: Floats = new Floats();
  private readonly found: Floats = new Floats();

  /** `ends` has two labels for each edge. Edges with cycles are solved exactly if `isExact`, and otherwise relaxed. */
  constructor(store: Store, labels: i32, ends: usize, edgeCount: i32, isExact: bool) {
    super(store, labels);
    const copy = new Ints();
    copy.copyOf(ends, 2 * edgeCount);
    const network = new LabelNetwork(labels, copy);
    this.network = network;
    this.beliefs = new LabelNetwork(labels, copy);
    this.cliques = new LabelCliques(Quad.pad(labels));
    store.table(PAIR_TABLE).setShape(1, max(1, edgeCount));
    if (this.forest.plan(network, this.plan)) this.method = Method.Forest;
    else if (isExact && new JunctionTreePlanner().plan(network, Infinity, this.plan))
      this.method = Method.JunctionTree;
  }

  /** Trains on the relaxation from now on. */
  relax(): void {
    this.method = Method.Relaxation;
  }

  /** The share of the examples that teach whose last solution was integral. */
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

  placeCount(_example: i32): i32 {
    return 1;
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
    this.read(example, augmented);
    const wanted = this.spreadTruth(example);
    const trueScore = Row.dot(wanted, augmented, this.augmented.length);
    const bound =
      this.method == Method.Relaxation ? this.solveRelaxed(example, trueScore) : this.solveExactly();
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

  decode(example: i32, scores: usize, output: Ints): f64 {
    const score =
      this.method == Method.Relaxation
        ? this.search(this.read(example, scores))
        : this.maximise(this.read(example, scores));
    output.zeros(this.outputWords);
    for (let label = 0; label < this.labels; label++)
      if (this.labelling[label] != 0) LabelSets.flip(output.data, label);
    return score;
  }

  /** Where the relaxation stands in for the maximum, loopy belief propagation does for the sum. */
  marginals(example: i32, scores: usize, marginals: usize): f64 {
    const network = this.read(example, scores);
    const beliefs = this.beliefs;
    let logZ: f64;
    beliefs.clear();
    if (this.method == Method.Forest)
      logZ = this.forest.marginals(network, this.plan.data, beliefs.nodes, beliefs.tables);
    else if (this.method == Method.JunctionTree)
      logZ = this.junctionTree.marginals(network, this.plan.data, beliefs.nodes, beliefs.tables);
    else
      logZ = this.loopy.run(
        network,
        this.messages.zeros(LoopyBp.messageCount(network)),
        beliefs.nodes,
        beliefs.tables,
      );
    Row.fill(marginals, 0, this.store.partCount(example));
    beliefs.write(marginals, marginals + Row.bytes(this.stride));
    return logZ;
  }

  logZ(example: i32, scores: usize, scratch: usize): f64 {
    if (this.method == Method.Relaxation) return this.marginals(example, scores, scratch);
    const network = this.read(example, scores);
    if (this.method == Method.Forest) return this.forest.logZ(network, this.plan.data);
    return this.junctionTree.logZ(network, this.plan.data);
  }

  describe(_example: i32, polytope: Polytope): void {
    if (this.method == Method.JunctionTree) this.cliques.describe(this.network, this.plan.data, polytope);
    else LabelPairs.describe(this.network, this.stride, polytope);
  }

  repair(_example: i32, z: usize): void {
    if (this.method == Method.JunctionTree) this.cliques.repair(this.network, this.plan.data, z);
    else LabelPairs.repair(this.network, z);
  }

  private read(example: i32, scores: usize): LabelNetwork {
    this.network.read(scores, this.absences(example, scores), scores + Row.bytes(this.stride));
    return this.network;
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

  private maximise(network: LabelNetwork): f64 {
    if (this.method == Method.Forest) return this.forest.maximise(network, this.plan.data, this.labelling);
    return this.junctionTree.maximise(network, this.plan.data, this.labelling);
  }

  private search(network: LabelNetwork): f64 {
    const lp = this.lp;
    lp.relativeTolerance = TIGHTEST;
    if (lp.solve(network) > -Infinity && !lp.isIntegral) lp.search(SEARCH_BUDGET);
    this.labelling.copyOf(lp.labelling.data, this.labels);
    return lp.bound > -Infinity ? lp.labellingScore : lp.bound;
  }

  /** Fills `found`, and returns its score. */
  private solveExactly(): f64 {
    const score = this.maximise(this.network);
    this.found.zeros(this.wanted.length);
    for (let label = 0; label < this.labels; label++) this.found[label] = <f32>this.labelling[label];
    this.addPairs(this.found);
    return score;
  }

  /** Fills `found` with a feasible point, and returns a bound on the score of any. */
  private solveRelaxed(example: i32, trueScore: f64): f64 {
    const lp = this.lp;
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
