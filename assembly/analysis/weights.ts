// Reads and builds rows of weights. A state here is unpadded: line · columns + column.

import { listRow } from '../features/weights/list-row';
import { Table } from '../features/weights/table';
import { answer, figures, integers, packet } from '../io';
import { Ints } from '../numeric/vector';
import { examples } from '../predict/predictor';

const entries = new Ints();

function weightOf(table: Table, row: i32, paddedState: i32): f64 {
  const slot = table.find(row, paddedState);
  return slot < 0 ? 0 : table.weights.values[slot];
}

export function countRows(table: i32): i32 {
  return examples.table(table).rowCount;
}

export function countSites(): i32 {
  return examples.siteCount;
}

/** The result is the states of the row's non-zero weights, ascending, and then those weights. */
export function readRow(index: i32, row: i32): void {
  const table = examples.table(index);
  entries.length = 0;
  listRow(table, examples.weights.values, row, 0, entries);
  const count = entries.length >> 1;
  integers.resize(2 * count);
  for (let i = 0; i < count; i++) {
    const state = entries[2 * i];
    integers[i] = (state / table.stride) * table.columns + (state % table.stride);
    integers[count + i] = entries[2 * i + 1];
  }
  answer<i32>(integers);
}

/** The result is the length of a named row's name, and the name. */
export function readRowName(index: i32, row: i32): void {
  const table = examples.table(index);
  const id = row - table.firstNamedRow;
  table.names.spell();
  integers.length = 0;
  integers.push(table.names.lengthOf(id));
  integers.append(table.names.textOf(id), (table.names.lengthOf(id) + 1) >> 1);
  answer<i32>(integers);
}

/** Reads a name if `row` is −1, then `count` states and as many weights, and adds those to the row. */
export function addToRow(index: i32, row: i32, count: i32): void {
  const table = examples.table(index);
  if (row < 0) row = table.firstNamedRow + table.names.read(packet, true);
  table.handles.padTo(table.rowCount);
  if (count > 0 && table.handles[row] == 0) table.resizeRow(row, count);
  const states = packet.take(count);
  const values = table.weights.values;
  for (let i = 0; i < count; i++) {
    const slot = table.reserve(row, table.padded(load<i32>(states + 4 * i)));
    values[slot] = values[slot] + packet.float();
  }
}

/** The result is a site's score for the states `first + label · step`, one for each label. */
export function scoreStates(site: i32, first: i32, step: i32): void {
  const table = examples.open(site);
  figures.resize(table.columns);
  for (let label = 0; label < table.columns; label++) {
    const state = table.padded(first + label * step);
    let score: f64 = 0;
    for (let i = 0; i < examples.count; i++)
      score += examples.value(i) * weightOf(table, examples.row(i), state);
    figures[label] = score;
  }
  answer<f64>(figures);
}

/** The result is, for each attribute of a site: its row, its value, and its weight for `state` less any `rival`'s. */
export function compareStates(site: i32, state: i32, rival: i32): void {
  const table = examples.open(site);
  figures.length = 0;
  for (let i = 0; i < examples.count; i++) {
    const row = examples.row(i);
    figures.push(row);
    figures.push(examples.value(i));
    const against = rival < 0 ? 0 : weightOf(table, row, table.padded(rival));
    figures.push(weightOf(table, row, table.padded(state)) - against);
  }
  answer<f64>(figures);
}

/** The result is, for each named attribute of a site: its value, the length of its name, and the name. */
export function listAttributes(site: i32): void {
  const table = examples.open(site);
  table.names.spell();
  integers.length = 0;
  for (let i = 0; i < examples.count; i++) {
    const id = examples.row(i) - table.firstNamedRow;
    if (id < 0) continue;
    integers.push(reinterpret<i32>(examples.value(i)));
    integers.push(table.names.lengthOf(id));
    integers.append(table.names.textOf(id), (table.names.lengthOf(id) + 1) >> 1);
  }
  answer<i32>(integers);
}
