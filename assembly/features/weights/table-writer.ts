// Writes a table as a section of a model file; docs/model-files.md has the layout.

import { Row } from '../../numeric/simd';
import { Floats, Ints, Vector } from '../../numeric/vector';
import { StringTable } from '../strings/strings';
import { Prefetcher } from './prefetch';
import { List, Table } from './table';
import { MAX_SHARED_UNITS } from './table-reader';

const ROWS_AT_ONCE = 128;

/** A dense copy of a long list. */
const spread = new Floats();

/** Lists the non-zero weights of a row as (state, bits of the value), states unpadded and ascending. */
export function listRow(table: Table, weights: Floats, row: i32, entries: Ints): void {
  const handle = table.handles[row];
  entries.length = 0;
  if (handle > 0) listDense(table, weights.at(handle), entries);
  if (handle >= 0) return;
  const capacity = List.capacity(handle);
  if (<i64>capacity * capacity <= 16 * <i64>table.width) {
    listByInsertion(table, weights, handle, entries);
    return;
  }
  const states = table.weights.states;
  spread.zeros(table.width);
  for (let slot = List.slot(handle); slot < List.slot(handle) + capacity && states[slot] >= 0; slot++)
    spread[states[slot]] = weights[slot];
  listDense(table, spread.data, entries);
}

function listDense(table: Table, row: usize, entries: Ints): void {
  for (let line = 0; line < table.height; line++) {
    const values = row + Row.bytes(line * table.stride);
    let at = entries.extend(2 * table.columns);
    for (let first = 0; first < table.columns; first += 32) {
      const count = min(32, table.columns - first);
      let nonZero = 0;
      for (let i = 0; i < count; i += 4)
        nonZero |= i32x4.bitmask(f32x4.ne(v128.load(values + Row.bytes(first + i)), f32x4.splat(0))) << i;
      for (nonZero &= -1 >>> (32 - count); nonZero != 0; nonZero &= nonZero - 1, at += 8) {
        store<i32>(at, line * table.columns + first + ctz(nonZero));
        store<f32>(at, Row.get(values, first + ctz(nonZero)), 4);
      }
    }
    entries.length = <i32>((at - entries.data) >> 2);
  }
}

function listByInsertion(table: Table, weights: Floats, handle: i32, entries: Ints): void {
  for (let i = 0; i < List.capacity(handle); i++) {
    const slot = List.slot(handle) + i;
    if (weights[slot] == 0) continue;
    const padded = table.weights.states[slot];
    const state = (padded / table.stride) * table.columns + (padded % table.stride);
    let at = entries.extend(2);
    for (; at > entries.data && load<i32>(at - 8) > state; at -= 8) store<u64>(at, load<u64>(at - 8));
    store<i32>(at, state);
    store<f32>(at, weights[slot], 4);
  }
}

function hasWeights(table: Table, weights: Floats, row: i32): bool {
  const handle = table.handles[row];
  if (handle >= 0) return handle > 0 && Row.largestSize(weights.at(handle), table.width) > 0;
  return Row.largestSize(weights.at(List.slot(handle)), List.capacity(handle)) > 0;
}

/** At its peak, writing weights that are all non-zero takes the room of this many copies of them. */
export const WRITING_COPIES = 5;

export class TableWriter {
  readonly bytes: Vector<u8> = new Vector<u8>();
  private readonly entries: Ints = new Ints();
  private readonly prefetcher: Prefetcher = new Prefetcher();
  private readonly ids: Ints = new Ints();
  private readonly keys: Vector<u64> = new Vector<u64>();
  /** Attributes that only ever occur together have equal rows, which are written once. These are their fingerprints. */
  private readonly distinctRows: StringTable = new StringTable();
  /** Where each of them starts in `bytes`. */
  private readonly distinctStarts: Ints = new Ints();
  private readonly fingerprint: Vector<u64> = new Vector<u64>();

  /** `keepsEmpty` also writes the attributes whose weights are all zero. */
  write(table: Table, weights: Floats, keepsEmpty: bool): void {
    const names = table.names;
    const ids = this.ids;
    this.bytes.length = ids.length = this.distinctStarts.length = 0;
    this.distinctRows.clear();
    // Pages cost nothing until they are used, whereas each block that the bytes outgrow stays resident.
    if (table.weights.ceiling > 0) this.bytes.reserve(2 * weights.length);
    for (let id = 0; id < names.size; id++) {
      if (keepsEmpty || hasWeights(table, weights, table.firstNamedRow + id)) ids.push(id);
    }
    this.keys.resize(ids.length);
    this.sort(names, 0, ids.length, 0);
    this.number(ids.length);
    for (let row = 0; row < table.firstNamedRow; row++) this.writeRow(table, weights, row);
    this.writeNamedRows(table, weights, 0, ids.length);
  }

