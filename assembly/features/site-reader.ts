// Reads a site's features from a packet: whether to add the constant; a count of (value, name); the dense vector in
// f64, if the table has one. A value is an f32 that is used as it is or, after a NaN, an f64 that is to be scaled.

import { Packet } from '../numeric/packet';
import { Floats } from '../numeric/vector';
import { Scaler } from './numbers/scales';
import { NumberSink, SiteNumbers } from './numbers/site-numbers';
import { KeyBatch } from './packed/key-batch';
import { PackedMap } from './packed/map';
import { Store } from './store/store';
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
    const values = this.values;
    const numbers = this.numbers;
    const ids = this.names.ids;
    if (packet.int() != 0) store.add(site, CONSTANT_ROW, 1);
    values.resize(packet.int());
    numbers.rows.length = numbers.values.length = 0;
    for (let i = 0; i < values.length; i++) {
      values[i] = packet.float();
      if (isNaN(values[i])) numbers.values.push(packet.double());
      this.names.read(packet);
    }
    const section = table.section;
    if (section) this.findPacked(table, section.names);
    else this.names.lookUp(table.names, 0, store.isLearning);
    for (let i = 0, next = 0; i < values.length; i++) {
      const row = table.firstNamedRow + ids[i];
      const isNumber = isNaN(values[i]);
      next += i32(isNumber);
      if (ids[i] < 0) continue;
      if (isNumber) {
        numbers.values[numbers.rows.length] = numbers.values[next - 1];
        numbers.rows.push(row);
      } else store.add(site, row, values[i]);
    }
    numbers.dense.copyOf(packet.take(2 * table.denseWidth), table.denseWidth);
    this.sink.take(store.siteCount - 1, numbers);
  }

  /** As `StringBatch.lookUp`, for a table that is read where it lies. */
  private findPacked(table: Table, map: PackedMap): void {
    const names = this.names;
    const keys = this.keys;
    const count = names.count;
    names.ids.resize(count);
    for (let i = 0; i < count; i++) {
      keys.bytes.text(names.offsetOf(i), names.lengthOf(i));
      keys.end();
    }
    const blocks = keys.find(map);
    for (let i = 0; i < count; i++)
      names.ids[i] = table.idGiven(names.offsetOf(i), names.lengthOf(i), blocks[i]);
    names.clear();
  }
}
