import { Parts } from '../../features/store/parts';
import { Store } from '../../features/store/store';
import { newTreeSearch } from '../../inference/trees/algorithms';
import { Arcs } from '../../inference/trees/arcs';
import { TreeLp } from '../../inference/trees/tree-lp';
import { Archive } from '../../numeric/archive';
import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { ArcFeatures } from './arc-features';
import { KeptArcs } from './kept-arcs';
import { WORD_SITES } from './labelled-arcs';
import { DependencyTree, RELATION_LOSS } from './tree';

/** The LP's own gap may be this share of the training's, relative to the hinge plus one. */
const GAP_SHARE: f64 = 0.25;
/** A visit goes on from the last, so it needs few iterations while the gap is wide: these, and so many over the gap. */
const LEAST_ITERATIONS: f64 = 12;
const ITERATIONS_BY_GAP: f64 = 1;
const MOST_ITERATIONS = 300;
/** An iteration's time grows with the cube of the length at worst, so a longer sentence than this gets fewer. */
const LONG_SENTENCE: f64 = 200;
const FEWEST_ITERATIONS: f64 = 3;
const DECODING_TOLERANCE: f64 = 1e-3;
/** Outweighs any score, so that as few pruned arcs as possible stand in for forbidden ones. */
const PRUNED_PRICE: f64 = 1e9;

/**
 * A tree that also scores siblings and grandparents, over the arcs that a pruner kept. Training maximises over the LP
 * relaxation, and prediction rounds its solution. A pruned arc is offered only where constraints leave no tree without.
 */
export class SecondOrderTree extends DependencyTree {
  private readonly lp: TreeLp;
  private readonly offered: Arcs = new Arcs();
  private readonly priced: Arcs = new Arcs();
  /** The LP's number for each kept arc of the example, or −1; and the pair behind each of the LP's. */
  private readonly numbers: Ints = new Ints();
  private readonly pairs: Ints = new Ints();
  /** By example: the LP's warm start, and whether its last solution was integral. */
  private readonly states: Ints[] = [];
  private readonly isIntegral: Ints = new Ints();
  private readonly zeros: Floats = new Floats();

  constructor(
    store: Store,
    features: ArcFeatures,
    private readonly kept: KeptArcs,
    relations: i32,
    isProjective: bool,
  ) {
    super(store, features, relations, isProjective);
    this.lp = new TreeLp(newTreeSearch(isProjective));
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
    const kept = this.kept;
    const node = this.store.firstNode(example) + word - 1;
    super.listWord(example, output, word, amount, parts);
    for (let pair = kept.pairStarts[node]; pair < kept.pairStarts[node + 1]; pair++) {
      if (this.holds(output, kept.pair(pair).first) && this.holds(output, kept.pair(pair).second))
        this.listPair(example, pair, amount, parts);
    }
  }

  violate(example: i32, scores: usize, lossScale: f32, difference: Parts, _longestPiece: i32): f64 {
    const store = this.store;
    const lp = this.lp;
    const length = store.nodeCount(example);
    const truth = this.truthOf(example);
    this.open(example, scores, lossScale, false);
    if (!this.pose(example, scores, truth)) {
      difference.clear();
      return NaN;
    }
    this.target(example, difference);
    const trueScore = difference.dot(store, scores);
    while (this.states.length <= example) this.states.push(new Ints());
    lp.offset = isFinite(trueScore) ? -trueScore : 0;
    lp.tolerance = lp.relativeTolerance = GAP_SHARE * this.gap;
    lp.maxIterations = <i32>(
      min(LEAST_ITERATIONS + ITERATIONS_BY_GAP / this.gap, SecondOrderTree.mostIterations(length))
    );
    // A new guess at unknown heads finds the old one by scores without bonuses, and must find it exactly.
    const bound = lp.hasBonuses
      ? lp.run(this.isAsKept() ? this.states[example] : null)
      : lp.runWithoutBonuses();
    this.isIntegral.padTo(example + 1);
    this.isIntegral[example] = i32(lp.isIntegral);
    let loss: f64 = 0;
    for (let arc = 0; arc < lp.point.length; arc++) {
      if (lp.point[arc] == 0) continue;
      const word = lp.wordOf(arc);
      const head = lp.headOf(arc);
      const relation = this.labelled.best(word, head);
      const at = truth + 4 * (word - 1);
      this.labelled.list(store.firstSite(example), word, head, relation, <f32>-lp.point[arc], difference);
      loss +=
        lp.point[arc] *
        (f64(head != load<i32>(at)) + (relation != load<i32>(at + 4 * length) ? RELATION_LOSS : 0));
    }
    for (let i = 0; i < this.pairs.length; i++) {
      if (lp.pairAmount(i) > 0) this.listPair(example, this.pairs[i], <f32>-lp.pairAmount(i), difference);
    }
    this.zeros.padTo(store.partCount(example));
    difference.merge(store, this.zeros.data);
    if (difference.count > 0) difference.endPiece(0, 0, loss);
    return max(0, bound - trueScore);
  }

