import { Parts } from '../../features/store/parts';
import { Store } from '../../features/store/store';
import { Packet } from '../../numeric/packet';
import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Structure } from '../structure';

export const LABEL_TABLE = 0;
export const PAIR_TABLE = 1;
const ABSENCE_TABLE = 2;

/**
 * What structures share whose output is a set of labels. An example's first site has its input, and a part for the
 * presence of each label. In prediction its last site has a part for each label's absence, which has no weights and
 * is there for constraints to forbid. An output is encoded with a bit for each label.
 */
export abstract class LabelSets extends Structure {
  /** Example i has the true labels, ascending, from `truthStarts[i]` up to `truthStarts[i + 1]`. */
  protected readonly truthStarts: Ints = new Ints();
  protected readonly truth: Ints = new Ints();
  /** For each label, the cost of leaving it out wrongly and that of giving it wrongly. */
  protected readonly missed: Floats = new Floats();
  protected readonly spurious: Floats = new Floats();
  protected readonly stride: i32;
  private readonly mask: Floats = new Floats();
  private readonly kept: Floats = new Floats();

  constructor(
    store: Store,
    protected readonly labels: i32,
  ) {
    super(store);
    store.table(LABEL_TABLE).setShape(1, labels);
    this.stride = store.table(LABEL_TABLE).stride;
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

  /** Adds the site of absences to the example being read. */
  addAbsences(): void {
    const table = this.store.table(ABSENCE_TABLE);
    if (table.width == 0) table.setShape(1, this.labels);
    this.store.beginSite(ABSENCE_TABLE);
  }

  /** Reads three counted lists of labels: the only ones allowed, unless the count is −1; forbidden ones; required ones. */
  constrain(example: i32, scores: usize, packet: Packet): void {
    const allowedCount = packet.int();
    if (allowedCount >= 0) {
      const mask = this.mask.resize(this.stride);
      Row.fill(mask, -Infinity, this.stride);
      for (let left = allowedCount; left > 0; left--) Row.set(mask, packet.int(), 0);
      Row.addScaledLong(scores, mask, 1, this.stride);
    }
    for (let left = packet.int(); left > 0; left--) Row.set(scores, packet.int(), -Infinity);
    for (let left = packet.int(); left > 0; left--)
      Row.set(this.absences(example, scores), packet.int(), -Infinity);
  }

  @inline
  protected lossOf(example: i32, label: i32, isMissed: bool): f32 {
    return this.layers.loss(example, isMissed ? this.missed[label] : this.spurious[label]);
  }

  /** The row of 0 and −∞ for absences, or 0 in training. */
  protected absences(example: i32, scores: usize): usize {
    const last = this.store.site(this.store.firstSite(example + 1) - 1);
    return last.table == ABSENCE_TABLE ? scores + Row.bytes(last.offset) : 0;
  }

  @inline
  protected get outputWords(): i32 {
    return (this.labels + 31) >> 5;
  }

  @inline
  protected static flip(output: usize, label: i32): void {
    const word = output + Row.bytes(label >> 5);
    store<i32>(word, load<i32>(word) ^ (1 << (label & 31)));
  }
}
