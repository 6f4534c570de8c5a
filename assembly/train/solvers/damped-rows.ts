import { Store } from '../../features/store/store';
import { firstSlotOf, slotsOf } from '../../features/weights/list-row';
import { List } from '../../features/weights/table';
import { Archive } from '../../numeric/archive';
import { Records } from '../../numeric/records';
import { Row } from '../../numeric/simd';
import { Floats } from '../../numeric/vector';

@unmanaged
@final
class Entry {
  table: i32;
  row: i32;
  /** The row's handle when its copy was laid out, and where that copy is. */
  handle: i32;
  offset: i32;
}

/** Some rows of the weights, each with a second copy. They are few, so the copies are not a vector over all slots. */
export class DampedRows {
  /** Of the row last opened. */
  table: i32 = 0;
  row: i32 = 0;
  weights: usize = 0;
  copy: usize = 0;
  bytes: usize = 0;
  private readonly entries: Records<Entry> = new Records<Entry>();
  private readonly copies: Floats = new Floats();

  constructor(private readonly store: Store) {
    store.weights.reusesLists = false;
  }

  get count(): i32 {
    return this.entries.length;
  }

  /** Its copy starts as its weights. */
  add(index: i32, row: i32): void {
    const table = this.store.tables[index];
    // Side by side, the common rows stay in the cache.
    if (table.isNarrow && !table.isFixed) table.reserve(row, 0);
    const entry = this.entries.add();
    entry.table = index;
    entry.row = row;
    entry.handle = table.handles[row];
    entry.offset = this.copies.length;
    this.copies.appendShort(this.store.weights.values.at(firstSlotOf(table, row)), slotsOf(table, row));
  }

  open(index: i32): void {
    const entry = this.entries[index];
    const table = this.store.tables[entry.table];
    const count = slotsOf(table, entry.row);
    if (entry.handle != table.handles[entry.row]) this.follow(entry, table.handles[entry.row], count);
    this.table = entry.table;
    this.row = entry.row;
    this.weights = this.store.weights.values.at(firstSlotOf(table, entry.row));
    this.copy = this.copies.at(entry.offset);
    this.bytes = Row.bytes(count);
  }

  transfer(archive: Archive): void {
    archive.vector<i32>(this.entries.words);
    archive.vector<f32>(this.copies);
  }

  /** Lays the copy out as the row now is, which has grown to `count` slots. */
  private follow(entry: Entry, handle: i32, count: i32): void {
    const copies = this.copies;
    const offset = copies.length;
    copies.padTo(offset + count);
    for (let i = 0; entry.handle < 0 && i < List.capacity(entry.handle); i++) {
      const state = this.store.weights.states[List.slot(entry.handle) + i];
      if (state >= 0) copies[offset + (handle > 0 ? state : i)] = copies[entry.offset + i];
    }
    entry.handle = handle;
    entry.offset = offset;
  }
}
