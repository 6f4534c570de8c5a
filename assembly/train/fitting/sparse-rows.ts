import { NumberSink, SiteNumbers } from '../../features/numbers/site-numbers';
import { Store } from '../../features/store/store';
import { CONSTANT_ROW } from '../../features/weights/table';
import { Packet } from '../../numeric/packet';
import { Ints } from '../../numeric/vector';

/** The rows of indices below this are remembered. */
const CACHED_INDICES = 1 << 22;
const MOST_DIGITS = 10;
const ZERO = 0x30;

/** Reads numbers whose names are whole numbers, and spells each name only once. */
export class SparseRows {
  /** By index: its row in table 0, or 0 if it is new. */
  private readonly rows: Ints = new Ints();
  private readonly numbers: SiteNumbers = new SiteNumbers();

  constructor(private readonly store: Store) {}

  /**
   * Reads a row of assembly/formats/libsvm.ts, and adds it as an example. Without a `sink` the numbers are
   * its attributes as they are.
   */
  read(packet: Packet, hasConstant: bool, hasPairs: bool, sink: NumberSink | null): void {
    const examples = this.store;
    const numbers = this.numbers;
    const known = this.rows;
    const count = load<i32>(packet.take(2));
    const rows = numbers.rows.resize(count);
    const values = numbers.values.resize(count);
    for (let i = 0, pair = packet.take(3 * count); i < count; i++, pair += 12) {
      const index = load<i32>(pair);
      const row = index < known.length ? known[index] : 0;
      store<i32>(rows + 4 * i, row == 0 ? this.lookUp(index) : row);
      store<f64>(values + 8 * i, load<f64>(pair, 4));
    }
    const site = examples.beginSite(0);
    if (hasConstant) examples.add(site, CONSTANT_ROW, 1);
    if (sink) sink.take(examples.siteCount - 1, numbers);
    for (let i = 0; !sink && i < count; i++) {
      const value = <f32>load<f64>(values + 8 * i);
      if (value != 0) examples.add(site, load<i32>(rows + 4 * i), value);
    }
    if (hasPairs) examples.add(examples.beginSite(1), CONSTANT_ROW, 1);
    examples.endExample(1, 1);
  }

  private lookUp(index: i32): i32 {
    const table = this.store.table(0);
    // A string is read 16 bytes at a time.
    const end = memory.data(2 * MOST_DIGITS + 16) + 2 * MOST_DIGITS;
    let name = end;
    for (let rest = index; rest > 0 || name == end; rest /= 10) {
      name -= 2;
      store<u16>(name, ZERO + (rest % 10));
    }
    const row = table.firstNamedRow + table.names.idOf(name, <i32>(end - name) >> 1, true);
    if (index >= CACHED_INDICES) return row;
    this.rows.padTo(index + 1);
    this.rows[index] = row;
    return row;
  }
}
