import { Store } from '../../features/store/store';
import { Packet } from '../../numeric/packet';
import { Quad, Row } from '../../numeric/simd';
import { Floats } from '../../numeric/vector';
import { Decoder } from '../../predict/decoder';

/** What the decoders share that give each node one label. */
export abstract class LabellingDecoder extends Decoder {
  protected readonly stride: i32;
  private readonly mask: Floats = new Floats();

  constructor(
    store: Store,
    readonly labels: i32,
  ) {
    super(store);
    this.stride = Quad.pad(labels);
    store.table(0).setShape(1, labels);
  }

  /** Reads a count of nodes, and for each its index and a counted list of the only labels that it may have. */
  protected limitNodes(scores: usize, packet: Packet): void {
    const mask = this.mask.resize(this.stride);
    for (let nodes = packet.int(); nodes > 0; nodes--) {
      const row = scores + Row.bytes(packet.int() * this.stride);
      Row.fill(mask, -Infinity, this.stride);
      for (let left = packet.int(); left > 0; left--) Row.set(mask, packet.int(), 0);
      Row.addScaled(row, mask, 1, this.stride);
    }
  }
}
