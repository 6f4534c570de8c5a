// Reads a section of a model file into a table, trusting nothing; docs/model-files.md has the layout.

import { malformed } from '../../host';
import { Row } from '../../numeric/simd';
import { Floats, Ints, Vector } from '../../numeric/vector';
import { List, Table } from './table';

/** The units of a name that one SIMD load covers. */
const SHORT_ENDING = 16;

/**
 * A model is mostly read once, by code that the engine has not optimised, into memory that was never touched.
 * So the common cases have short paths, and vectors get their room at the start and never move.
 */
export class TableReader {
  private start: usize = 0;
  private cursor: usize = 0;
  private end: usize = 0;
  private readonly name: Vector<u16> = new Vector<u16>();
  /** For each row written in full: its handle if rows share slots, and otherwise its offset in the section. */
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
    const firstNamedRow = table.firstNamedRow;
    this.distinctRows.reserve(min(firstNamedRow + nameCount, byteCount / 5));
    if (isFirst) {
      table.handles.padTo(firstNamedRow + nameCount);
      names.expect(nameCount);
    }
    for (let row = 0; row < firstNamedRow; row++) this.readRow(row);
    for (let i = 0; i < nameCount; i++) {
      this.readName(i == 0);
      if (isFirst) names.append(name.data, name.length);
      const row = firstNamedRow + (isFirst ? i : names.idOf(name.data, name.length, true));
      if (row == table.handles.length) table.handles.push(0);
      this.readRow(row);
    }
    this.require(this.cursor == this.end);
    if (isFirst) names.index();
    this.distinctRows.free();
  }

  /** Each name must come after the one before, so no two are equal. */
  private readName(isFirst: bool): void {
    const name = this.name;
    const previousLength = name.length;
    const shared = this.number(min(previousLength, MAX_SHARED_UNITS));
    const count = this.number(<i32>(this.end - this.cursor));
    const length = shared + count;
    name.reserve(length);
    name.length = length;
    const bytes = v128.load(this.cursor);
    const isShortAscii = count > 0 && count <= ctz(i8x16.bitmask(bytes) | (1 << SHORT_ENDING));
    if (isShortAscii && (shared == previousLength || load<u8>(this.cursor) > name[shared])) {
      v128.store(name.at(shared), i16x8.extend_low_i8x16_u(bytes));
      v128.store(name.at(shared), i16x8.extend_high_i8x16_u(bytes), 16);
      this.cursor += count;
      return;
    }
    let order = i32(isFirst);
    for (let i = shared; i < length; i++) {
      const unit = this.number(0xffff);
      if (order == 0) order = i < previousLength ? unit - <i32>name[i] : 1;
      name[i] = <u16>unit;
    }
    this.require(order > 0);
  }

  private readRow(row: i32): void {
    const handles = this.table.handles;
    const start = this.cursor;
    const head = this.number(i32.MAX_VALUE);
    if (head == 0) return;
    // In training, a non-negative table has all its rows from the start.
    this.require(handles[row] == 0 || this.table.isNonNegative);
    if ((head & 1) == 0) {
      this.readEntries(row, head >> 1);
      this.distinctRows.push(this.mayShare ? handles[row] : <i32>(start - this.start));
      return;
    }
    this.require(head >> 1 < this.distinctRows.length);
    if (this.mayShare) {
      handles[row] = this.distinctRows[head >> 1];
      return;
    }
    const next = this.cursor;
    this.cursor = this.start + this.distinctRows[head >> 1];
    this.readEntries(row, this.number(i32.MAX_VALUE) >> 1);
    this.cursor = next;
  }

  private readEntries(row: i32, count: i32): void {
    const table = this.table;
    const stateCount = this.height * this.columns;
    this.require(count <= stateCount && <usize>count <= (this.end - this.cursor) >> 2);
    const handle = table.handles[row] > 0 ? table.handles[row] : table.resizeRow(row, count);
    const weights = this.weights.at(handle > 0 ? handle : List.slot(handle));
    const isOneLine = this.height == 1;
    const scale = this.scale;
    for (let i = 0, state = 0; i < count; i++, state++) {
      if (count < stateCount) state += this.number(stateCount - state - (count - i));
      const at = this.cursor;
      this.require(at + 4 <= this.end && isFinite(load<f32>(at)));
      const padded = isOneLine ? state : (state / this.columns) * table.stride + (state % this.columns);
      if (handle < 0) table.weights.states[List.slot(handle) + i] = padded;
      Row.set(weights, handle > 0 ? padded : i, scale * load<f32>(at));
      this.cursor = at + 4;
    }
  }

  /** An unsigned LEB128 number that may be at most `largest`. */
  @inline
  private number(largest: i32): i32 {
    const at = this.cursor;
    const byte = <i32>load<u8>(at);
    if (byte > 127 || byte > largest || at >= this.end) return this.longNumber(largest);
    this.cursor = at + 1;
    return byte;
  }

  private longNumber(largest: i32): i32 {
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

/** A name borrows no more than this from the one before, so a small file cannot unfold into a huge one. */
export const MAX_SHARED_UNITS = 127;