  /** By halves, for a runtime optimises a function only between its calls. */
  private writeNamedRows(table: Table, weights: Floats, start: i32, end: i32): void {
    if (end - start > ROWS_AT_ONCE) {
      this.writeNamedRows(table, weights, start, (start + end) >> 1);
      this.writeNamedRows(table, weights, (start + end) >> 1, end);
      return;
    }
    const names = table.names;
    const ids = this.ids;
    // Sorted names lie all over memory. Here the cache misses overlap.
    for (let i = start; i < end; i++) this.keys[i] = load<u16>(names.textOf(ids[i]));
    if (table.isNarrow) {
      this.prefetcher.note(table, ids.at(start), end - start, 0, table.firstNamedRow);
      this.prefetcher.fetch(weights.data);
    }
    for (let i = start; i < end; i++) {
      const text = names.textOf(ids[i]);
      const length = names.lengthOf(ids[i]);
      const limit = i == 0 ? 0 : min(MAX_SHARED_UNITS, min(length, names.lengthOf(ids[i - 1])));
      const shared = i == 0 ? 0 : StringTable.sharedPrefix(names.textOf(ids[i - 1]), text, limit);
      this.number(shared);
      this.number(length - shared);
      for (let unit = shared; unit < length; unit++) this.number(load<u16>(text + 2 * unit));
      this.writeRow(table, weights, table.firstNamedRow + ids[i]);
    }
  }

  private writeRow(table: Table, weights: Floats, row: i32): void {
    const entries = this.entries;
    listRow(table, weights, row, entries);
    const count = entries.length >> 1;
    const start = this.bytes.length;
    this.number(2 * count);
    if (count == 0) return;
    const isDense = count == table.height * table.columns;
    for (let i = 0, previous = -1; i < count; previous = entries[2 * i++]) {
      if (!isDense) this.number(entries[2 * i] - previous - 1);
      store<i32>(this.bytes.extend(4), entries[2 * i + 1]);
    }
    const index = this.findEqualRow(start);
    if (index < 0) return;
    this.bytes.length = start;
    this.number(2 * index + 1);
  }

  /** The number of an earlier row with the bytes of the one just written from `start`, or −1 if that is new. */
  private findEqualRow(start: i32): i32 {
    const bytes = this.bytes;
    let hash: u64 = 0;
    for (let i = 0; i < this.entries.length; i += 2)
      hash = rotl<u64>((hash ^ load<u64>(this.entries.at(i))) * 0x9e3779b97f4a7c15, 29);
    // A row whose fingerprint another has taken tries the next.
    for (const fingerprint = this.fingerprint.resize(1); ; hash++) {
      store<u64>(fingerprint, hash);
      const index = this.distinctRows.idOf(fingerprint, 4, true);
      if (index == this.distinctStarts.length) break;
      if (memory.compare(bytes.at(this.distinctStarts[index]), bytes.at(start), bytes.length - start) == 0)
        return index;
    }
    this.distinctStarts.push(start);
    return -1;
  }

  /** Unsigned LEB128. */
  @inline
  private number(value: u32): void {
    for (; value > 127; value >>= 7) this.bytes.push(<u8>(value | 128));
    this.bytes.push(<u8>value);
  }

  /** Sorts names that agree up to `depth` by three-way quicksort on keys of the next three units. */
  private sort(names: StringTable, start: i32, end: i32, depth: i32, hasKeys: bool = false): void {
    const keys = this.keys;
    while (end - start > 1) {
      for (let i = start; !hasKeys && i < end; i++) keys[i] = TableWriter.key(names, this.ids[i], depth);
      const pivot = keys[start + <i32>((<u32>(start + end + depth) * 0x9e3779b1) % <u32>(end - start))];
      let below = start;
      let above = end;
      for (let i = start; i < above; ) {
        if (keys[i] < pivot) this.swap(i++, below++);
        else if (keys[i] > pivot) this.swap(i, --above);
        else i++;
      }
      this.sort(names, start, below, depth, true);
      this.sort(names, above, end, depth, true);
      start = below;
      end = above;
      depth += 3;
      hasKeys = false;
    }
  }

  @inline
  private static key(names: StringTable, id: i32, depth: i32): u64 {
    const text = names.textOf(id);
    let key: u64 = 0;
    for (let i = depth; i < depth + 3; i++)
      key = (key << 17) | (i < names.lengthOf(id) ? <u64>load<u16>(text + 2 * i) + 1 : 0);
    return key;
  }

  @inline
  private swap(a: i32, b: i32): void {
    const id = this.ids[a];
    const key = this.keys[a];
    this.ids[a] = this.ids[b];
    this.keys[a] = this.keys[b];
    this.ids[b] = id;
    this.keys[b] = key;
  }
}
