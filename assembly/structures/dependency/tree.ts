import { Parts } from '../../features/store/parts';
import { Packet } from '../../numeric/packet';
import { Row } from '../../numeric/simd';
import { Ints } from '../../numeric/vector';
import { Structure } from '../structure';
import { ArcFeatures, RELATION_TABLE } from './arc-features';
import { TreeDecoder } from './decoder';
import { KnownHeads } from './known-heads';
import { DEPENDENT_SITES, LabelledArcs } from './labelled-arcs';

/** The loss of a wrong relation. That of a wrong head is 1. */
export const RELATION_LOSS: f32 = 0.5;

/** The train half of `TreeDecoder`. */
export class DependencyTree extends Structure {
  /** How many true trees were not feasible. */
  replaced: i32 = 0;
  protected readonly labelled: LabelledArcs;
  private readonly truth: Ints = new Ints();
  private readonly knownHeads: KnownHeads = new KnownHeads();

  constructor(
    readonly parser: TreeDecoder,
    private readonly features: ArcFeatures,
  ) {
    super(parser);
    this.labelled = parser.labelled;
  }

  /**
   * Reads each example's output. In training it makes them feasible and learns their attributes, and for that reads of
   * each example whether it is known only in part, and if so what `KnownHeads` does. Its heads are then placeholders.
   */
  readTargets(packet: Packet): void {
    const store = this.store;
    const size = 2 * store.firstNode(store.exampleCount);
    this.truth.copyOf(packet.take(size), size);
    if (!store.isLearning) return;
    const parts = new Parts();
    for (let example = 0; example < store.exampleCount; example++) {
      const isReplaced = packet.int()
        ? this.fillIn(example, packet, parts)
        : this.makeFeasible(example, parts);
      if (store.exampleWeights[example] == 0) continue;
      this.replaced += i32(isReplaced);
      for (let i = 0; i < parts.count; i++) {
        const part = Parts.at(parts.data, i);
        if (store.site(part.site).table == RELATION_TABLE || part.state == 0) this.features.learn(part.site);
      }
    }
  }

  retarget(example: i32, output: Ints): void {
    memory.copy(this.truthOf(example), output.data, Row.bytes(output.length));
  }

  target(example: i32, parts: Parts): void {
    parts.clear();
    for (let word = 1; word <= this.store.nodeCount(example); word++)
      this.listWord(example, this.truthOf(example), word, 1, parts);
  }

  /** Lists the parts that an output has for one word's sake. */
  listWord(example: i32, output: usize, word: i32, amount: f32, parts: Parts): void {
    const length = this.store.nodeCount(example);
    const head = load<i32>(output + 4 * (word - 1));
    const relation = load<i32>(output + 4 * (length + word - 1));
    this.labelled.length = length;
    this.labelled.list(this.store.firstSite(example), word, head, relation, amount, parts);
  }

  addLoss(example: i32, scores: usize, scale: f32): void {
    const labelled = this.labelled;
    const length = this.store.nodeCount(example);
    const truth = this.truthOf(example);
    const mask = this.parser.mask.resize(labelled.stride);
    labelled.length = length;
    for (let word = 1; word <= length; word++) {
      const trueHead = load<i32>(truth + 4 * (word - 1));
      for (let head = 0; head <= length; head++) {
        if (head != word && head != trueHead) Row.bump(labelled.quad(scores, word, head), 0, scale);
      }
      Row.fill(mask, RELATION_LOSS * scale, labelled.stride);
      Row.set(mask, load<i32>(truth + 4 * (length + word - 1)), 0);
      for (let side = 0; side < DEPENDENT_SITES; side++) this.parser.addMask(scores, word, side);
    }
  }

  /** A difference is one piece: smo takes more passes if it is split into stretches of the sentence. */
  violate(example: i32, scores: usize, lossScale: f32, difference: Parts, _longestPiece: i32): f64 {
    this.open(example, scores, lossScale);
    this.labelled.collapse(this.parser.arcs, false);
    difference.clear();
    if (!isFinite(this.parser.findGuess())) return NaN;
    let loss: f64 = 0;
    for (let word = 1; word <= this.store.nodeCount(example); word++)
      loss += this.listMistake(example, word, difference);
    if (difference.count > 0) difference.endPiece(0, 0, loss);
    return max(0, lossScale * difference.loss - difference.dot(this.store, scores));
  }

