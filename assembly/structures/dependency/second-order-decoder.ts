import { Store } from '../../features/store/store';
import { newTreeSearch } from '../../inference/trees/algorithms';
import { Arcs } from '../../inference/trees/arcs';
import { PairedArcs } from '../../inference/trees/paired-arcs';
import { DenseTreeFactor } from '../../inference/trees/tree-factor';
import { TreeLp } from '../../inference/trees/tree-lp';
import { Row } from '../../numeric/simd';
import { Ints } from '../../numeric/vector';
import { TreeDecoder } from './decoder';
import { KeptArcs } from './kept-arcs';
import { ARC_STATES, WORD_SITES } from './labelled-arcs';

const MOST_ITERATIONS = 300;
/** An iteration's time grows with the cube of the length at worst, so a longer sentence than this gets fewer. */
const LONG_SENTENCE: f64 = 200;
const FEWEST_ITERATIONS: f64 = 3;
const DECODING_TOLERANCE: f64 = 1e-3;
/** Outweighs any score, so that as few pruned arcs as possible stand in for forbidden ones. */
const PRUNED_PRICE: f64 = 1e9;

/**
 * A tree that also scores siblings and grandparents, over the arcs that a pruner kept, found by rounding the solution of
 * an LP. A pruned arc is offered only where constraints leave no tree without.
 */
export class SecondOrderDecoder extends TreeDecoder {
  readonly paired: PairedArcs;
  private readonly lp: TreeLp;
  private readonly offered: Arcs = new Arcs();
  private readonly priced: Arcs = new Arcs();
  /** The LP's number for each kept arc of the example, or −1; and the pair behind each of the LP's. */
  private readonly numbers: Ints = new Ints();
  readonly pairs: Ints = new Ints();

  constructor(
    store: Store,
    readonly kept: KeptArcs,
    relations: i32,
    readonly isProjective: bool,
  ) {
    super(store, relations, isProjective);
    const paired = new PairedArcs();
    this.paired = paired;
    this.lp = new TreeLp(paired, new DenseTreeFactor(paired, newTreeSearch(isProjective)));
  }

  decode(example: i32, scores: usize, output: Ints): f64 {
    const lp = this.lp;
    this.guess.length = output.length = 0;
    if (this.store.nodeCount(example) == 0) return 0;
    this.labelled.open(this.store.nodeCount(example), scores, this.store.partCount(example));
    if (!this.buildLp(example, scores, 0)) return -Infinity;
    lp.tolerance = DECODING_TOLERANCE;
    lp.maxIterations = <i32>SecondOrderDecoder.mostIterations(this.store.nodeCount(example));
    lp.run();
    this.setGuess(lp.bestHeads);
    output.copy(this.guess);
    return lp.labellingScore;
  }

  limitArcs(example: i32): void {
    const kept = this.kept;
    const first = this.store.firstNode(example);
    const length = this.store.nodeCount(example);
    this.offered.reset(length, -Infinity);
    for (let index = kept.arcStarts[first]; index < kept.arcStarts[first + length]; index++) {
      const arc = kept.arcs[index];
      this.offered.set(arc.word, arc.head, this.arcs.get(arc.word, arc.head));
    }
    this.arcs.copy(this.offered);
  }

  static mostIterations(length: i32): f64 {
    const share = min(1, LONG_SENTENCE / <f64>length);
    return max(FEWEST_ITERATIONS, share * share * share * MOST_ITERATIONS);
  }

  siteOf(example: i32, pair: i32): i32 {
    const store = this.store;
    const length = store.nodeCount(example);
    return (
      store.firstSite(example) +
      (WORD_SITES + length) * length +
      pair -
      this.kept.pairStarts[store.firstNode(example)]
    );
  }

  /** Whether the LP has the kept arcs and no others, as its warm start assumes. */
  isAsKept(): bool {
    const numbers = this.numbers;
    return this.paired.scores.length == numbers.length && numbers[numbers.length - 1] == numbers.length - 1;
  }

  /** Builds the LP from what `labelled` has open. It includes the tree at `truth` unless that is 0. False if there is no tree. */
  buildLp(example: i32, scores: usize, truth: usize): bool {
    const kept = this.kept;
    const paired = this.paired;
    const first = this.store.firstNode(example);
    const length = this.store.nodeCount(example);
    const firstArc = kept.arcStarts[first];
    paired.begin(length);
    this.numbers.length = this.pairs.length = 0;
    this.offered.reset(length, -Infinity);
    for (let index = firstArc; index < kept.arcStarts[first + length]; index++) {
      const arc = kept.arcs[index];
      const score = this.labelled.collapseArc(arc.word, arc.head, false);
      this.offered.set(arc.word, arc.head, score);
      this.numbers.push(isFinite(score) ? paired.addArc(arc.word, arc.head, score) : -1);
    }
    if (!this.isAsKept() && !this.offerStandIns()) return false;
    if (truth != 0) this.offerTree(truth);
    const end = kept.pairStarts[first + length];
    // The pairs' rows are the example's last.
    let row = scores + Row.bytes(this.store.partCount(example) - ARC_STATES * (end - kept.pairStarts[first]));
    for (let index = kept.pairStarts[first]; index < end; index++, row += Row.bytes(ARC_STATES)) {
      const pair = kept.pairs[index];
      const bonus = <f64>Row.get(row, 0) + Row.get(row, pair.state);
      const a = this.numbers[pair.first - firstArc];
      const b = this.numbers[pair.second - firstArc];
      if (!isFinite(bonus)) return false;
      if (a < 0 || b < 0) continue;
      paired.addPair(a, b, bonus);
      this.pairs.push(index);
    }
    return true;
  }

  /** Offers the best first-order tree among those with the fewest pruned arcs. */
  private offerStandIns(): bool {
    const priced = this.priced;
    this.labelled.collapse(this.arcs, false);
    priced.copy(this.offered);
    for (let i = 0; i < priced.values.length; i++) {
      if (priced.values[i] == -Infinity) priced.values[i] = this.arcs.values[i] - PRUNED_PRICE;
    }
    if (!isFinite(this.search.run(priced))) return false;
    this.offerTree(this.search.heads.data);
    return true;
  }

  private offerTree(heads: usize): void {
    for (let word = 1; word <= this.offered.length; word++) {
      const head = load<i32>(heads + 4 * (word - 1));
      if (this.offered.get(word, head) > -Infinity) continue;
      const score = this.labelled.collapseArc(word, head, false);
      if (!isFinite(score)) continue;
      this.offered.set(word, head, score);
      this.paired.addArc(word, head, score);
    }
  }
}
