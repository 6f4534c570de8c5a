import { Heap } from '../../numeric/heap';
import { floatCount } from '../../numeric/memory';
import { Quad } from '../../numeric/simd';
import { Ints } from '../../numeric/vector';
import { Section } from '../packed/section';
import { StringTable } from '../strings/strings';
import { NARROW, Weights } from './weights';

/** The row of the attribute that is always 1: a bias, or a table that sites share. */
export const CONSTANT_ROW = 0;
/** A longer list takes too long to search. */
const LONGEST_SEARCHED_LIST = 256;
/** Up to so many weights, a table may as well have dense rows, which are quicker than long lists. */
const FEW_WEIGHTS = 1 << 26;
/** A sorted list is bisected down to this many slots, which are then scanned. */
const SCANNED_SLOTS = 16;

/** In a table that is read where it lies, the id of a name that is not in `names` is this plus the offset of its block. */
const PACKED = 1 << 30;

/** A row's handle: 0 if it is absent, its first slot if it is dense, and negative if it is a list. */
export class List {
  static handle(slot: i32, capacity: i32): i32 {
    return ~((slot << 3) | ctz(capacity));
  }

  static slot(handle: i32): i32 {
    return (~handle >> 5) << 2;
  }

  static capacity(handle: i32): i32 {
    return 1 << (~handle & 31);
  }
}

/**
 * The weights of one kind of site: a row of states for each attribute. Rows are the constant, then the
 * components of the site's dense vector, then the named attributes. States are `height` lines of `columns`,
 * each line padded to whole quads. A row is absent until it is needed, and a wide one starts as a list.
 */
export class Table {
  readonly handles: Ints = new Ints();
  denseWidth: i32 = 0;
  height: i32 = 0;
  columns: i32 = 0;
  stride: i32 = 0;
  /** Padded states per row. */
  width: i32 = 0;
  /** Named rows that no example uses, since `minCount` took them out. */
  droppedRows: i32 = 0;
  hasLists: bool = false;
  /** Named rows stay lists however long they grow, so that they hold only the states reserved. */
  keepsLists: bool = false;
  /** Training holds its weights at 0 or more. */
  isNonNegative: bool = false;
  /** No weight may be added, and no slot moves. */
  isFixed: bool = false;
  hasSortedLists: bool = false;
  /** If the weights are read where they lie in a model file. A handle is then the address of a block, or 0. */
  section: Section | null = null;
  private longestList: i32 = LONGEST_SEARCHED_LIST;

  constructor(
    readonly weights: Weights,
    readonly names: StringTable = new StringTable(),
  ) {}

  /** For a table that has its weights to itself. */
  free(): void {
    this.handles.free();
    this.weights.values.free();
    this.weights.states.free();
  }

  /** For a table of so many rows whose lists will be walked, and seldom searched. */
  allowLongLists(rowCount: i32): void {
    if (<i64>rowCount * this.width > FEW_WEIGHTS) this.longestList = this.width;
  }

  get firstNamedRow(): i32 {
    return 1 + this.denseWidth;
  }

  get rowCount(): i32 {
    return this.firstNamedRow + this.names.size;
  }

  get usedRows(): i32 {
    return this.rowCount - this.droppedRows;
  }

  get isNarrow(): bool {
    return this.width <= NARROW && !this.keepsLists;
  }

  get isOneQuad(): bool {
    return this.width == 4 && !this.keepsLists;
  }

  setShape(height: i32, columns: i32): void {
    this.height = height;
    this.columns = columns;
    this.stride = Quad.pad(columns);
    this.width = floatCount(<i64>height * this.stride);
    this.handles.padTo(this.rowCount);
  }

  /** The place in a row of the state `line · columns + column`. */
  padded(state: i32): i32 {
    return state < this.columns ? state : (state / this.columns) * this.stride + (state % this.columns);
  }

  /** `names` keeps only those that have rows already, as the columns of numbers do. */
  open(section: Section): void {
    this.section = section;
    this.handles.copyOf(section.firstRows.data, this.firstNamedRow);
    for (let id = 0; id < this.names.size; id++)
      this.handles.push(<i32>section.find(this.names.textOf(id), this.names.lengthOf(id)));
  }

