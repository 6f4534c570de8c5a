import { floatCount } from '../../numeric/memory';
import { Packet } from '../../numeric/packet';
import { Ints } from '../../numeric/vector';
import { StringBatch } from '../strings/string-batch';
import { StringTable } from '../strings/strings';

/** Macros look at most this far. The first values are `_B-8` to `_B-1`, then `_B+1` to `_B+8`. */
const REACH = 8;
/** Past so many units of distinct values all are forgotten, so that memory stays flat. */
const MAX_UNITS = 4_000_000;
/** What a value costs besides its text, in units. */
const UNITS_PER_VALUE = 16;
const TOKENS_AT_ONCE = 64;

class Column {
  /** By a cell's id: where the ids of its further fields end in `Tokens.derived`, or 0 if it is new here. */
  readonly ends: Ints = new Ints();

  /** Its cell is field `first` of a token, and `derivedCount` fields that the host works out from it follow. */
  constructor(
    readonly first: i32,
    readonly derivedCount: i32,
  ) {}
}

/** One sequence of tokens. A token is a row of fields, each the id of a string in `values`. */
export class Tokens {
  readonly values: StringTable = new StringTable();
  fieldCount: i32 = 0;
  private readonly columns: Column[] = [];
  private readonly cells: StringBatch = new StringBatch();
  private readonly derived: Ints = new Ints();
  /** The tokens, between REACH rows of padding. */
  private readonly fields: Ints = new Ints();
  private length: i32 = 0;
  /** How many fields `readFields` has yet to read. */
  private newFieldCount: i32 = 0;

  /** Reads how many columns there are, and how many further fields each has. */
  constructor(packet: Packet) {
    for (let left = packet.int(); left > 0; left--) {
      const column = new Column(this.fieldCount, packet.int());
      this.columns.push(column);
      this.fieldCount += 1 + column.derivedCount;
    }
    this.forget();
  }

  /** The address of a token's first field. */
  at(position: i32): usize {
    return this.fields.at((REACH + position) * this.fieldCount);
  }

  /** When full, and when the host refused the last input before it had sent the fields that `ends` point to. */
  get mustForget(): bool {
    return this.newFieldCount > 0 || this.values.unitCount + UNITS_PER_VALUE * this.values.size > MAX_UNITS;
  }

  forget(): void {
    this.values.clear();
    this.derived.length = 0;
    for (let i = 0; i < this.columns.length; i++) this.columns[i].ends.length = 0;
    const text = changetype<usize>(memory.data(16));
    for (let row = -REACH; row <= REACH; row++) {
      store<u32>(text, 0x5f | (0x42 << 16));
      store<u32>(text, (row < 0 ? 0x2d : 0x2b) | ((0x30 + abs(row)) << 16), 4);
      if (row != 0) this.values.idOf(text, 4, true);
    }
  }

  /** Reads the cells of `length` tokens, and lists the position and column of those whose fields are not yet known. */
  readCells(packet: Packet, length: i32, unknown: Ints): void {
    const columns = this.columns;
    const cells = this.cells;
    this.length = length;
    this.fields.resize(floatCount(<i64>(length + 2 * REACH) * this.fieldCount));
    this.newFieldCount = unknown.length = 0;
    for (let position = 0, cell = 0; position < length; position++) {
      if (position % TOKENS_AT_ONCE == 0) {
        for (let left = min(TOKENS_AT_ONCE, length - position) * columns.length; left > 0; left--)
          cells.read(packet);
        cells.lookUp(this.values, 0, true);
        cell = 0;
      }
      for (let i = 0; i < columns.length; i++) {
        const column = columns[i];
        const id = cells.ids[cell++];
        store<i32>(this.at(position) + 4 * column.first, id);
        if (id >= column.ends.length) column.ends.padTo(id + 256);
        if (column.ends[id] != 0) continue;
        this.newFieldCount += column.derivedCount;
        column.ends[id] = this.derived.length + this.newFieldCount;
        unknown.push(position);
        unknown.push(i);
      }
    }
  }

  /** Reads the further fields of the cells that `readCells` listed, and completes the tokens. */
  readFields(packet: Packet): void {
    const derived = this.derived;
    for (; this.newFieldCount > 0; this.newFieldCount--) derived.push(this.values.read(packet, true));
    for (let i = 0; i < this.columns.length; i++) {
      const column = this.columns[i];
      const count = column.derivedCount;
      for (let position = 0; position < this.length; position++) {
        const cell = this.at(position) + 4 * column.first;
        const first = column.ends[load<i32>(cell)] - count;
        for (let field = 0; field < count; field++) store<i32>(cell + 4 * field, derived[first + field], 4);
      }
    }
    for (let row = 0; row < REACH; row++) {
      for (let field = 0; field < this.fieldCount; field++) {
        store<i32>(this.at(row - REACH) + 4 * field, row);
        store<i32>(this.at(this.length + row) + 4 * field, REACH + row);
      }
    }
  }
}
