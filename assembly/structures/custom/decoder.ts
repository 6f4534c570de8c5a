import { Scales } from '../../features/numbers/scales';
import { SiteReader } from '../../features/site-reader';
import { Store } from '../../features/store/store';
import { Table } from '../../features/weights/table';
import { packet } from '../../io';
import { Ints } from '../../numeric/vector';
import { Decoder } from '../../predict/decoder';

/** Outputs that only the host knows. It searches by itself, and asks for the scores of joint features as it goes. */
export class CustomDecoder extends Decoder {
  readonly table: Table;

  constructor(
    store: Store,
    readonly scales: Scales,
  ) {
    super(store);
    this.table = store.table(0);
    this.table.setShape(1, 1);
  }

  /** Reads attributes, and returns their score. */
  score(): f64 {
    let score: f64 = 0;
    for (let left = this.readCount(); left > 0; left--) {
      const value = SiteReader.value(packet);
      const length = packet.int();
      const id = this.table.idOf(packet.text(length), length, false);
      const row = this.table.firstNamedRow + id;
      if (id >= 0) score += this.scales.scaled(row, value) * this.weightOf(row);
    }
    return score;
  }

  /** Steps over the flag of the constant attribute, which joint features never have. */
  readCount(): i32 {
    packet.int();
    return packet.int();
  }

  decode(_example: i32, _scores: usize, output: Ints): f64 {
    output.length = 0;
    return 0;
  }

  weightOf(row: i32): f64 {
    const section = this.table.section;
    if (!section) return this.store.weights.active[this.table.handles[row]];
    const block = this.table.blockOf(row);
    return block ? section.blocks.only(block) : 0;
  }
}