  /** As `StringTable.idOf`, wherever the weights are. */
  idOf(name: usize, length: i32, mayAdd: bool): i32 {
    const section = this.section;
    return section
      ? this.idGiven(name, length, section.find(name, length))
      : this.names.idOf(name, length, mayAdd);
  }

  /** The id of a name, given the block that `section` has for it, or 0. */
  @inline
  idGiven(name: usize, length: i32, block: usize): i32 {
    const id = this.names.size == 0 ? -1 : this.names.idOf(name, length, false);
    if (id >= 0) return id;
    if (block) return this.idOfBlock(block);
    if (!changetype<Section>(this.section).addFromWindows(name, length, 0, 0)) return -1;
    this.handles.push(0);
    return this.names.idOf(name, length, true);
  }

  idOfBlock(block: usize): i32 {
    return PACKED + <i32>(block - changetype<Section>(this.section).blocks.start);
  }

  /** The address of a row's block in `section`, or 0. */
  @inline
  blockOf(row: i32): usize {
    const offset = row - this.firstNamedRow - PACKED;
    return offset < 0 ? <usize>this.handles[row] : changetype<Section>(this.section).blocks.start + offset;
  }

  /** The slot of a weight, or −1 if it has none. */
  @inline
  find(row: i32, state: i32): i32 {
    const handle = this.handles[row];
    if (handle > 0) return handle + state;
    return handle == 0 ? -1 : this.search(handle, state);
  }

  /** The slot of a weight, made if need be. That may move the row's other weights. */
  reserve(row: i32, state: i32): i32 {
    const found = this.find(row, state);
    if (found >= 0) return found;
    let handle = this.handles[row];
    if (handle == 0) handle = this.resizeRow(row, 1);
    else if (this.search(handle, -1) < 0) handle = this.resizeRow(row, 2 * List.capacity(handle));
    if (handle > 0) return handle + state;
    const slot = this.search(handle, -1);
    this.weights.states[slot] = state;
    return slot;
  }

  /** Gives a row that is not yet dense room for `count` weights, and returns its new handle. */
  resizeRow(row: i32, count: i32): i32 {
    const weights = this.weights;
    const old = this.handles[row];
    const capacity = max(4, 1 << (32 - clz(count - 1)));
    const isDenseComponent = row != CONSTANT_ROW && row < this.firstNamedRow;
    const isShort = !this.isNarrow && capacity <= min(this.longestList, this.width >> 2);
    const isList = !isDenseComponent && (isShort || this.keepsLists);
    const slot = isList ? weights.allocateList(capacity) : weights.allocate(this.width);
    if (isList) this.hasLists = true;
    for (let i = 0; old < 0 && i < List.capacity(old); i++) {
      const from = List.slot(old) + i;
      const state = weights.states[from];
      if (state < 0) break;
      weights.move(from, slot + (isList ? i : state));
      if (isList) weights.states[slot + i] = state;
    }
    if (old < 0) weights.releaseList(List.slot(old), List.capacity(old));
    this.handles[row] = isList ? List.handle(slot, capacity) : slot;
    return this.handles[row];
  }

  /** Sorts the long lists of a fixed table whose weights are all still zero, so that `find` can bisect them. */
  sortLists(): void {
    const states = this.weights.states;
    const heap = new Heap();
    for (let row = 0; row < this.handles.length; row++) {
      const handle = this.handles[row];
      if (handle >= 0 || List.capacity(handle) <= SCANNED_SLOTS) continue;
      const end = List.slot(handle) + List.capacity(handle);
      for (let slot = List.slot(handle); slot < end && states[slot] >= 0; slot++)
        heap.push(states[slot], states[slot]);
      for (let slot = List.slot(handle); !heap.isEmpty; slot++) states[slot] = heap.pop();
    }
    this.hasSortedLists = true;
  }

  private search(handle: i32, state: i32): i32 {
    const states = this.weights.states;
    const wanted = i32x4.splat(state);
    let start = List.slot(handle);
    let size = List.capacity(handle);
    // The −1 of an empty slot is the largest u32.
    while (this.hasSortedLists && size > SCANNED_SLOTS) {
      size >>= 1;
      start += size & -i32(<u32>states[start + size] <= <u32>state);
    }
    for (let slot = start; slot < start + size; slot += 4) {
      const matches = i32x4.bitmask(i32x4.eq(v128.load(states.at(slot)), wanted));
      if (matches != 0) return slot + ctz(matches);
    }
    return -1;
  }
}
