import { Store } from '../../features/store/store';
import { List } from '../../features/weights/table';
import { Quad, Row } from '../../numeric/simd';
import { Floats } from '../../numeric/vector';

/**
 * Adds F·Δz, for a dense vector Δz over an example's parts, straight to the rows of a vector over the slots. Each row
 * takes it times its rate. `rates` has those by table, or is empty if all are 1.
 */
export class RowAdder {
  /** Σ rate·x²·‖Δz‖² over the sites and their attributes, which is the curvature if no two sites share one. */
  static separateNorm(store: Store, rates: Floats[], example: i32, change: usize): f64 {
    let sum: f64 = 0;
    for (let site = store.firstSite(example); site < store.firstSite(example + 1); site++) {
      const width = store.open(site).width;
      const amounts = change + Row.bytes(store.site(site).offset);
      const own = RowAdder.ratesAt(store, rates, site);
      let squares: f32 = 0;
      for (let at: usize = 0, rows = store.rows, values = store.values; at < Row.bytes(store.count); at += 4)
        squares += RowAdder.rate(own, load<i32>(rows + at)) * load<f32>(values + at) * load<f32>(values + at);
      let norm = f32x4.splat(0);
      for (let at = amounts; at < amounts + Row.bytes(width); at += 16)
        norm = Quad.addProduct(norm, v128.load(at), v128.load(at));
      sum += squares * Quad.sum(norm);
    }
    return sum;
  }

  /** vector += t·F·Δz, an attribute at a time. Returns the sum of each term of F·Δz times its row just before it was added. */
  static add(store: Store, rates: Floats[], example: i32, change: usize, t: f32, vector: usize): f64 {
    let sum: f64 = 0;
    for (let site = store.firstSite(example); site < store.firstSite(example + 1); site++) {
      const table = store.open(site);
      const amounts = change + Row.bytes(store.site(site).offset);
      const handles = table.handles.data;
      const own = RowAdder.ratesAt(store, rates, site);
      const end = Row.bytes(table.width);
      for (let at: usize = 0; at < end; ) {
        const quads = <i32>min<usize>(6, (end - at) >> 4);
        if (quads == 6) sum += RowAdder.block(6, store, handles, own, amounts + at, t, vector + at);
        else if (quads >= 3) sum += RowAdder.block(3, store, handles, own, amounts + at, t, vector + at);
        else sum += RowAdder.block(1, store, handles, own, amounts + at, t, vector + at);
        at += quads == 6 ? 96 : quads >= 3 ? 48 : 16;
      }
      const states = table.weights.states;
      for (let i = 0; table.hasLists && i < store.count; i++) {
        const handle = table.handles[store.row(i)];
        if (handle >= 0) continue;
        const first = List.slot(handle);
        for (let slot = first; slot < first + List.capacity(handle) && states[slot] >= 0; slot++) {
          const term = store.value(i) * Row.get(amounts, states[slot]);
          sum += term * Row.get(vector, slot);
          Row.bump(vector, slot, t * RowAdder.rate(own, store.row(i)) * term);
        }
      }
    }
    return sum;
  }

  private static ratesAt(store: Store, rates: Floats[], site: i32): usize {
    return rates.length == 0 ? 0 : rates[store.site(site).table].data;
  }

  private static rate(rates: usize, row: i32): f32 {
    return rates == 0 ? 1 : Row.get(rates, row);
  }

  /** The same for `quads` quads of the open site's dense rows; `quads` is a constant, so its tests compile away. */
  @inline
  private static block(
    quads: i32,
    store: Store,
    handles: usize,
    rates: usize,
    amounts: usize,
    t: f32,
    vector: usize,
  ): f32 {
    const rows = store.rows;
    const values = store.values;
    let sum = f32x4.splat(0);
    for (let at: usize = 0, end = Row.bytes(store.count); at < end; at += 4) {
      const handle = load<i32>(handles + Row.bytes(load<i32>(rows + at)));
      if (handle <= 0) continue;
      const row = vector + Row.bytes(handle);
      const value = v128.load32_splat(values + at);
      const step = f32x4.mul(value, f32x4.splat(t * RowAdder.rate(rates, load<i32>(rows + at))));
      let products = RowAdder.quad(row, amounts, step);
      if (quads > 1) products = f32x4.add(products, RowAdder.quad(row + 16, amounts + 16, step));
      if (quads > 2) products = f32x4.add(products, RowAdder.quad(row + 32, amounts + 32, step));
      if (quads > 3) products = f32x4.add(products, RowAdder.quad(row + 48, amounts + 48, step));
      if (quads > 4) products = f32x4.add(products, RowAdder.quad(row + 64, amounts + 64, step));
      if (quads > 5) products = f32x4.add(products, RowAdder.quad(row + 80, amounts + 80, step));
      sum = Quad.addProduct(sum, value, products);
    }
    return Quad.sum(sum);
  }

  @inline
  private static quad(at: usize, amounts: usize, step: v128): v128 {
    const before = v128.load(at);
    const amount = v128.load(amounts);
    v128.store(at, Quad.addProduct(before, step, amount));
    return f32x4.mul(before, amount);
  }
}