  decode(example: i32, scores: usize, output: Ints): f64 {
    const lp = this.lp;
    this.guess.length = output.length = 0;
    if (this.store.nodeCount(example) == 0) return 0;
    this.open(example, scores, 0, false);
    if (!this.pose(example, scores, 0)) return -Infinity;
    lp.offset = lp.relativeTolerance = 0;
    lp.tolerance = DECODING_TOLERANCE;
    lp.maxIterations = <i32>SecondOrderTree.mostIterations(this.store.nodeCount(example));
    lp.run(null);
    this.setGuess(lp.bestHeads);
    output.copyOf(this.guess.data, this.guess.length);
    return lp.labellingScore;
  }

  transfer(example: i32, archive: Archive): void {
    while (this.states.length <= example) this.states.push(new Ints());
    archive.vector<i32>(this.states[example]);
    this.isIntegral.padTo(example + 1);
    this.isIntegral[example] = archive.int(this.isIntegral[example]);
  }

  protected limitArcs(example: i32): void {
    this.offerKept(example);
    this.arcs.copy(this.offered);
  }

  private static mostIterations(length: i32): f64 {
    const share = min(1, LONG_SENTENCE / <f64>length);
    return max(FEWEST_ITERATIONS, share * share * share * MOST_ITERATIONS);
  }

  @inline
  private holds(output: usize, index: i32): bool {
    const arc = this.kept.arc(index);
    return load<i32>(output + 4 * (arc.word - 1)) == arc.head;
  }

  private siteOf(example: i32, pair: i32): i32 {
    const store = this.store;
    const length = store.nodeCount(example);
    return (
      store.firstSite(example) +
      (WORD_SITES + length) * length +
      pair -
      this.kept.pairStarts[store.firstNode(example)]
    );
  }

  private listPair(example: i32, pair: i32, amount: f32, parts: Parts): void {
    const site = this.siteOf(example, pair);
    parts.add(site, 0, amount);
    parts.add(site, this.kept.pair(pair).state, amount);
  }

  /** Makes `offered` the kept ones of `arcs`. */
  private offerKept(example: i32): void {
    const kept = this.kept;
    const first = this.store.firstNode(example);
    const length = this.store.nodeCount(example);
    this.offered.reset(length, -Infinity);
    for (let index = kept.arcStarts[first]; index < kept.arcStarts[first + length]; index++) {
      const arc = kept.arc(index);
      this.offered.set(arc.word, arc.head, this.arcs.get(arc.word, arc.head));
    }
  }

  /** Whether the LP has the kept arcs and no others, as its warm start assumes. */
  private isAsKept(): bool {
    const numbers = this.numbers;
    return this.lp.scores.length == numbers.length && numbers[numbers.length - 1] == numbers.length - 1;
  }

  /** Builds the LP, which includes the tree at `truth` unless that is 0. False if there is no tree. */
  private pose(example: i32, scores: usize, truth: usize): bool {
    const kept = this.kept;
    const lp = this.lp;
    const first = this.store.firstNode(example);
    const length = this.store.nodeCount(example);
    const firstArc = kept.arcStarts[first];
    lp.begin(length);
    this.numbers.length = this.pairs.length = 0;
    this.offerKept(example);
    for (let index = firstArc; index < kept.arcStarts[first + length]; index++) {
      const arc = kept.arc(index);
      const score = this.arcs.get(arc.word, arc.head);
      this.numbers.push(isFinite(score) ? lp.addArc(arc.word, arc.head, score) : -1);
    }
    if (!this.isAsKept() && !this.offerStandIns()) return false;
    if (truth != 0) this.offerTree(truth);
    for (let index = kept.pairStarts[first]; index < kept.pairStarts[first + length]; index++) {
      const pair = kept.pair(index);
      const row = scores + Row.bytes(this.store.site(this.siteOf(example, index)).offset);
      const bonus = <f64>Row.get(row, 0) + Row.get(row, pair.state);
      const a = this.numbers[pair.first - firstArc];
      const b = this.numbers[pair.second - firstArc];
      if (!isFinite(bonus)) return false;
      if (a < 0 || b < 0) continue;
      lp.addPair(a, b, bonus);
      this.pairs.push(index);
    }
    return true;
  }

  /** Offers the best first-order tree among those with the fewest pruned arcs. */
  private offerStandIns(): bool {
    const priced = this.priced;
    priced.copy(this.offered);
    for (let i = 0; i < priced.values.length; i++) {
      if (priced.values[i] == -Infinity) priced.values[i] = this.arcs.values[i] - PRUNED_PRICE;
    }
    if (!isFinite(this.search.run(priced))) return false;
    this.offerTree(this.search.heads.data);
    return true;
  }

  private offerTree(heads: usize): void {
    for (let word = 1; word <= this.arcs.length; word++) {
      const head = load<i32>(heads + 4 * (word - 1));
      const score = this.arcs.get(word, head);
      if (this.offered.get(word, head) > -Infinity || !isFinite(score)) continue;
      this.offered.set(word, head, score);
      this.lp.addArc(word, head, score);
    }
  }
}
