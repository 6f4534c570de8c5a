// Writes a table as a section of a model file; docs/model-files.md has the layout.

import { touchEach } from '../../numeric/prefetch';
import { Floats, Ints } from '../../numeric/vector';
import { Blocks, DENSE } from '../packed/blocks';
import { Bytes } from '../packed/bytes';
import { MapWriter } from '../packed/map-writer';
import { PieceWriter } from '../packed/pieces';
import { StringTable } from '../strings/strings';
import { WindowIndex, WindowTexts } from '../text/window-index';
import { Window } from '../windows';
import { firstSlotOf, largestInRow, listRow, slotsOf } from './list-row';
import { Table } from './table';
import { Unit } from './unit';

/** At its peak, writing weights that are all non-zero takes the room of this many copies of them. */
export const WRITING_COPIES = 5;
/** The entries of a bucket take about a cache line, and so the index a sixteenth of that. */
const BUCKET_BYTES = 64;
/** A longer list, with a weight for one state in so many, takes several times as long to add as a dense block. */
const LONGEST_LIST = 256;
const STATES_PER_WEIGHT = 4;
const SLASH: u16 = 0x2f;
/** So many rows are fetched from memory together. */
const BATCH = 256;

class Packer {
  private readonly bytes: Bytes = new Bytes();
  private table!: Table;
  private weights!: Floats;
  private readonly unit: Unit = new Unit();
  private readonly map: MapWriter = new MapWriter();
  private readonly pieces: PieceWriter = new PieceWriter();
  private readonly key: Bytes = new Bytes();
  /** The block being put together, as `listRow` gives it. */
  private readonly entries: Ints = new Ints();
  /** How many blocks each window has. */
  private readonly blockCounts: Ints = new Ints();
  private readonly ids: Ints = new Ints();
  private readonly slots: Ints = new Ints();
  private readonly listSlots: Ints = new Ints();

  /** Returns the section, which the next call overwrites. `keepsEmpty` also writes the attributes whose weights are all zero. */
  pack(table: Table, weights: Floats, windows: Window[], keepsEmpty: bool): Bytes {
    const bytes = this.bytes;
    const separator = Packer.separatorOf(windows);
    this.table = table;
    this.weights = weights;
    this.unit.fit(table, weights);
    const head = bytes.resize(8);
    store<u16>(head, this.unit.bytes);
    store<u16>(head, separator, 2);
    store<f32>(head, this.unit.size, 4);
    // Pages cost nothing until they are used, whereas each block that the bytes outgrow stays resident.
    if (table.weights.ceiling > 0) this.map.bytes.reserve(2 * weights.length);
    for (let row = 0; row < table.firstNamedRow; row++) {
      listRow(table, weights, row, 0, this.entries);
      this.writeBlock(table.width, bytes);
    }
    const index = windows.length > 0 ? WindowIndex.of(table.names, windows) : null;
    const count = index ? index.others.length : table.names.size;
    if (keepsEmpty || !index) table.names.spell();
    for (let i = 0; i < count; i += BATCH) this.addNames(index, i, min(i + BATCH, count));
    for (let id = 0; keepsEmpty && id < table.names.size; id++) this.addIfEmpty(id);
    this.map.finish(bytes, BUCKET_BYTES, true);
    this.pieces.separator = separator;
    if (index) this.writeWindows(index.windows);
    return bytes;
  }

  /** Every attribute of a table that has its weights to itself, unrounded. */
  packExactly(table: Table, windows: Window[]): Bytes {
    return this.pack(table, table.weights.values, windows, true);
  }

  /** Such a name stood for a bag while the training data was read. */
  private static isStandIn(names: StringTable, id: i32): bool {
    const length = names.lengthOf(id);
    return length > 0 && load<u16>(names.textOf(id) + 2 * (length - 1)) == 0;
  }

  /** The first that stands alone between two macros. */
  private static separatorOf(windows: Window[]): u16 {
    for (let i = 0; i < windows.length; i++) if (windows[i].separator >= 0) return <u16>windows[i].separator;
    return SLASH;
  }

  /** Adds those that have weights, of some of the attributes that no template gives. */
  private addNames(index: WindowIndex | null, start: i32, end: i32): void {
    const ids = this.ids;
    ids.length = 0;
    for (let i = start; i < end; i++) ids.push(index ? index.others[i] : i);
    this.prefetch(ids.data, ids.length);
    for (let i = 0; i < ids.length; i++) {
      listRow(this.table, this.weights, this.table.firstNamedRow + ids[i], 0, this.entries);
      if (this.entries.length > 0) this.addName(ids[i]);
    }
  }

