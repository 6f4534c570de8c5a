import { keepLoads } from '../../numeric/prefetch';
import { Row } from '../../numeric/simd';
import { Ints } from '../../numeric/vector';
import { Table } from './table';

/** So many slots stay in the cache by themselves. */
export const CACHED_SLOTS = 1 << 18;

/** As `touchEach`, for both ends of each row of weights that is about to be summed. */
export class Prefetcher {
  private readonly slots: Ints = new Ints();
  private lastQuad: usize = 0;

  /** Lists those of a narrow table's rows that lie past `firstSlot`. `rows` count from `firstRow`. */
  note(table: Table, rows: usize, count: i32, firstSlot: i32, firstRow: i32 = 0): void {
    const handles = table.handles.at(firstRow);
    const slots = this.slots;
    let next = slots.extend(count);
    for (const end = rows + Row.bytes(count); rows < end; rows += 4) {
      const slot = load<i32>(handles + Row.bytes(load<i32>(rows)));
      store<i32>(next, slot);
      next += ((firstSlot - slot) >>> 31) << 2;
    }
    slots.length = <i32>((next - slots.data) >> 2);
    this.lastQuad = Row.bytes(table.width - 4);
  }

  fetch(weights: usize): void {
    const ends = weights + this.lastQuad;
    let fetched = 0;
    for (let at = this.slots.data, end = this.slots.at(this.slots.length); at < end; at += 4) {
      const row = Row.bytes(load<i32>(at));
      fetched ^= load<i32>(weights + row) ^ load<i32>(ends + row);
    }
    keepLoads(fetched);
    this.slots.length = 0;
  }
}
