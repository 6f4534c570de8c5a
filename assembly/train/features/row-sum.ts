import { Store } from '../../features/store/store';
import { List } from '../../features/weights/table';
import { Row } from '../../numeric/simd';
import { Ints } from '../../numeric/vector';
import { Direction } from '../priors/direction';

/** Builds the direction of a dense vector over an example's parts, a whole row of weights at a time. */
export class RowSum {
  /** Open addressing, kept sparse so that probes rarely branch: 1 + the first quad of a row, or 0. */
  private readonly buckets: Ints = new Ints();
  private shift: i32 = 0;

  constructor(private readonly direction: Direction) {}

  /** Empties the direction, for at most `rows` distinct rows of `quads` quads in all. */
  begin(rows: i32, quads: i32): void {
    const bits = (rows < 1 << 16 ? 35 : 33) - clz(rows | 1);
    this.shift = 32 - bits;
    this.buckets.zeros(1 << bits);
    this.direction.count = 0;
    this.direction.expect(quads + 1);
  }

  /** Adds a row of amounts, one for each state, to the rows of a site's attributes. */
  add(store: Store, site: i32, amounts: usize): void {
    const table = store.open(site);
    const rows = store.rows;
    const values = store.values;
    const width = table.width;
    const states = table.weights.states;
    if (Row.largestSize(amounts, width) == 0) return;
    for (let i = 0, count = store.count; i < count; i++) {
      const handle = table.handles[load<i32>(rows + Row.bytes(i))];
      const value = Row.get(values, i);
      if (handle > 0) Row.addScaled(this.deltasOf(handle, width), amounts, value, width);
      if (handle >= 0) continue;
      const slot = List.slot(handle);
      const deltas = this.deltasOf(slot, List.capacity(handle));
      for (let k = 0; k < List.capacity(handle) && states[slot + k] >= 0; k++) {
        Row.bump(deltas, k, value * Row.get(amounts, states[slot + k]));
      }
    }
  }

  /** The deltas of the `width` slots from `slot` on: zeros, when first asked for. */
  @inline
  private deltasOf(slot: i32, width: i32): usize {
    const direction = this.direction;
    const offsets = direction.offsets.data;
    const bucket = RowSum.probe(this.buckets.data, this.shift, offsets, 4 * slot);
    if (load<i32>(bucket) != 0) return direction.deltas.at(4 * load<i32>(bucket) - 4);
    const first = direction.count;
    const deltas = direction.deltas.at(4 * first);
    store<i32>(bucket, first + 1);
    for (let i = 0; i < width; i += 4) {
      store<i32>(offsets + 4 * first + i, 4 * (slot + i));
      v128.store(deltas + 4 * i, f32x4.splat(0));
    }
    direction.count = first + (width >> 2);
    return deltas;
  }

  /** The address of the bucket that holds this offset, or of the free one where it belongs. */
  @inline
  private static probe(buckets: usize, shift: i32, offsets: usize, offset: i32): usize {
    let hash = <u32>(offset >> 4) * 0x9e3779b1;
    let bucket = buckets + Row.bytes(hash >> shift);
    let found = load<i32>(bucket);
    while (i32(found != 0) & i32(load<i32>(offsets + Row.bytes(found) - 4) != offset)) {
      hash += 1 << shift;
      bucket = buckets + Row.bytes(hash >> shift);
      found = load<i32>(bucket);
    }
    return bucket;
  }
}
