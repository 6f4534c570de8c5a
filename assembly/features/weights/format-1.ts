// Reads a section of a model file of format 1 into an empty table, trusting nothing; docs/model-files.md has the layout.

import { malformed } from '../../host';
import { Row } from '../../numeric/simd';
import { Ints, Vector } from '../../numeric/vector';
import { List, Table } from './table';

/** A name borrows no more than this from the one before, so a small file cannot unfold into a huge one. */
const MAX_SHARED_UNITS = 127;

export class Format1Reader {
  private cursor: usize = 0;
  private end: usize = 0;
  private readonly name: Vector<u16> = new Vector<u16>();
  /** The handle of each row that is written in full. */
  private readonly distinctRows: Ints = new Ints();

  constructor(private readonly table: Table) {}

  /** The table's names can then be listed, but not looked up. */
  read(section: usize, byteCount: i32): void {
    const table = this.table;
    this.cursor = section;
    this.end = section + <usize>byteCount;
    const nameCount = this.number(byteCount / 3);
    if (table.isNarrow) table.weights.expect(<i64>(table.firstNamedRow + nameCount) * table.width);
    if (table.height == 1) table.allowLongLists(nameCount);
    table.handles.padTo(table.firstNamedRow + nameCount);
    table.names.expect(nameCount);
    for (let row = 0; row < table.firstNamedRow; row++) this.readRow(row);
    for (let i = 0; i < nameCount; i++) {
      this.readName(i == 0);
      table.names.append(this.name.data, this.name.length);
      this.readRow(table.firstNamedRow + i);
    }
    this.require(this.cursor == this.end);
  }

  /** Each name must come after the one before, so no two are equal. */
  private readName(isFirst: bool): void {
    const name = this.name;
    const previousLength = name.length;
    const shared = this.number(min(previousLength, MAX_SHARED_UNITS));
    name.resize(shared + this.number(<i32>(this.end - this.cursor)));
    let order = i32(isFirst);
    for (let i = shared; i < name.length; i++) {
      const unit = this.number(0xffff);
      if (order == 0) order = i < previousLength ? unit - <i32>name[i] : 1;
      name[i] = <u16>unit;
    }
    this.require(order > 0);
  }

  private readRow(row: i32): void {
    const handles = this.table.handles;
    const head = this.number(i32.MAX_VALUE);
    if (head & 1) {
      this.require(head >> 1 < this.distinctRows.length);
      handles[row] = this.distinctRows[head >> 1];
    } else if (head > 0) {
      this.readEntries(row, head >> 1);
      this.distinctRows.push(handles[row]);
    }
  }

  private readEntries(row: i32, count: i32): void {
    const table = this.table;
    const stateCount = table.height * table.columns;
    this.require(count <= stateCount && <usize>count <= (this.end - this.cursor) >> 2);
    const handle = table.resizeRow(row, count);
    const weights = table.weights.values.at(handle > 0 ? handle : List.slot(handle));
    for (let i = 0, state = 0; i < count; i++, state++) {
      if (count < stateCount) state += this.number(stateCount - state - (count - i));
      const at = this.cursor;
      this.require(at + 4 <= this.end && isFinite(load<f32>(at)));
      const padded = table.padded(state);
      if (handle < 0) table.weights.states[List.slot(handle) + i] = padded;
      Row.set(weights, handle > 0 ? padded : i, load<f32>(at));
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
    if (!holds) malformed();
  }
}
