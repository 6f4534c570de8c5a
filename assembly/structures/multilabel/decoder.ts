import { Store } from '../../features/store/store';
import { Packet } from '../../numeric/packet';
import { Row } from '../../numeric/simd';
import { Floats } from '../../numeric/vector';
import { Decoder } from '../../predict/decoder';

export const LABEL_TABLE = 0;
export const PAIR_TABLE = 1;
const ABSENCE_TABLE = 2;

/**
 * What decoders share whose output is a set of labels. An example's first site has its input, and a part for the
 * presence of each label. In prediction its last site has a part for each label's absence, which has no weights and
 * is there for constraints to forbid. An output is encoded with a bit for each label.
 */
export abstract class LabelSetDecoder extends Decoder {
  readonly stride: i32;
  private readonly mask: Floats = new Floats();

  constructor(
    store: Store,
    readonly labels: i32,
  ) {
    super(store);
    store.table(LABEL_TABLE).setShape(1, labels);
    this.stride = store.table(LABEL_TABLE).stride;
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

  /** The row of 0 and −∞ for absences, or 0 in training. */
  protected absences(example: i32, scores: usize): usize {
    const last = this.store.site(this.store.firstSite(example + 1) - 1);
    return last.table == ABSENCE_TABLE ? scores + Row.bytes(last.offset) : 0;
  }

  protected get outputWords(): i32 {
    return (this.labels + 31) >> 5;
  }

  @inline
  static flip(output: usize, label: i32): void {
    const word = output + Row.bytes(label >> 5);
    store<i32>(word, load<i32>(word) ^ (1 << (label & 31)));
  }
}
