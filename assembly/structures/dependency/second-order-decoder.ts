import { Store } from '../../features/store/store';
import { newTreeSearch } from '../../inference/trees/algorithms';
import { Arcs } from '../../inference/trees/arcs';
import { TreeLp } from '../../inference/trees/tree-lp';
import { Row } from '../../numeric/simd';
import { Ints } from '../../numeric/vector';
import { TreeDecoder } from './decoder';
import { KeptArcs } from './kept-arcs';
import { WORD_SITES } from './labelled-arcs';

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
  readonly lp: TreeLp;
  private readonly offered: Arcs = new Arcs();
  private readonly priced: Arcs = new Arcs();
  /** The LP's number for each kept arc of the example, or −1; and the pair behind each of the LP's. */
  private readonly numbers: Ints = new Ints();
  readonly pairs: Ints = new Ints();

  constructor(
    store: Store,
    readonly kept: KeptArcs,
    relations: i32,
    isProjective: bool,
  ) {
    super(store, relations, isProjective);
    this.lp = new TreeLp(newTreeSearch(isProjective));
  }

  decode(example: i32, scores: usize, output: Ints): f64 {
    const lp = this.lp;
    this.guess.length = output.length = 0;
    if (this.store.nodeCount(example) == 0) return 0;
    this.open(example, scores, false);
    if (!this.buildLp(example, scores, 0)) return -Infinity;
    lp.offset = lp.relativeTolerance = 0;
    lp.tolerance = DECODING_TOLERANCE;
    lp.maxIterations = <i32>SecondOrderDecoder.mostIterations(this.store.nodeCount(example));
    lp.run(null);
    this.setGuess(lp.bestHeads);
    output.copy(this.guess);
    return lp.labellingScore;
  }

  limitArcs(example: i32): void {
    this.offerKept(example);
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

  /** Makes `offered` the kept ones of `arcs`. */
  private offerKept(example: i32): void {
    const kept = this.kept;
    const first = this.store.firstNode(example);
    const length = this.store.nodeCount(example);
    this.offered.reset(length, -Infinity);
    for (let index = kept.arcStarts[first]; index < kept.arcStarts[first + length]; index++) {
      const arc = kept.arcs[index];
      this.offered.set(arc.word, arc.head, this.arcs.get(arc.word, arc.head));
    }
  }

  /** Whether the LP has the kept arcs and no others, as its warm start assumes. */
  isAsKept(): bool {
    const numbers = this.numbers;
    return this.lp.scores.length == numbers.length && numbers[numbers.length - 1] == numbers.length - 1;
  }

  /** Builds the LP, which includes the tree at `truth` unless that is 0. False if there is no tree. */
  buildLp(example: i32, scores: usize, truth: usize): bool {
    const kept = this.kept;
    const lp = this.lp;
    const first = this.store.firstNode(example);
    const length = this.store.nodeCount(example);
    const firstArc = kept.arcStarts[first];
    lp.begin(length);
    this.numbers.length = this.pairs.length = 0;
    this.offerKept(example);
    for (let index = firstArc; index < kept.arcStarts[first + length]; index++) {
      const arc = kept.arcs[index];
      const score = this.arcs.get(arc.word, arc.head);
      this.numbers.push(isFinite(score) ? lp.addArc(arc.word, arc.head, score) : -1);
    }
    if (!this.isAsKept() && !this.offerStandIns()) return false;
    if (truth != 0) this.offerTree(truth);
    for (let index = kept.pairStarts[first]; index < kept.pairStarts[first + length]; index++) {
      const pair = kept.pairs[index];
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
