import { Parts } from '../../features/store/parts';
import { Packet } from '../../numeric/packet';
import { Quad, Row } from '../../numeric/simd';
import { Doubles, Floats, Ints } from '../../numeric/vector';
import { Structure } from '../structure';
import { LabellingDecoder } from './labelling-decoder';

/** What structures share that give each node one label: the true labels, and the loss on nodes. */
export abstract class Labelling extends Structure {
  protected readonly labels: i32;
  protected readonly stride: i32;
  private readonly truth: Ints = new Ints();
  /** A row of costs for each true label. Empty if every mistake costs 1. */
  private readonly costs: Floats = new Floats();
  private commonest: i32 = -1;

  constructor(decoder: LabellingDecoder) {
    super(decoder);
    this.labels = decoder.labels;
    this.stride = Quad.pad(decoder.labels);
  }

  /** Reads a label for each node; then whether there are costs, and if so a row of them for each label. */
  readTargets(packet: Packet): void {
    const nodes = this.store.firstNode(this.store.exampleCount);
    this.truth.copyOf(packet.take(nodes), nodes);
    if (packet.int() == 0) return;
    for (let label = 0; label < this.labels; label++) {
      this.costs.append(packet.take(this.labels), this.labels);
      this.costs.padTo((label + 1) * this.stride);
    }
  }

  retarget(example: i32, output: Ints): void {
    memory.copy(this.truthOf(example), output.data, Row.bytes(output.length));
  }

  commonestLoss(example: i32): f64 {
    // A rarer label may be the cheaper answer.
    if (this.layers.exist) return NaN;
    if (this.commonest < 0) this.commonest = this.findCommonest();
    let loss = 0;
    for (let node = 0; node < this.store.nodeCount(example); node++)
      loss += i32(Labelling.label(this.truthOf(example), node) != this.commonest);
    return loss;
  }

  private findCommonest(): i32 {
    const counts = new Doubles();
    counts.zeros(this.labels);
    let commonest = 0;
    for (let example = 0; example < this.store.exampleCount; example++) {
      for (let node = 0; node < this.store.nodeCount(example); node++) {
        const label = Labelling.label(this.truthOf(example), node);
        counts[label] += this.store.exampleWeights[example];
        if (counts[label] > counts[commonest]) commonest = label;
      }
    }
    return commonest;
  }

  /** The address of the example's true labels. */
  protected truthOf(example: i32): usize {
    return this.truth.at(this.store.firstNode(example));
  }

  protected static label(labels: usize, node: i32): i32 {
    return load<i32>(labels + Row.bytes(node));
  }

  /** The state, in a table of pairs, of the step into a position of a sequence. */
  protected transition(labels: usize, position: i32): i32 {
    return Labelling.label(labels, position - 1) * this.stride + Labelling.label(labels, position);
  }

  addLoss(example: i32, scores: usize, scale: f32): void {
    const truth = this.truthOf(example);
    const stride = this.stride;
    if (this.costs.length == 0) this.addDistance(example, scores, scale);
    for (let node = 0; this.costs.length > 0 && node < this.store.nodeCount(example); node++) {
      const label = Labelling.label(truth, node);
      const row = scores + Row.bytes(node * stride);
      const right = Row.get(row, label);
      this.layers.addLosses(example, row, this.costs.at(label * stride), scale, this.labels);
      Row.set(row, label, right);
    }
  }

  /** `addLoss`, less a constant for each node. */
  protected tiltByLoss(example: i32, scores: usize, scale: f32): void {
    if (this.costs.length > 0) {
      this.addLoss(example, scores, scale);
      return;
    }
    const truth = this.truthOf(example);
    for (let node = 0, count = this.store.nodeCount(example); node < count; node++)
      Row.bump(scores, node * this.stride + Labelling.label(truth, node), -scale);
  }

  addDistance(example: i32, scores: usize, scale: f32): void {
    const truth = this.truthOf(example);
    const stride = this.stride;
    for (let node = 0, count = this.store.nodeCount(example); node < count; node++) {
      const label = Labelling.label(truth, node);
      const row = scores + Row.bytes(node * stride);
      for (let first = 0; first < stride; first += 4) {
        const isWrong = i32x4.ne(i32x4(0, 1, 2, 3), i32x4.splat(label - first));
        const at = row + Row.bytes(first);
        v128.store(at, f32x4.add(v128.load(at), v128.and(isWrong, f32x4.splat(scale))));
      }
    }
  }

  /** Starts a list with the node parts of z*. */
  protected listNodes(example: i32, parts: Parts): void {
    const truth = this.truthOf(example);
    const first = this.store.firstSite(example);
    parts.clear();
    for (let node = 0; node < this.store.nodeCount(example); node++) {
      parts.add(first + node, Labelling.label(truth, node), 1);
    }
  }

  /** The loss of one wrong node. */
  @inline
  protected lossOf(example: i32, right: i32, wrong: i32): f64 {
    return this.costs.length > 0 ? this.layers.loss(example, this.costs[right * this.stride + wrong]) : 1;
  }
}
