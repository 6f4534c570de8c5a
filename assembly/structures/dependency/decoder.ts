import { Store } from '../../features/store/store';
import { newTreeSearch, newTreeSum } from '../../inference/trees/algorithms';
import { Arcs, TreeSearch, TreeSum } from '../../inference/trees/arcs';
import { TreeRanking } from '../../inference/trees/n-best';
import { Packet } from '../../numeric/packet';
import { Row } from '../../numeric/simd';
import { Doubles, Floats, Ints } from '../../numeric/vector';
import { Decoder } from '../../predict/decoder';
import { ARC_TABLE, RELATION_TABLE } from './arc-features';
import { ARC_STATES, DEPENDENT_SITES, LabelledArcs, WORD_SITES } from './labelled-arcs';

/** A head and a relation for each word. An output is encoded as its heads and then its relations. */
export class TreeDecoder extends Decoder {
  /** The output last found. */
  readonly guess: Ints = new Ints();
  readonly labelled: LabelledArcs;
  readonly arcs: Arcs = new Arcs();
  readonly search: TreeSearch;
  private readonly sum: TreeSum;
  private readonly ranking: TreeRanking;
  private readonly probabilities: Arcs = new Arcs();
  /** By node of the store: whether its known heads are passed over, since no feasible tree keeps them with the rest. */
  readonly isWaived: Ints = new Ints();
  readonly mask: Floats = new Floats();
  /** The only relations of the root's arc, which no other may have. Empty without that rule. */
  private readonly rootRelations: Ints = new Ints();

  constructor(store: Store, relations: i32, isProjective: bool) {
    super(store);
    const labelled = new LabelledArcs(relations);
    const search = newTreeSearch(isProjective);
    this.labelled = labelled;
    this.search = search;
    this.sum = newTreeSum(isProjective);
    this.ranking = new TreeRanking(search, labelled);
    store.table(RELATION_TABLE).setShape(1, relations);
    store.table(ARC_TABLE).setShape(1, ARC_STATES);
  }

  decode(example: i32, scores: usize, output: Ints): f64 {
    this.open(example, scores, false);
    const score = this.findGuess();
    output.copy(this.guess);
    return score;
  }

  marginals(example: i32, scores: usize, marginals: usize): f64 {
    this.open(example, scores, true);
    const logZ = this.sum.run(this.arcs, this.probabilities);
    Row.fill(marginals, 0, this.store.partCount(example));
    this.labelled.spread(this.probabilities, marginals);
    return logZ;
  }

  logZ(example: i32, scores: usize, _scratch: usize): f64 {
    this.open(example, scores, true);
    return this.sum.run(this.arcs, null);
  }

  nBest(example: i32, scores: usize, n: i32, outputs: Ints, outputScores: Doubles): f64 {
    this.open(example, scores, false);
    return this.ranking.run(this.arcs, n, outputs, outputScores);
  }

  /** Reads a counted list of (word from 0, counted list of its only heads), and then the like for relations. */
  constrain(example: i32, scores: usize, packet: Packet): void {
    const length = this.store.nodeCount(example);
    this.labelled.length = length;
    for (let left = packet.int(); left > 0; left--) {
      const word = packet.int() + 1;
      const count = packet.int();
      this.setMask(length + 1, packet.take(count), count, true);
      if (this.store.isLearning && this.isWaived[this.store.firstNode(example) + word - 1]) continue;
      for (let head = 0; head <= length; head++) {
        if (head != word) Row.bump(this.labelled.quad(scores, word, head), 0, this.mask[head]);
      }
    }
    for (let left = packet.int(); left > 0; left--) {
      const word = packet.int() + 1;
      const count = packet.int();
      this.setMask(this.labelled.stride, packet.take(count), count, true);
      for (let side = 0; side < DEPENDENT_SITES; side++) this.addMask(scores, word, side);
    }
  }

  /** Reads a counted list of the relations that belong to the root's arc. */
  readRules(packet: Packet): void {
    const count = packet.int();
    this.rootRelations.copyOf(packet.take(count), count);
  }

  applyRules(example: i32, scores: usize): void {
    const relations = this.rootRelations;
    for (let side = 0; relations.length > 0 && side < DEPENDENT_SITES; side++) {
      this.setMask(this.labelled.stride, relations.data, relations.length, side == DEPENDENT_SITES - 1);
      for (let word = 1; word <= this.store.nodeCount(example); word++) this.addMask(scores, word, side);
    }
  }

  /** Fills `arcs` from the scores. */
  protected open(example: i32, scores: usize, sums: bool): void {
    this.labelled.open(this.store.nodeCount(example), scores, this.store.partCount(example));
    this.labelled.collapse(this.arcs, sums);
  }

  /** Makes `guess` the best tree for `arcs`, and returns its score. */
  findGuess(): f64 {
    const score = this.search.run(this.arcs);
    this.guess.length = 0;
    if (isFinite(score)) this.setGuess(this.search.heads);
    return score;
  }

  /** Makes `guess` these heads with their best relations. */
  protected setGuess(heads: Ints): void {
    this.guess.copy(heads);
    for (let word = 1; word <= heads.length; word++)
      this.guess.push(this.labelled.best(word, heads[word - 1]));
  }

  /** Forbids in `arcs` what the structure does not offer for an example. */
  limitArcs(_example: i32): void {}

  /** Makes `mask` 0 at the listed ids and −∞ elsewhere if `allows`, and otherwise the reverse. */
  private setMask(size: i32, ids: usize, count: i32, allows: bool): void {
    const mask = this.mask.resize(size + 4);
    Row.fill(mask, allows ? -Infinity : 0, size);
    for (let i = 0; i < count; i++) Row.set(mask, load<i32>(ids + 4 * i), allows ? 0 : -Infinity);
  }

  addMask(scores: usize, word: i32, side: i32): void {
    const labelled = this.labelled;
    Row.addScaled(labelled.row(scores, WORD_SITES * (word - 1) + side), this.mask.data, 1, labelled.stride);
  }
}
