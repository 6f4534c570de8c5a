import { Store } from '../../../features/store/store';
import { List, Table } from '../../../features/weights/table';
import { Row } from '../../../numeric/simd';
import { Floats, Ints } from '../../../numeric/vector';

/** So few states are each sought in a list. More are met in one walk along it. */
const FEW_STATES = 4;
/** Bisecting a sorted list for a state takes as long as walking so many slots. */
const SLOTS_PER_BISECTION = 32;

/** Amounts of one site's states, to be added to the rows of its attributes a row at a time. */
export class SiteUpdate {
  private readonly states: Ints = new Ints();
  /** By state. */
  private readonly amounts: Floats = new Floats();
  /** By state: the last walk that met it. */
  private readonly metIn: Ints = new Ints();
  private walks: i32 = 0;
  private readonly missing: Ints = new Ints();

  constructor(
    private readonly store: Store,
    private readonly table: Table,
  ) {
    this.amounts.zeros(table.width);
    this.metIn.zeros(table.width);
  }

  /** Each state may be set once. */
  @inline
  set(state: i32, amount: f32): void {
    if (amount == 0) return;
    this.states.push(state);
    this.amounts[state] = amount;
  }

  clear(): void {
    for (let i = 0; i < this.states.length; i++) this.amounts[this.states[i]] = 0;
    this.states.length = 0;
  }

  /** vector += scale · F·amounts, for a vector over the slots. Weights get slots unless the table is fixed. */
  addTo(vector: Floats, site: i32, scale: f32): void {
    const store = this.store;
    const table = this.table;
    const count = this.states.length;
    if (count == 0) return;
    store.open(site);
    if (table.isNarrow) {
      for (let i = 0; i < count; i += 2) this.addTwoStates(vector, i, scale);
      return;
    }
    for (let i = 0; i < store.count; i++) {
      const row = store.row(i);
      const value = scale * store.value(i);
      const handle = table.handles[row];
      if (handle > 0) this.addToDense(vector.at(handle), value);
      else if (count <= FEW_STATES || (table.hasSortedLists && this.isLong(handle)))
        this.seek(vector, row, value);
      else this.walk(vector, row, value);
    }
  }

  /** Down the narrow rows of the open site. A last state that is alone takes a second turn, of nothing. */
  private addTwoStates(vector: Floats, index: i32, scale: f32): void {
    const rows = this.store.rows;
    const values = this.store.values;
    const count = this.store.count;
    const hasSecond = index + 1 < this.states.length;
    const first = this.states[index];
    const second = this.states[index + i32(hasSecond)];
    const firstAmount = scale * this.amounts[first];
    const secondAmount: f32 = hasSecond ? scale * this.amounts[second] : 0;
    const handles = this.table.handles.data;
    const end = Row.bytes(count);
    for (let at: usize = 0; at < end; ) {
      const firsts = vector.at(first);
      const seconds = vector.at(second);
      // With no call in it, this loop keeps its registers.
      for (; at < end; at += 4) {
        const handle = load<i32>(handles + Row.bytes(load<i32>(rows + at)));
        if (handle == 0) break;
        Row.bump(firsts, handle, load<f32>(values + at) * firstAmount);
        Row.bump(seconds, handle, load<f32>(values + at) * secondAmount);
      }
      if (at < end) this.table.resizeRow(load<i32>(rows + at), 1);
    }
  }

  private isLong(handle: i32): bool {
    return handle < 0 && List.capacity(handle) > SLOTS_PER_BISECTION * this.states.length;
  }

  @inline
  private addToDense(row: usize, value: f32): void {
    const states = this.states;
    const amounts = this.amounts.data;
    if (8 * states.length > this.table.width) Row.addScaled(row, amounts, value, this.table.width);
    else
      for (let i = 0; i < states.length; i++) Row.bump(row, states[i], value * Row.get(amounts, states[i]));
  }

  private seek(vector: Floats, row: i32, value: f32): void {
    const table = this.table;
    for (let i = 0; i < this.states.length; i++) {
      const state = this.states[i];
      const slot = table.isFixed ? table.find(row, state) : table.reserve(row, state);
      if (slot >= 0) Row.bump(vector.data, slot, value * this.amounts[state]);
    }
  }

  private walk(vector: Floats, row: i32, value: f32): void {
    const table = this.table;
    const slotStates = table.weights.states;
    const amounts = this.amounts.data;
    const metIn = this.metIn;
    if (this.walks == i32.MAX_VALUE) {
      metIn.zeros(metIn.length);
      this.walks = 0;
    }
    const walk = ++this.walks;
    let handle = table.handles[row];
    const capacity = handle < 0 ? List.capacity(handle) : 0;
    const listed = slotStates.at(List.slot(handle));
    const weights = vector.at(List.slot(handle));
    let length = 0;
    for (const met = metIn.data; length < capacity; length++) {
      const state = load<i32>(listed + Row.bytes(length));
      if (state < 0) break;
      Row.bump(weights, length, value * Row.get(amounts, state));
      store<i32>(met + Row.bytes(state), walk);
    }
    if (table.isFixed) return;
    const missing = this.missing;
    let count = 0;
    missing.resize(this.states.length);
    for (let i = 0; i < this.states.length; i++) {
      missing[count] = this.states[i];
      count += i32(metIn[this.states[i]] != walk);
    }
    if (length + count > capacity) handle = table.resizeRow(row, length + count);
    for (let i = 0; i < count; i++) {
      const slot = handle > 0 ? handle + missing[i] : List.slot(handle) + length + i;
      if (handle < 0) slotStates[slot] = missing[i];
      Row.bump(vector.data, slot, value * Row.get(amounts, missing[i]));
    }
  }
}
