import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { List, Table } from './table';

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

/** A row's weights lie in `slotsOf` slots from this one on, in any order and with zeros among them. */
export function firstSlotOf(table: Table, row: i32): i32 {
  const handle = table.handles[row];
  return handle < 0 ? List.slot(handle) : handle;
}

export function slotsOf(table: Table, row: i32): i32 {
  const handle = table.handles[row];
  return handle < 0 ? List.capacity(handle) : handle == 0 ? 0 : table.width;
}

/** The largest absolute value among a row's weights. */
export function largestInRow(table: Table, weights: Floats, row: i32): f32 {
  return Row.largestSize(weights.at(firstSlotOf(table, row)), slotsOf(table, row));
}
