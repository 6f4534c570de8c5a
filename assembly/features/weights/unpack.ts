// Reads a section of a model file into a table that can grow and be listed, trusting nothing.

import { Row } from '../../numeric/simd';
import { Floats, Ints, Vector } from '../../numeric/vector';
import { Blocks, DENSE, NUMBER } from '../packed/blocks';
import { Varint } from '../packed/bytes';
import { Entries, readText } from '../packed/entries';
import { PackedMap } from '../packed/map';
import { LONGEST_PIECE, Section } from '../packed/section';
import { StringTable } from '../strings/strings';
import { WindowIndex, WindowTexts } from '../text/window-index';
import { Window } from '../windows';
import { List, Table } from './table';

/** The names that windows give take no more than this, so a small file cannot unfold into a huge one. */
const MOST_UNITS_PER_BYTE = 128;
const SPARE_UNITS = 1 << 22;

export class Unpacker {
  private unitsLeft: i64 = 0;
  private readonly name: Vector<u16> = new Vector<u16>();
  private readonly text: Vector<u16> = new Vector<u16>();
  /** The weights of the block last listed, with their padded states in rising order. */
  private readonly states: Ints = new Ints();
  private readonly values: Floats = new Floats();
  private readonly pieces: StringTable = new StringTable();
  /** By its number, the id of a piece. */
  private readonly pieceIds: Ints = new Ints();
  /** The addresses of the names' blocks, and the handles of their rows. */
  private readonly addresses: Ints = new Ints();
  private readonly handles: Ints = new Ints();

  /**
   * The file's rows have lines of `columns` states, which become the first of the table's. They go to `weights`, times
   * `scale`. If nothing will change them, `mayShare` lets equal rows share their slots.
   */
  constructor(
    private readonly section: Section,
    private readonly table: Table,
    private readonly columns: i32,
    private readonly weights: Floats,
    private readonly scale: f32,
    private readonly mayShare: bool,
  ) {}

  unpack(): void {
    const section = this.section;
    const table = this.table;
    this.unitsLeft = MOST_UNITS_PER_BYTE * <i64>(section.blocks.end - section.blocks.start) + SPARE_UNITS;
    table.handles.padTo(table.rowCount);
    for (let row = 0; row < section.firstRows.length; row++) {
      this.list(section.blocks, section.firstRows[row]);
      this.fill(row, 0, this.states.length, 0);
    }
    this.readNames();
    if (section.windows.length > 0) {
      const index = WindowIndex.of(table.names, section.windows);
      this.readPieces();
      for (let i = 0; i < section.windows.length; i++)
        this.readWindow(index, index.windows[i], section.maps[i]);
      table.names.spell();
    }
    this.addresses.free();
    this.handles.free();
  }

  private readNames(): void {
    const table = this.table;
    const names = table.names;
    const isFirst = names.size == 0;
    const count = Entries.count(this.section.names);
    if (table.isNarrow) table.weights.expect(<i64>count * table.width);
    if (this.mayShare && table.height == 1) table.allowLongLists(count);
    if (isFirst) {
      table.handles.padTo(table.firstNamedRow + count);
      names.expect(count);
    }
    for (const entries = new Entries(this.section.names); entries.next(); ) this.readName(entries, isFirst);
    if (isFirst) names.index();
  }

  private readName(entry: Entries, isNew: bool): void {
    const table = this.table;
    const name = this.name;
    name.length = 0;
    readText(entry.key, entry.block, name);
    if (isNew) table.names.append(name.data, name.length);
    const row = isNew ? table.rowCount - 1 : this.rowOfName();
    const head = Varint.read(entry.block);
    if (this.mayShare && head & NUMBER) {
      table.handles[row] = this.handleAt(entry.block - (head >> 1));
      return;
    }
    this.list(this.section.blocks, entry.block);
    this.fill(row, 0, this.states.length, 0);
    this.addresses.push(<i32>entry.block);
    this.handles.push(table.handles[row]);
  }

  private handleAt(block: usize): i32 {
    const addresses = this.addresses;
    let first = 0;
    for (let count = addresses.length, half = count >> 1; half > 0; count -= half, half = count >> 1)
      first += half & -i32(<usize>addresses[first + half] <= block);
    this.section.blocks.require(addresses.length > 0 && <usize>addresses[first] == block);
    return this.handles[first];
  }

  private readPieces(): void {
    const blocks = this.section.blocks;
    const map = this.section.pieces;
    for (const entries = new Entries(map); entries.next(); ) {
      const number = Varint.read(entries.block) >> 1;
      this.text.length = 0;
      readText(entries.key, entries.block, this.text);
      blocks.require(number < <u32>(map.end - map.entries) && this.text.length <= LONGEST_PIECE);
      this.pieceIds.padTo(number + 1);
      this.pieceIds[number] = this.pieces.size;
      this.pieces.append(this.text.data, this.text.length);
    }
  }