  private addIfEmpty(id: i32): void {
    const table = this.table;
    if (
      largestInRow(table, this.weights, table.firstNamedRow + id) == 0 &&
      !Packer.isStandIn(table.names, id)
    )
      this.addName(id);
  }

  private addName(id: i32): void {
    const names = this.table.names;
    this.key.length = 0;
    this.key.text(names.textOf(id), names.lengthOf(id));
    this.map.begin(this.key);
    this.writeBlock(this.table.width, this.map.bytes);
  }

  /** The blocks come first, for the keys depend on which texts have any. */
  private writeWindows(windows: WindowTexts[]): void {
    const counts = this.blockCounts;
    counts.zeros(windows.length);
    for (let i = 0; i < windows.length; i++) {
      const size = windows[i].texts.size;
      const batch = 1 + BATCH / windows[i].window.templates.length;
      for (let text = 0; text < size; text += batch)
        counts[i] += this.addBlocks(windows[i], text, min(text + batch, size));
    }
    // Pieces are many to a cache line, so the less size counts, the more buckets they get.
    this.pieces.write(this.bytes, BUCKET_BYTES / this.unit.bytes);
    for (let i = 0; i < windows.length; i++) {
      for (let left = counts[i]; left > 0; left--) this.map.addKey(this.pieces.nextKey());
      this.map.finish(this.bytes, BUCKET_BYTES, false);
    }
  }

  /** Adds a block for each of some texts that has weights, and returns how many those are. */
  private addBlocks(known: WindowTexts, start: i32, end: i32): i32 {
    const table = this.table;
    const window = known.window;
    const templates = window.templates;
    const width = window.widthOf(table.width);
    let count = 0;
    this.prefetch(known.ids.at(known.startOf(start)), (end - start) * templates.length);
    for (let text = start; text < end; text++) {
      for (let k = templates.length - 1; k >= 0; k--) {
        const id = known.ids[known.startOf(text) + k];
        const first = (window.lastShift - templates[k].shift) * table.width;
        if (id >= 0) listRow(table, this.weights, table.firstNamedRow + id, first, this.entries);
      }
      if (this.entries.length == 0) continue;
      this.map.beginBlock();
      this.writeBlock(width, this.map.bytes);
      this.pieces.add(known.texts.textOf(text), known.texts.lengthOf(text));
      count++;
    }
    return count;
  }

  /** Rows lie in the order in which training first touched them, so each would be a wait for memory. An id may be −1. */
  private prefetch(ids: usize, count: i32): void {
    const table = this.table;
    const slots = this.slots;
    const listSlots = this.listSlots;
    slots.resize(2 * count);
    listSlots.resize(count);
    for (let i = 0; i < count; i++) {
      const row = table.firstNamedRow + load<i32>(ids + 4 * i);
      const slot = firstSlotOf(table, row);
      slots[2 * i] = slot;
      slots[2 * i + 1] = slot + slotsOf(table, row) - 1;
      listSlots[i] = slot & (table.handles[row] >> 31);
    }
    touchEach(this.weights.data, slots, 4);
    if (table.hasLists) touchEach(table.weights.states.data, listSlots, 4);
  }

  /** It is dense or a list, whichever is smaller, but for a long list where size does not count most. */
  private writeBlock(width: i32, target: Bytes): void {
    const entries = this.entries;
    const count = entries.length >> 1;
    const weightBytes = this.unit.bytes;
    const stateBytes = Blocks.stateBytesOf(width);
    const span = count == 0 ? 0 : entries[2 * count - 2] + 1;
    const isQuicker = weightBytes > 1 && count > LONGEST_LIST && span <= STATES_PER_WEIGHT * count;
    const isDense = isQuicker || span * weightBytes <= count * (weightBytes + stateBytes);
    const size = isDense ? span * weightBytes : count * (weightBytes + stateBytes);
    target.number(isDense ? (span << 2) | DENSE : count << 2);
    // Each number is stored as four bytes, and the next one overwrites those that are too many.
    const values = target.extend(size + 4);
    const states = values + count * weightBytes;
    const mask = u32.MAX_VALUE >> (32 - 8 * weightBytes);
    const unit = this.unit.size;
    target.length -= 4;
    for (let at = 0; isDense && at < size; at += 16) v128.store(values + at, i32x4.splat(0));
    for (let i = 0; i < count; i++) {
      const weight = entries[2 * i + 1];
      const bits = weightBytes == 4 ? weight : <i32>(reinterpret<f32>(weight) / unit);
      store<u32>(values + (isDense ? entries[2 * i] : i) * weightBytes, bits & mask);
    }
    for (let i = 0; !isDense && i < count; i++) store<u32>(states + i * stateBytes, entries[2 * i]);
    entries.length = 0;
  }
}

export const packer = new Packer();
