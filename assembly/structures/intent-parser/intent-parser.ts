import { Parts } from '../../features/store/parts';
import { Packet } from '../../numeric/packet';
import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Polytope } from '../polytope';
import { Labelling } from '../shared/labelling';
import { fitTable, repairNodes, tieEdge } from '../shared/local-polytope';
import { IntentDecoder } from './decoder';

/** A wrong intent is a piece that spans all places, and solvers put long pieces off. So steps share places past these. */
const MOST_PLACES = 9;

/** In wrong labels. With less, slots that are learned by heart give the intent its margin, and its own features learn little. */
const INTENT_LOSS: f32 = 4;

/** The train half of `IntentDecoder`. */
export class IntentParser extends Labelling {
  private readonly intents: Ints = new Ints();
  private readonly augmented: Floats = new Floats();
  private readonly guess: Ints = new Ints();

  constructor(private readonly joint: IntentDecoder) {
    super(joint);
  }

  /** Reads the intent of each example, and then the labels. */
  readTargets(packet: Packet): void {
    this.intents.copyOf(packet.take(this.store.exampleCount), this.store.exampleCount);
    super.readTargets(packet);
  }

  retarget(example: i32, output: Ints): void {
    memory.copy(this.truthOf(example), output.data, Row.bytes(output.length - 1));
    this.intents[example] = output[output.length - 1];
  }

  target(example: i32, parts: Parts): void {
    parts.clear();
    parts.add(this.joint.intentSite(example), this.intents[example], 1);
    const truth = this.truthOf(example);
    const firstSite = this.store.firstSite(example);
    const length = this.store.nodeCount(example);
    for (let position = 0; position < length; position++) {
      const label = Labelling.label(truth, position);
      parts.add(firstSite + position, label, 1);
      parts.add(this.joint.intentSite(example) + 1, this.intents[example] * this.stride + label, 1);
      if (position > 0) parts.add(firstSite + length, this.transition(truth, position), 1);
    }
  }

  commonestLoss(_example: i32): f64 {
    return NaN;
  }

  addLoss(example: i32, scores: usize, scale: f32): void {
    this.addDistance(example, scores, scale);
  }

  addDistance(example: i32, scores: usize, scale: f32): void {
    super.addDistance(example, scores, scale);
    const row = this.joint.intentRow(example, scores);
    for (let intent = 0; intent < this.joint.intents; intent++)
      if (intent != this.intents[example]) Row.bump(row, intent, scale * INTENT_LOSS);
  }

  placeCount(example: i32): i32 {
    return min(MOST_PLACES, this.store.nodeCount(example) + 1);
  }

  violate(example: i32, scores: usize, lossScale: f32, difference: Parts, _longestPiece: i32): f64 {
    const length = this.store.nodeCount(example);
    const augmented = this.augmented.copyOf(scores, this.store.partCount(example));
    this.addLoss(example, augmented, lossScale);
    this.joint.decode(example, augmented, this.guess);
    const guess = this.guess;
    const truth = this.truthOf(example);
    const intent = this.intents[example];
    difference.clear();
    if (guess[length] != intent) {
      difference.addChange(this.joint.intentSite(example), intent, guess[length]);
      difference.endPiece(
        0,
        this.placeCount(example) - 1,
        INTENT_LOSS + this.listChange(example, 0, length, difference),
      );
    } else {
      // A piece is a run of wrong labels, with any further ones that share a place with it.
      for (let first = 0; first < length; first++) {
        if (guess[first] == Labelling.label(truth, first)) continue;
        let end = first + 1;
        for (let at = end; at < length && this.placeOf(example, at) == this.placeOf(example, end); at++)
          if (guess[at] != Labelling.label(truth, at)) end = at + 1;
        const loss = this.listChange(example, first, end, difference);
        difference.endPiece(this.placeOf(example, first), this.placeOf(example, end), loss);
        first = end;
      }
    }
    return max(0, lossScale * difference.loss - difference.dot(this.store, scores));
  }

  /** For each intent, the local polytope of a chain, scaled by the intent's own variable. The nodes' variables come first. */
  describe(example: i32, polytope: Polytope): void {
    const length = this.store.nodeCount(example);
    const labels = this.labels;
    const intents = this.joint.intents;
    const firstIntent = intents * length * labels;
    for (let node = 0; node < intents * length; node++) {
      const pairs = <i32>(this.joint.pairRow(example, 0, node / length) >> 2);
      for (let label = 0; label < labels; label++) {
        polytope.addPart((node % length) * this.stride + label);
        polytope.addPart(pairs + label);
        polytope.addTerm(polytope.endVariable(), 1);
      }
      polytope.addTerm(firstIntent + node / length, -1);
      polytope.endRow(0);
    }
    for (let intent = 0; intent < intents; intent++) {
      polytope.addPart(<i32>(this.joint.intentRow(example, 0) >> 2) + intent);
      polytope.addTerm(polytope.endVariable(), 1);
    }
    polytope.endRow(1);
    for (let node = 0; node < intents * length; node++) {
      if (node % length == 0) continue;
      const first = polytope.variableCount;
      for (let pair = 0; pair < labels * labels; pair++) {
        polytope.addPart((length + pair / labels) * this.stride + (pair % labels));
        polytope.endVariable();
      }
      tieEdge(first, node - 1, node, labels, false, polytope);
    }
  }

  repair(example: i32, z: usize): void {
    const length = this.store.nodeCount(example);
    const labels = this.labels;
    const intents = this.joint.intents;
    const shares = z + Row.bytes(intents * length * labels);
    repairNodes(1, intents, shares);
    repairNodes(intents * length, labels, z);
    for (let node = 0, table = shares + Row.bytes(intents); node < intents * length; node++) {
      const row = z + Row.bytes(node * labels);
      for (let label = 0; label < labels; label++)
        Row.set(row, label, Row.get(row, label) * Row.get(shares, node / length));
      if (node % length == 0) continue;
      fitTable(table, row - Row.bytes(labels), row, labels);
      table += Row.bytes(labels * labels);
    }
  }

  /** Of the step into this position. */
  private placeOf(example: i32, position: i32): i32 {
    return <i32>((<i64>position * this.placeCount(example)) / (this.store.nodeCount(example) + 1));
  }

  /** Lists the truth less the guess between two positions, and returns how many labels differ. */
  private listChange(example: i32, first: i32, end: i32, parts: Parts): f64 {
    const truth = this.truthOf(example);
    const guess = this.guess;
    const length = guess.length - 1;
    const intent = this.intents[example];
    const firstSite = this.store.firstSite(example);
    let wrong = 0;
    for (let position = first, wasWrong = false; position <= min(end, length - 1); position++) {
      const label = Labelling.label(truth, position);
      const isWrong = position < end && guess[position] != label;
      if (isWrong) parts.addChange(firstSite + position, label, guess[position]);
      if (isWrong || guess[length] != intent)
        parts.addChange(
          this.joint.intentSite(example) + 1,
          intent * this.stride + label,
          guess[length] * this.stride + guess[position],
        );
      if ((isWrong || wasWrong) && position > 0)
        parts.addChange(
          firstSite + length,
          this.transition(truth, position),
          this.transition(guess.data, position),
        );
      wrong += i32(isWrong);
      wasWrong = isWrong;
    }
    return wrong;
  }
}
