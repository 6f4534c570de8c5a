import { PART_BYTES, Parts } from '../features/parts';
import { Store } from '../features/store';
import { Archive } from '../numeric/archive';
import { Packet } from '../numeric/packet';
import { Floats, Ints } from '../numeric/vector';
import { Structure } from './structure';

/**
 * Lets another instance of the core, which holds the same examples, find the most violated outputs. A question is an
 * example's scores and warm start. Its answer is the bound, the difference and the next warm start: bit for bit what
 * `violate` would have found here.
 */
export class Delegated extends Structure {
  /** While set, `violate` reads the next answer. */
  isReplaying: bool = false;
  private readonly scores: Floats = new Floats();
  private readonly found: Parts = new Parts();

  /** `reader` reads questions and answers from `packet`. */
  constructor(
    store: Store,
    private readonly inner: Structure,
    private readonly packet: Packet,
    private readonly reader: Archive,
  ) {
    super(store);
  }

  writeQuestion(example: i32, scores: usize, question: Archive): void {
    question.int(example);
    question.double(this.gap);
    question.block(scores, this.store.partCount(example));
    this.inner.transfer(example, question);
  }

  answerQuestion(answer: Archive): void {
    const question = this.reader;
    const inner = this.inner;
    const found = this.found;
    const example = question.int(0);
    const count = this.store.partCount(example);
    inner.gap = question.double(0);
    question.block(this.scores.resize(count), count);
    inner.transfer(example, question);
    answer.double(inner.violate(example, this.scores.data, 1, found, i32.MAX_VALUE));
    answer.int(found.pieceCount);
    for (let i = 0; i < found.pieceCount; i++) {
      const piece = found.piece(i);
      answer.int(piece.count);
      answer.block(found.data + PART_BYTES * <usize>piece.start, 3 * piece.count);
      answer.int(piece.first);
      answer.int(piece.last);
      answer.double(piece.loss);
    }
    inner.transfer(example, answer);
  }

  violate(example: i32, scores: usize, lossScale: f32, difference: Parts, longestPiece: i32): f64 {
    const packet = this.packet;
    const reader = this.reader;
    this.inner.gap = this.gap;
    if (!this.isReplaying) return this.inner.violate(example, scores, lossScale, difference, longestPiece);
    const bound = reader.double(0);
    difference.clear();
    for (let left = packet.int(); left > 0; left--) {
      const count = packet.int();
      difference.addAll(packet.take(3 * count), count, 1);
      difference.endPiece(packet.int(), packet.int(), reader.double(0));
    }
    this.inner.transfer(example, reader);
    return bound;
  }

  readTargets(packet: Packet): void {
    this.inner.readTargets(packet);
  }

  target(example: i32, parts: Parts): void {
    this.inner.target(example, parts);
  }

  addLoss(example: i32, scores: usize, scale: f32): void {
    this.inner.addLoss(example, scores, scale);
  }

  decode(example: i32, scores: usize, output: Ints): f64 {
    return this.inner.decode(example, scores, output);
  }

  placeCount(example: i32): i32 {
    return this.inner.placeCount(example);
  }

  transfer(example: i32, archive: Archive): void {
    this.inner.transfer(example, archive);
  }
}