  protected truthOf(example: i32): usize {
    return this.truth.at(2 * this.store.firstNode(example));
  }

  /** Gives `labelled` the scores and the loss. */
  protected open(example: i32, scores: usize, lossScale: f32): void {
    this.labelled.open(this.store.nodeCount(example), scores, this.store.partCount(example));
    if (lossScale != 0) this.addLoss(example, this.labelled.scores, lossScale);
  }

  /** Lists a word's parts of z* − z for `guess`, and returns its loss. */
  private listMistake(example: i32, word: i32, difference: Parts): f64 {
    const length = this.store.nodeCount(example);
    const truth = this.truthOf(example);
    const head = this.parser.guess[word - 1];
    const relation = this.parser.guess[length + word - 1];
    const trueRelation = load<i32>(truth + 4 * (length + word - 1));
    const loss: f64 = relation == trueRelation ? 0 : RELATION_LOSS;
    if (head != load<i32>(truth + 4 * (word - 1))) {
      this.listWord(example, truth, word, 1, difference);
      this.listWord(example, this.parser.guess.data, word, -1, difference);
      return loss + 1;
    }
    if (loss == 0) return 0;
    this.labelled.listRelation(this.store.firstSite(example), word, head, trueRelation, 1, difference);
    this.labelled.listRelation(this.store.firstSite(example), word, head, relation, -1, difference);
    return loss;
  }

  /**
   * Replaces the true heads by the feasible ones of least loss, and says whether any changed. Among equals, a word
   * goes to its nearest ancestor, and a further root to the first. Lists the parts of the result.
   */
  private makeFeasible(example: i32, parts: Parts): bool {
    const length = this.store.nodeCount(example);
    const truth = this.truthOf(example);
    const arcs = this.parser.arcs;
    arcs.reset(length, 0);
    for (let word = 1, firstRoot = 0; word <= length; word++) {
      let head = load<i32>(truth + 4 * (word - 1));
      arcs.set(word, head, length + 1);
      if (head == 0 && firstRoot > 0) arcs.set(word, firstRoot, 1);
      else if (head == 0) firstRoot = word;
      for (let steps = 1.0; head > 0; steps++) {
        head = load<i32>(truth + 4 * (head - 1));
        arcs.set(word, head, 1 / steps);
      }
    }
    this.parser.limitArcs(example);
    this.parser.search.run(arcs);
    const isReplaced = memory.compare(truth, this.parser.search.heads.data, Row.bytes(length)) != 0;
    memory.copy(truth, this.parser.search.heads.data, Row.bytes(length));
    this.target(example, parts);
    return isReplaced;
  }

  /**
   * Makes the true heads a feasible tree that agrees with the most known heads, waives the others, and says whether
   * there are any. Lists the parts that the known heads imply. If no tree at all agrees, nothing is waived, so
   * that the first guess fails and names the example.
   */
  private fillIn(example: i32, packet: Packet, parts: Parts): bool {
    const store = this.store;
    const known = this.knownHeads;
    const length = store.nodeCount(example);
    const heads = this.parser.search.heads;
    known.read(packet, length);
    known.prefer(this.parser.arcs);
    this.parser.limitArcs(example);
    this.parser.search.run(this.parser.arcs);
    memory.copy(this.truthOf(example), heads.data, Row.bytes(length));
    this.parser.isWaived.padTo(store.firstNode(store.exampleCount));
    parts.clear();
    if (!known.holdsTree()) return false;
    let waives = false;
    const sure = this.parser.guess;
    sure.zeros(2 * length);
    for (let word = 1; word <= length; word++) {
      const agrees = known.allows(word, heads[word - 1]);
      this.parser.isWaived[store.firstNode(example) + word - 1] = i32(!agrees);
      sure[word - 1] = agrees && known.counts[word - 1] == 1 ? heads[word - 1] : -1;
      if (!agrees) waives = true;
    }
    this.labelled.length = length;
    for (let word = 1; word <= length; word++) {
      if (sure[word - 1] >= 0) this.listWord(example, sure.data, word, 1, parts);
      for (let head = 0; known.counts[word - 1] > 1 && head <= length; head++) {
        if (known.allows(word, head)) this.labelled.list(store.firstSite(example), word, head, 0, 1, parts);
      }
    }
    return waives;
  }
}
