// Reads a section of a model file into a table, trusting nothing; docs/model-files.md has the layout.

import { malformed } from '../host';
import { Floats, Ints, Vector } from '../numeric/vector';
import { List, Table } from './table';
import { MAX_SHARED_UNITS } from './table-writer';

export class TableReader {
  private start: usize = 0;
  private cursor: usize = 0;
  private end: usize = 0;
  private readonly name: Vector<u16> = new Vector<u16>();
  /** For each row written in full: where it starts, and which row of the table it became. */
  private readonly distinctStarts: Vector<usize> = new Vector<usize>();
  private readonly distinctRows: Ints = new Ints();

  /**
   * The file's rows have `height` lines of `columns` states, which become the first of the table's. They go
   * to `weights`, times `scale`. If nothing will change them, `mayShare` lets equal rows share their slots.
   */
  constructor(
    private readonly table: Table,
    private readonly height: i32,
    private readonly columns: i32,
    private readonly weights: Floats,
    private readonly scale: f32,
    private readonly mayShare: bool,
  ) {}

  read(section: usize, byteCount: i32): void {
    const table = this.table;
    const name = this.name;
    this.start = this.cursor = section;
    this.end = section + <usize>byteCount;
    const nameCount = this.number(byteCount / 3);
    const names = table.names;
    const isFirst = names.size == 0;
    if (table.isNarrow) table.weights.expect(<i64>(table.firstNamedRow + nameCount) * table.width);
    if (this.mayShare && table.height == 1) table.allowLongLists(nameCount);
    for (let row = 0; row < table.firstNamedRow; row++) this.readRow(row);
    for (let i = 0; i < nameCount; i++) {
      this.readName(i == 0);
      if (isFirst) names.append(name.data, name.length);
      const row = table.firstNamedRow + (isFirst ? i : names.idOf(name.data, name.length, true));
      if (row == table.handles.length) table.handles.push(0);
      this.readRow(row);
    }
    this.require(this.cursor == this.end);
    if (isFirst) names.index();
    this.distinctStarts.free();
    this.distinctRows.free();
  }

  /** Each name must come after the one before, so no two are equal. */
  private readName(isFirst: bool): void {
    const name = this.name;
    const previousLength = name.length;
    const shared = this.number(min(previousLength, MAX_SHARED_UNITS));
    const length = shared + this.number(<i32>(this.end - this.cursor));
    let order = i32(isFirst);
    name.reserve(length);
    for (let i = shared; i < length; i++) {
      const unit = this.number(0xffff);
      if (order == 0) order = i < previousLength ? unit - <i32>name[i] : 1;
      name[i] = <u16>unit;
    }
    name.length = length;
    this.require(order > 0);
  }

  private readRow(row: i32): void {
    const table = this.table;
    const start = this.cursor;
    const head = this.number(i32.MAX_VALUE);
    if (head == 0) return;
    // In training, a non-negative table has all its rows from the start.
    this.require(table.handles[row] == 0 || table.isNonNegative);
    if ((head & 1) == 0) {
      this.distinctStarts.push(start);
      this.distinctRows.push(row);
      this.readEntries(row, head >> 1);
      return;
    }
    this.require(head >> 1 < this.distinctRows.length);
    if (this.mayShare) {
      table.handles[row] = table.handles[this.distinctRows[head >> 1]];
      return;
    }
    const next = this.cursor;
    this.cursor = this.distinctStarts[head >> 1];
    this.readEntries(row, this.number(i32.MAX_VALUE) >> 1);
    this.cursor = next;
  }

  private readEntries(row: i32, count: i32): void {
    const table = this.table;
    const stateCount = this.height * this.columns;
    this.require(count <= stateCount && <usize>count <= (this.end - this.cursor) >> 2);
    const handle = table.handles[row] > 0 ? table.handles[row] : table.resizeRow(row, count);
    for (let i = 0, state = 0; i < count; i++, state++) {
      if (count < stateCount) state += this.number(stateCount - state - (count - i));
      this.require(this.cursor + 4 <= this.end && isFinite(load<f32>(this.cursor)));
      const padded =
        this.height == 1 ? state : (state / this.columns) * table.stride + (state % this.columns);
      const slot = handle > 0 ? handle + padded : List.slot(handle) + i;
      if (handle < 0) table.weights.states[slot] = padded;
      this.weights[slot] = this.scale * load<f32>(this.cursor);
      this.cursor += 4;
    }
  }

  /** An unsigned LEB128 number that may be at most `largest`. */
  @inline
  private number(largest: i32): i32 {
    let value: i64 = 0;
    for (let shift = 0, byte = 128; byte > 127; shift += 7) {
      this.require(this.cursor < this.end && shift < 35);
      byte = load<u8>(this.cursor++);
      value |= (<i64>(byte & 127)) << shift;
    }
    this.require(value <= largest);
    return <i32>value;
  }

  @inline
  private require(holds: bool): void {
    if (!holds) malformed(<i32>(this.cursor - this.start));
  }
}
