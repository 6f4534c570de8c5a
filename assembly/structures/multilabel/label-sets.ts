import { Parts } from '../../features/store/parts';
import { Packet } from '../../numeric/packet';
import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Structure } from '../structure';
import { LabelSetDecoder } from './decoder';

/** What the train halves of `LabelSetDecoder` share: the true sets, and the loss on labels. */
export abstract class LabelSets extends Structure {
  /** Example i has the true labels, ascending, from `truthStarts[i]` up to `truthStarts[i + 1]`. */
  protected readonly truthStarts: Ints = new Ints();
  protected readonly truth: Ints = new Ints();
  /** For each label, the cost of leaving it out wrongly and that of giving it wrongly. */
  protected readonly missed: Floats = new Floats();
  protected readonly spurious: Floats = new Floats();
  protected readonly labels: i32;
  protected readonly stride: i32;
  private readonly kept: Floats = new Floats();

  constructor(decoder: LabelSetDecoder) {
    super(decoder);
    this.labels = decoder.labels;
    this.stride = decoder.stride;
    this.missed.zeros(this.stride);
    this.spurious.zeros(this.stride);
  }

  /** Reads a counted list of labels for each example; then whether there are costs, and if so `missed` and `spurious`. */
  readTargets(packet: Packet): void {
    this.truthStarts.zeros(1);
    this.truth.length = 0;
    for (let example = 0; example < this.store.exampleCount; example++) {
      const count = packet.int();
      this.truth.append(packet.take(count), count);
      this.truthStarts.push(this.truth.length);
    }
    const hasCosts = packet.int() != 0;
    for (let label = 0; label < this.labels; label++) this.missed[label] = hasCosts ? packet.float() : 1;
    for (let label = 0; label < this.labels; label++) this.spurious[label] = hasCosts ? packet.float() : 1;
  }

  target(example: i32, parts: Parts): void {
    parts.clear();
    for (let i = this.truthStarts[example]; i < this.truthStarts[example + 1]; i++)
      parts.add(this.store.firstSite(example), this.truth[i], 1);
  }

  addLoss(example: i32, scores: usize, scale: f32): void {
    const kept = this.kept;
    const start = this.truthStarts[example];
    kept.length = 0;
    for (let i = start; i < this.truthStarts[example + 1]; i++) kept.push(Row.get(scores, this.truth[i]));
    if (this.layers.exist) this.layers.addLosses(example, scores, this.spurious.data, scale, this.labels);
    else Row.addScaledLong(scores, this.spurious.data, scale, this.stride);
    for (let i = 0; i < kept.length; i++) {
      const label = this.truth[start + i];
      Row.set(scores, label, kept[i] - scale * this.lossOf(example, label, true));
    }
  }

  scoreOptionalParts(_example: i32, scores: usize, score: f32): void {
    for (let label = 0; label < this.labels; label++) Row.set(scores, label, score);
  }

  protected lossOf(example: i32, label: i32, isMissed: bool): f32 {
    return this.layers.loss(example, isMissed ? this.missed[label] : this.spurious[label]);
  }
}
