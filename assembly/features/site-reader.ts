// Reads a site's features from a packet: whether to add the constant; a count of (value, name); the dense vector in
// f64, if the table has one. A value is an f32 that is used as it is or, after a NaN, an f64 that is to be scaled.

import { Packet } from '../numeric/packet';
import { Row } from '../numeric/simd';
import { Floats } from '../numeric/vector';
import { Scaler } from './numbers/scales';
import { NumberSink, SiteNumbers } from './numbers/site-numbers';
import { KeyBatch } from './packed/key-batch';
import { Section } from './packed/section';
import { Site, Store } from './store/store';
import { StringBatch } from './strings/string-batch';
import { CONSTANT_ROW, Table } from './weights/table';

export class SiteReader {
  readonly scaler: Scaler;
  sink: NumberSink;
  private readonly names: StringBatch = new StringBatch();
  private readonly keys: KeyBatch = new KeyBatch();
  private readonly values: Floats = new Floats();
  private readonly numbers: SiteNumbers = new SiteNumbers();

  constructor(readonly store: Store) {
    const scaler = new Scaler(store);
    this.scaler = scaler;
    this.sink = scaler;
  }

  /** Reads a value of either kind, unscaled. */
  @inline
  static value(packet: Packet): f64 {
    const value = packet.float();
    return isNaN(value) ? packet.double() : value;
  }

  /** Adds to the site last begun. */
  read(packet: Packet): void {
    const store = this.store;
    const site = store.site(store.siteCount - 1);
    const table = store.table(site.table);
    const numbers = this.numbers;
    if (packet.int() != 0) store.add(site, CONSTANT_ROW, 1);
    numbers.rows.length = numbers.values.length = numbers.dense.length = 0;
    const count = packet.int();
    if (count > 0) this.readNamed(packet, count, site, table);
    numbers.dense.appendShort(packet.take(2 * table.denseWidth), table.denseWidth);
    this.sink.take(store.siteCount - 1, numbers);
  }

  private readNamed(packet: Packet, count: i32, site: Site, table: Table): void {
    const store = this.store;
    const numbers = this.numbers;
    const names = this.names;
    const values = this.values.resize(count);
    let ones = 0;
    for (let i = 0; i < count; i++) {
      const value = packet.float();
      Row.set(values, i, value);
      ones += i32(value == 1);
      if (isNaN(value)) numbers.values.push(packet.double());
      names.read(packet);
    }
    const section = table.section;
    if (section) this.findPacked(table, section, count);
    else names.lookUp(table.names, 0, store.isLearning);
    const ids = names.ids;
    if (ones == count && site.firstValue < 0) {
      store.addNamed(site, ids.data, count);
      return;
    }
    for (let i = 0, next = 0; i < count; i++) {
      const row = table.firstNamedRow + ids[i];
      const isNumber = isNaN(Row.get(values, i));
      next += i32(isNumber);
      if (ids[i] < 0) continue;
      if (isNumber) {
        numbers.values[numbers.rows.length] = numbers.values[next - 1];
        numbers.rows.push(row);
      } else store.add(site, row, Row.get(values, i));
    }
  }

  /** As `StringBatch.lookUp`, for a table that is read where it lies. */
  private findPacked(table: Table, section: Section, count: i32): void {
    const names = this.names;
    const keys = this.keys;
    const ids = names.ids;
    ids.resize(count);
    for (let i = 0; i < count; i++) {
      keys.bytes.text(names.offsetOf(i), names.lengthOf(i));
      keys.end();
    }
    const blocks = keys.find(section.names);
    // Most tables have a name nowhere else, and then an unknown one need not cost a mispredicted branch.
    const hasOthers = table.names.size + section.windows.length > 0;
    for (let i = 0; i < count; i++)
      ids[i] = hasOthers
        ? table.idGiven(names.offsetOf(i), names.lengthOf(i), blocks[i])
        : table.idOfBlock(blocks[i]) | -i32(blocks[i] == 0);
    names.clear();
  }
}
