import { Table } from '../../features/weights/table';
import { Row } from '../../numeric/simd';
import { Ints } from '../../numeric/vector';
import { Direction } from '../priors/direction';

/** So many quads may be listed before those that repeat are merged. */
const FIRST_MERGE = 2048;

/** Builds the direction of a few parts, each of which is one column of its site's rows. */
export class ColumnSum {
  private mergeAt: i32 = 0;
  /** By hash, the last quad listed. A bucket is always written before it is read, so none is ever cleared. */
  private readonly owners: Ints = new Ints();
  private readonly displaced: Direction = new Direction();

  constructor(private readonly direction: Direction) {}

  begin(): void {
    this.direction.count = 0;
    this.mergeAt = FIRST_MERGE;
  }

  /** Adds `amount` of one state to the rows of a site's attributes. Absent narrow rows are made. */
  add(table: Table, rows: usize, values: usize, count: i32, state: i32, amount: f32): void {
    const direction = this.direction;
    if (direction.count > this.mergeAt) this.end();
    direction.expect(count);
    const handles = table.handles.data;
    const amounts = ColumnSum.inLane(amount, state);
    let offset = direction.offsets.at(direction.count);
    let delta = direction.deltas.at(4 * direction.count);
    for (const end = rows + Row.bytes(count); rows < end; rows += 4, values += 4) {
      let slot = load<i32>(handles + Row.bytes(load<i32>(rows)));
      let lanes = amounts;
      if (slot > 0) slot += state;
      else {
        slot = table.isFixed ? table.find(load<i32>(rows), state) : table.reserve(load<i32>(rows), state);
        if (slot < 0) continue;
        lanes = ColumnSum.inLane(amount, slot);
      }
      store<i32>(offset, (slot & ~3) << 2);
      v128.store(delta, f32x4.mul(lanes, v128.load32_splat(values)));
      offset += 4;
      delta += 16;
    }
    direction.count = <i32>((offset - direction.offsets.data) >> 2);
  }

  /** `add` for all states at once of a table whose rows are one quad. */
  addQuad(table: Table, rows: usize, values: usize, count: i32, amounts: v128): void {
    const direction = this.direction;
    if (direction.count > this.mergeAt) this.end();
    direction.expect(count);
    const handles = table.handles.data;
    let offset = direction.offsets.at(direction.count);
    let delta = direction.deltas.at(4 * direction.count);
    for (const end = rows + Row.bytes(count); rows < end; rows += 4, values += 4) {
      let slot = load<i32>(handles + Row.bytes(load<i32>(rows)));
      if (slot == 0) {
        if (table.isFixed) continue;
        slot = table.reserve(load<i32>(rows), 0);
      }
      store<i32>(offset, slot << 2);
      v128.store(delta, f32x4.mul(amounts, v128.load32_splat(values)));
      offset += 4;
      delta += 16;
    }
    direction.count = <i32>((offset - direction.offsets.data) >> 2);
  }

  /** Merges the quads that are listed more than once. */
  end(): void {
    const direction = this.direction;
    const displaced = this.displaced;
    for (let first = 0, multiplier: u32 = 0x9e3779b1; first < direction.count; multiplier *= 0x2c9277b5) {
      first = this.mergeIntoOwners(first, multiplier);
      for (let i = 0; i < displaced.count; i++) {
        direction.offsets[first + i] = displaced.offsets[i];
        v128.store(direction.deltas.at(4 * (first + i)), displaced.delta(i));
      }
      direction.count = first + displaced.count;
    }
    this.mergeAt = max(FIRST_MERGE, 4 * direction.count);
  }

  /**
   * From `first` on, adds each quad to its last repeat, or moves it to `displaced` if another quad has its bucket.
   * Returns the end of those that remain.
   */
  private mergeIntoOwners(first: i32, multiplier: u32): i32 {
    const displaced = this.displaced;
    const offsets = this.direction.offsets.data;
    const deltas = this.direction.deltas.data;
    const end = Row.bytes(this.direction.count);
    const size = this.direction.count - first;
    const bits = (size < 1 << 12 ? 37 : 34) - clz(size);
    const shift = 32 - bits;
    const owners = this.owners.resize(1 << bits);
    for (let at = Row.bytes(first); at < end; at += 4)
      store<usize>(owners + Row.bytes((load<u32>(offsets + at) * multiplier) >> shift), at);
    let kept = Row.bytes(first);
    displaced.count = 0;
    displaced.expect(size);
    for (let at = kept; at < end; at += 4) {
      const offset = load<u32>(offsets + at);
      const delta = v128.load(deltas + 4 * at);
      const owner = load<usize>(owners + Row.bytes((offset * multiplier) >> shift));
      if (owner == at) {
        store<u32>(offsets + kept, offset);
        v128.store(deltas + 4 * kept, delta);
        kept += 4;
      } else if (load<u32>(offsets + owner) == offset) {
        v128.store(deltas + 4 * owner, f32x4.add(v128.load(deltas + 4 * owner), delta));
      } else {
        displaced.offsets[displaced.count] = offset;
        v128.store(displaced.deltas.at(4 * displaced.count++), delta);
      }
    }
    return <i32>(kept >> 2);
  }

  static inLane(amount: f32, slot: i32): v128 {
    return v128.and(f32x4.splat(amount), i32x4.eq(i32x4(0, 1, 2, 3), i32x4.splat(slot & 3)));
  }
}
