import { Parts } from '../../features/store/parts';
import { Eisner } from '../../inference/trees/eisner';
import { PrimalDualTreeLp } from '../../inference/trees/primal-dual-lp';
import { SparseTreeFactor } from '../../inference/trees/sparse-tree-factor';
import { DenseTreeFactor, TreeFactor } from '../../inference/trees/tree-factor';
import { Archive } from '../../numeric/archive';
import { Floats, Ints } from '../../numeric/vector';
import { ArcFeatures } from './arc-features';
import { SecondOrderDecoder } from './second-order-decoder';
import { DependencyTree, RELATION_LOSS } from './tree';

/** The LP's own gap may be this share of the training's, relative to the hinge plus one. */
const GAP_SHARE: f64 = 0.05;
/** A visit goes on from the last, so it needs few iterations while the gap is wide: these, and so many over the gap. */
const LEAST_ITERATIONS: f64 = 8;
const ITERATIONS_BY_GAP: f64 = 2;

/** The train half of `SecondOrderDecoder`. It maximises over the LP relaxation. */
export class SecondOrderTree extends DependencyTree {
  /** By example: the LP's warm start, and whether its last solution was integral. */
  private readonly states: Ints[] = [];
  private readonly isIntegral: Ints = new Ints();
  private readonly zeros: Floats = new Floats();
  private readonly lp: PrimalDualTreeLp;

  constructor(
    private readonly pruned: SecondOrderDecoder,
    features: ArcFeatures,
  ) {
    super(pruned, features);
    const paired = pruned.paired;
    const tree: TreeFactor = pruned.isProjective
      ? new DenseTreeFactor(paired, new Eisner())
      : new SparseTreeFactor(paired);
    this.lp = new PrimalDualTreeLp(paired, tree);
  }

  /** The share of the examples in training whose last solution was integral. */
  integralShare(): f64 {
    let count: f64 = 0;
    let integral: f64 = 0;
    for (let example = 0; example < this.isIntegral.length; example++) {
      if (this.store.exampleWeights[example] == 0 || this.store.nodeCount(example) == 0) continue;
      count++;
      integral += this.isIntegral[example];
    }
    return integral / max(1, count);
  }

  listWord(example: i32, output: usize, word: i32, amount: f32, parts: Parts): void {
    const kept = this.pruned.kept;
    const node = this.store.firstNode(example) + word - 1;
    super.listWord(example, output, word, amount, parts);
    for (let pair = kept.pairStarts[node]; pair < kept.pairStarts[node + 1]; pair++) {
      if (this.holds(output, kept.pairs[pair].first) && this.holds(output, kept.pairs[pair].second))
        this.listPair(example, pair, amount, parts);
    }
  }

  violate(example: i32, scores: usize, lossScale: f32, difference: Parts, _longestPiece: i32): f64 {
    const store = this.store;
    const lp = this.lp;
    const paired = this.pruned.paired;
    const length = store.nodeCount(example);
    const truth = this.truthOf(example);
    this.open(example, scores, lossScale);
    if (!this.pruned.buildLp(example, scores, truth)) {
      difference.clear();
      return NaN;
    }
    this.target(example, difference);
    const trueScore = difference.dot(store, scores);
    while (this.states.length <= example) this.states.push(new Ints());
    lp.offset = isFinite(trueScore) ? -trueScore : 0;
    lp.tolerance = lp.relativeTolerance = GAP_SHARE * this.gap;
    lp.maxIterations = <i32>(
      min(LEAST_ITERATIONS + ITERATIONS_BY_GAP / this.gap, SecondOrderDecoder.mostIterations(length))
    );
    const bound = lp.solve(this.pruned.isAsKept() ? this.states[example] : null);
    this.isIntegral.padTo(example + 1);
    this.isIntegral[example] = i32(lp.isIntegral);
    let loss: f64 = 0;
    for (let arc = 0; arc < lp.point.length; arc++) {
      if (lp.point[arc] == 0) continue;
      const word = paired.words[arc];
      const head = paired.heads[arc];
      const relation = this.labelled.best(word, head);
      const at = truth + 4 * (word - 1);
      this.labelled.list(store.firstSite(example), word, head, relation, <f32>-lp.point[arc], difference);
      loss +=
        lp.point[arc] *
        (f64(head != load<i32>(at)) + (relation != load<i32>(at + 4 * length) ? RELATION_LOSS : 0));
    }
    for (let i = 0; i < this.pruned.pairs.length; i++) {
      const amount = paired.amount(i, lp.point);
      if (amount > 0) this.listPair(example, this.pruned.pairs[i], <f32>-amount, difference);
    }
    this.zeros.padTo(store.partCount(example));
    difference.merge(store, this.zeros.data);
    if (difference.count > 0) difference.endPiece(0, 0, loss);
    return max(0, bound - trueScore);
  }

  transfer(example: i32, archive: Archive): void {
    while (this.states.length <= example) this.states.push(new Ints());
    archive.vector<i32>(this.states[example]);
    this.isIntegral.padTo(example + 1);
    this.isIntegral[example] = archive.int(this.isIntegral[example]);
  }

  @inline
  private holds(output: usize, index: i32): bool {
    const arc = this.pruned.kept.arcs[index];
    return load<i32>(output + 4 * (arc.word - 1)) == arc.head;
  }

  private listPair(example: i32, pair: i32, amount: f32, parts: Parts): void {
    const site = this.pruned.siteOf(example, pair);
    parts.add(site, 0, amount);
    parts.add(site, this.pruned.kept.pairs[pair].state, amount);
  }
}
