import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { List, Table } from './table';

/** A dense copy of a long list. */
const spread = new Floats();

/** Appends the non-zero weights of a row as (state, bits of the value). States are padded, ascend, and count from `first`. */
export function listRow(table: Table, weights: Floats, row: i32, first: i32, entries: Ints): void {
  const handle = table.handles[row];
  if (handle > 0) listDense(table, weights.at(handle), first, entries);
  if (handle >= 0) return;
  const capacity = List.capacity(handle);
  const states = table.weights.states;
  if (<i64>capacity * capacity <= 16 * <i64>table.width) {
    listByInsertion(states.at(List.slot(handle)), weights.at(List.slot(handle)), capacity, first, entries);
    return;
  }
  spread.zeros(table.width);
  for (let slot = List.slot(handle); slot < List.slot(handle) + capacity && states[slot] >= 0; slot++)
    spread[states[slot]] = weights[slot];
  listDense(table, spread.data, first, entries);
}

function listDense(table: Table, row: usize, first: i32, entries: Ints): void {
  const columns = table.columns;
  for (let line = 0; line < table.width; line += table.stride) {
    let at = entries.extend(2 * columns);
    for (let state = line; state < line + columns; state += 32) {
      const count = min(32, line + columns - state);
      const values = row + Row.bytes(state);
      let nonZero = 0;
      for (let i = 0; i < count; i += 4)
        nonZero |= i32x4.bitmask(f32x4.ne(v128.load(values + Row.bytes(i)), f32x4.splat(0))) << i;
      for (nonZero &= -1 >>> (32 - count); nonZero != 0; nonZero &= nonZero - 1, at += 8) {
        store<i32>(at, first + state + ctz(nonZero));
        store<f32>(at, Row.get(values, ctz(nonZero)), 4);
      }
    }
    entries.length = <i32>((at - entries.data) >> 2);
  }
}

function listByInsertion(states: usize, values: usize, count: i32, first: i32, entries: Ints): void {
  const start = entries.extend(2 * count);
  let end = start;
  for (let i = 0; i < count; i++) {
    if (Row.get(values, i) == 0) continue;
    const state = first + load<i32>(states + Row.bytes(i));
    let at = end;
    for (; at > start && load<i32>(at - 8) > state; at -= 8) store<u64>(at, load<u64>(at - 8));
    store<i32>(at, state);
    store<f32>(at, Row.get(values, i), 4);
    end += 8;
  }
  entries.length = <i32>((end - entries.data) >> 2);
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
