import { Store } from '../../features/store/store';
import { floatCount } from '../../numeric/memory';
import { Quad, Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';

/** A node's attributes are folded, with random signs, into so many dimensions. Fewer than that stay as they are. */
const DIMENSIONS = 256;

/**
 * Online k-means over the nodes of each label, with a centre for each of its sub-states. Sub-states that start from a
 * random split stay alike, for the loss charges for any difference between them that the split does not show.
 */
export class SubStates {
  private readonly centres: Floats = new Floats();
  private readonly sizes: Ints = new Ints();
  private readonly point: Floats = new Floats();

  constructor(
    private readonly store: Store,
    readonly perLabel: i32,
  ) {
    this.centres.zeros(floatCount(<i64>store.tables[0].columns * DIMENSIONS));
    this.sizes.zeros(store.tables[0].columns);
  }

  /** Moves the nearest centre of the node's label towards it, and returns that sub-state. `state` is any of them. */
  assign(site: i32, state: i32): i32 {
    const point = this.fold(site);
    const first = state - (state % this.perLabel);
    let nearest = first;
    let least: f32 = Infinity;
    for (let other = first; other < first + this.perLabel && least > 0; other++) {
      // An empty centre takes the first node that no other centre sits on.
      const distance: f32 = this.sizes[other] == 0 ? 0 : SubStates.distance(point, this.centreOf(other));
      if (!(distance < least)) continue;
      least = distance;
      nearest = other;
    }
    this.sizes[nearest] += 1;
    const share = <f32>1 / <f32>this.sizes[nearest];
    Row.scale(this.centreOf(nearest), this.centreOf(nearest), 1 - share, DIMENSIONS);
    Row.addScaled(this.centreOf(nearest), point, share, DIMENSIONS);
    return nearest;
  }

  /** Lets the next sweep outweigh the ones before. */
  age(): void {
    for (let state = 0; state < this.sizes.length; state++) this.sizes[state] = (this.sizes[state] + 3) >> 2;
  }

  private centreOf(state: i32): usize {
    return this.centres.at(state * DIMENSIONS);
  }

  private fold(site: i32): usize {
    const store = this.store;
    const point = this.point.zeros(DIMENSIONS);
    store.open(site);
    for (let i = 0; i < store.count; i++) {
      const hash = <u32>(store.row(i) / DIMENSIONS) * 0x9e3779b1;
      const dimension = (store.row(i) + (hash >> 16)) & (DIMENSIONS - 1);
      Row.bump(point, dimension, hash >> 31 ? -store.value(i) : store.value(i));
    }
    return point;
  }

  private static distance(a: usize, b: usize): f32 {
    let sum = f32x4.splat(0);
    for (let at: usize = 0; at < Row.bytes(DIMENSIONS); at += 16) {
      const step = f32x4.sub(v128.load(a + at), v128.load(b + at));
      sum = Quad.addProduct(sum, step, step);
    }
    return Quad.sum(sum);
  }
}
