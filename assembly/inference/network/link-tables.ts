import { Exp } from '../../numeric/exp';
import { Log } from '../../numeric/log';
import { floatCount } from '../../numeric/memory';
import { Row } from '../../numeric/simd';
import { Floats } from '../../numeric/vector';
import { Network } from './network';

/** Treats the edges of a link, of either kind and direction, as one table with a row for each label of an arc's node. */
export class LinkTables {
  /** What `sumOut` leaves: for each label of the far end, Σ exp over its column of `terms`. */
  private readonly sums: Floats = new Floats();
  /** What `sumOut` leaves: exp(row + table), each column scaled so that its largest entry is 1. */
  private readonly terms: Floats = new Floats();
  private readonly joined: Floats = new Floats();
  private network: Network = new Network();
  private repeats: usize = 0;
  /** The one table that `joined` was made from, if so, for many edges may share it. */
  private joinedFrom: usize = 0;

  /** Call it whenever the scores have changed. `repeats` is as in `Links`. */
  open(network: Network, repeats: usize): void {
    this.network = network;
    this.repeats = repeats;
    this.joinedFrom = 0;
    this.joined.resize(floatCount(<i64>network.labels * network.stride));
    this.terms.resize(this.joined.length);
    this.sums.resize(network.stride);
  }

  /** The link's scores, which last until the next call. */
  table(arc: i32): usize {
    const network = this.network;
    const own = network.table(arc >> 1);
    const isSingle = this.next(arc >> 1) < 0;
    if (isSingle && (arc & 1) == 0 && !network.isAssociative) return own;
    if (isSingle && own == this.joinedFrom) return this.joined.data;
    this.joinedFrom = isSingle ? own : 0;
    const joined = this.joined.data;
    Row.fill(joined, 0, this.joined.length);
    for (let edge = arc >> 1; edge >= 0; edge = this.next(edge)) {
      const table = network.table(edge);
      if (network.isAssociative) addStrided(joined, network.stride + 1, table, 1, network.labels);
      else this.addTable(joined, table, network.first(edge) != network.end(arc));
    }
    return joined;
  }

  /** Adds the link's marginals, with zeros as padding, to the table that `targets` names for each of its edges. */
  spread(arc: i32, marginals: usize, targets: usize): void {
    const network = this.network;
    for (let edge = arc >> 1; edge >= 0; edge = this.next(edge)) {
      const target = load<usize>(targets + Row.bytes(edge));
      if (network.isAssociative) addStrided(target, 1, marginals, network.stride + 1, network.labels);
      else this.addTable(target, marginals, network.first(edge) != network.end(arc));
    }
  }

  /** message[j] = log Σ_i exp(row[i] + table[i][j]). Its padding holds anything. */
  sumOut(arc: i32, row: usize, message: usize): void {
    const table = this.table(arc);
    const rowBytes = Row.bytes(this.network.stride);
    const end = row + Row.bytes(this.network.labels);
    const terms = this.terms.data;
    for (let column: usize = 0; column < rowBytes; column += 16) {
      let top = f32x4.splat(-Infinity);
      for (let item = row, at = column; item < end; item += 4, at += rowBytes)
        top = f32x4.pmax(top, f32x4.add(v128.load32_splat(item), v128.load(table + at)));
      let sum = f32x4.splat(0);
      for (let item = row, at = column; item < end; item += 4, at += rowBytes) {
        const term = Exp.quad(f32x4.sub(f32x4.add(v128.load32_splat(item), v128.load(table + at)), top));
        v128.store(terms + at, term);
        sum = f32x4.add(sum, term);
      }
      // Only a forbidden column sums to less than 1.
      sum = f32x4.pmax(sum, f32x4.splat(1));
      v128.store(this.sums.data + column, sum);
      v128.store(message + column, f32x4.add(top, Log.quad(sum)));
    }
  }

  /**
   * After `sumOut`, turns `terms` into the link's marginals, given those of the far end, which have zeros as padding.
   * Writes those of the near end, without padding, to `near`.
   */
  condition(far: usize, near: usize): usize {
    const stride = this.network.stride;
    const scales = this.sums.data;
    for (let at: usize = 0; at < Row.bytes(stride); at += 16)
      v128.store(scales + at, f32x4.div(v128.load(far + at), v128.load(scales + at)));
    for (let label = 0; label < this.network.labels; label++)
      Row.set(near, label, Row.multiply(this.terms.at(label * stride), scales, stride));
    return this.terms.data;
  }

  private next(edge: i32): i32 {
    return load<i32>(this.repeats + Row.bytes(edge));
  }

  private addTable(target: usize, source: usize, isTransposed: bool): void {
    const labels = this.network.labels;
    const stride = this.network.stride;
    if (!isTransposed) Row.addScaled(target, source, 1, labels * stride);
    for (let label = 0; isTransposed && label < labels; label++)
      addStrided(target + Row.bytes(label * stride), 1, source + Row.bytes(label), stride, labels);
  }
}

function addStrided(target: usize, targetStep: i32, source: usize, sourceStep: i32, count: i32): void {
  for (let i = 0; i < count; i++) Row.bump(target, i * targetStep, Row.get(source, i * sourceStep));
}