  private readWindow(index: WindowIndex, known: WindowTexts, map: PackedMap): void {
    for (const entries = new Entries(map); entries.next(); ) {
      // Only names share blocks.
      map.blocks.require((load<u8>(entries.block) & NUMBER) == 0);
      this.readKey(entries.key, entries.block);
      this.list(map.blocks, entries.block);
      this.readRows(index, known);
    }
  }

  /** Gives each template the row that the block last listed has for it. */
  private readRows(index: WindowIndex, known: WindowTexts): void {
    const table = this.table;
    const window = known.window;
    const width = <i32>this.section.blocks.width;
    const states = this.states;
    const macros = window.fields.length;
    const text = known.startOf(known.texts.idOf(this.text.data, this.text.length, true));
    known.pad();
    for (let i = window.templates.length - 1, end = 0; i >= 0; i--) {
      const template = window.templates[i];
      const first = (window.lastShift - template.shift) * width;
      const start = end;
      while (end < states.length && states[end] < first + width) end++;
      if (end == start) continue;
      this.unitsLeft -= window.literals.lengthOf(template.literals[0]) + this.text.length;
      if (macros > 0) this.unitsLeft -= window.literals.lengthOf(template.literals[macros]);
      this.section.blocks.require(this.unitsLeft >= 0 && (macros > 0 || this.text.length == 0));
      const id = known.ids[text + i] < 0 ? index.add(known, text, i) : known.ids[text + i];
      table.handles.padTo(table.rowCount);
      this.fill(table.firstNamedRow + id, start, end, first);
    }
  }

  /** Makes `text` that of a window's key. */
  private readKey(at: usize, end: usize): void {
    const blocks = this.section.blocks;
    const text = this.text;
    text.length = 0;
    while (at < end) {
      const code = Varint.read(at);
      const number = code >> 1;
      at = Varint.end;
      if (code & NUMBER) {
        blocks.require(number < <u32>this.pieceIds.length);
        this.pieces.appendTo(text, this.pieceIds[number]);
      } else {
        blocks.require(<u64>at + number <= <u64>end);
        readText(at, at + number, text);
        at += number;
      }
      if (at < end) text.push(this.section.separator);
    }
  }

  private rowOfName(): i32 {
    const table = this.table;
    const row = table.firstNamedRow + table.names.idOf(this.name.data, this.name.length, true);
    table.handles.padTo(row + 1);
    return row;
  }

  private list(blocks: Blocks, block: usize): void {
    const head = blocks.open(block);
    const count = head >> 2;
    const first = Varint.end;
    const states = first + count * blocks.weightBytes;
    this.states.length = this.values.length = 0;
    for (let i: u32 = 0, previous = -1; i < count; i++) {
      const weight = blocks.scale * blocks.weightAt(first + i * blocks.weightBytes);
      const state = <i32>(head & DENSE ? i : blocks.stateAt(states + i * blocks.stateBytes));
      blocks.require(state > previous && isFinite(weight));
      previous = state;
      if (weight == 0) continue;
      this.states.push(state);
      this.values.push(weight);
    }
  }

  /** Gives a row some of the weights last listed, whose states count from `first`. */
  private fill(row: i32, start: i32, end: i32, first: i32): void {
    const table = this.table;
    let handle = table.handles[row];
    // A name may come under several templates. In training, a non-negative table has all its rows from the start.
    if (start == end || handle < 0) return;
    if (handle == 0) handle = table.resizeRow(row, end - start);
    const slot = handle > 0 ? handle : List.slot(handle);
    const stride = (this.columns + 3) & ~3;
    for (let i = start; i < end; i++) {
      const stored = this.states[i] - first;
      const line = stored < stride ? 0 : stored / stride;
      const column = stored - line * stride;
      this.section.blocks.require(stored >= 0 && column < this.columns);
      const state = line * table.stride + column;
      if (handle < 0) table.weights.states[slot + i - start] = state;
      Row.set(this.weights.data, slot + (handle > 0 ? state : i - start), this.scale * this.values[i]);
    }
  }
}

/** For a table that has the file's shape, and whose weights nothing will change. */
export function unpack(table: Table, start: usize, byteCount: i32, windows: Window[]): void {
  const section = new Section(start, byteCount, table.width, table.firstNamedRow, windows);
  new Unpacker(section, table, table.columns, table.weights.values, 1, true).unpack();
}
