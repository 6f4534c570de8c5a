import { floatCount } from '../numeric/memory';
import { Quad, Row } from '../numeric/simd';
import { Floats, Ints } from '../numeric/vector';
import { Trellis } from './trellis';

/**
 * The best path through a trellis. The forward pass keeps maxima only, and the way back finds each
 * predecessor again. Every row has its maximum taken off, so that f32 holds at any length.
 */
export class Viterbi {
  readonly path: Ints = new Ints();
  /** Per position and label, the best score of a path that ends there, less the row's maximum. */
  readonly best: Floats = new Floats();

  /** Fills `path` and returns its score, which is not finite if there is no path or the scores overflow. */
  run(trellis: Trellis): f64 {
    const length = trellis.length;
    const labels = trellis.labels;
    const stride = trellis.stride;
    const rowBytes = Row.bytes(stride);
    const padding = Quad.paddingMask(labels);
    let row = this.best.resize(floatCount(<i64>length * stride));
    this.path.zeros(length);
    let score: f64 = 0;
    for (let position = 0; position < length; position++, row += rowBytes) {
      if (position == 0) Row.fill(row, 0, stride);
      else Viterbi.relax(row - rowBytes, trellis.into(position), labels, row);
      Row.addScaled(row, trellis.node(position), 1, stride);
      v128.store(row + rowBytes - 16, f32x4.add(v128.load(row + rowBytes - 16), padding));
      const top = Row.max(row, stride);
      if (!isFinite(top)) return top;
      for (let at = row; at < row + rowBytes; at += 16)
        v128.store(at, f32x4.sub(v128.load(at), f32x4.splat(top)));
      score += top;
    }
    if (length > 0) this.traceBack(trellis);
    return score;
  }

  /** next[j] = max over i of previous[i] + table[i][j] */
  static relax(previous: usize, table: usize, labels: i32, next: usize): void {
    const rowBytes = Row.bytes(Quad.pad(labels));
    for (let at: usize = 0; at < rowBytes; ) {
      const left = rowBytes - at;
      if (left == 112) at += Viterbi.block(7, previous, table + at, labels, rowBytes, next + at);
      else if (left >= 96) at += Viterbi.block(6, previous, table + at, labels, rowBytes, next + at);
      else if (left >= 64) at += Viterbi.block(4, previous, table + at, labels, rowBytes, next + at);
      else if (left >= 32) at += Viterbi.block(2, previous, table + at, labels, rowBytes, next + at);
      else at += Viterbi.block(1, previous, table + at, labels, rowBytes, next + at);
    }
  }

  /** `relax` for `quads` quads, in registers; `quads` is a constant, so its tests compile away. */
  @inline
  private static block(
    quads: i32,
    previous: usize,
    table: usize,
    labels: i32,
    rowBytes: usize,
    next: usize,
  ): usize {
    let m0 = f32x4.splat(-Infinity);
    let m1 = m0;
    let m2 = m0;
    let m3 = m0;
    let m4 = m0;
    let m5 = m0;
    let m6 = m0;
    for (let at = previous, row = table; at < previous + Row.bytes(labels); at += 4, row += rowBytes) {
      const from = v128.load32_splat(at);
      m0 = f32x4.pmax(m0, f32x4.add(from, v128.load(row)));
      if (quads > 1) m1 = f32x4.pmax(m1, f32x4.add(from, v128.load(row, 16)));
      if (quads > 2) m2 = f32x4.pmax(m2, f32x4.add(from, v128.load(row, 32)));
      if (quads > 3) m3 = f32x4.pmax(m3, f32x4.add(from, v128.load(row, 48)));
      if (quads > 4) m4 = f32x4.pmax(m4, f32x4.add(from, v128.load(row, 64)));
      if (quads > 5) m5 = f32x4.pmax(m5, f32x4.add(from, v128.load(row, 80)));
      if (quads > 6) m6 = f32x4.pmax(m6, f32x4.add(from, v128.load(row, 96)));
    }
    v128.store(next, m0);
    if (quads > 1) v128.store(next, m1, 16);
    if (quads > 2) v128.store(next, m2, 32);
    if (quads > 3) v128.store(next, m3, 48);
    if (quads > 4) v128.store(next, m4, 64);
    if (quads > 5) v128.store(next, m5, 80);
    if (quads > 6) v128.store(next, m6, 96);
    return 16 * quads;
  }

  private traceBack(trellis: Trellis): void {
    const labels = trellis.labels;
    const stride = trellis.stride;
    const rowBytes = Row.bytes(stride);
    let row = this.best.at((trellis.length - 1) * stride);
    let label = 0;
    while (Row.get(row, label) != 0) label++;
    for (let position = trellis.length - 1; position > 0; position--) {
      this.path[position] = label;
      row -= rowBytes;
      let cell = trellis.into(position) + Row.bytes(label);
      let top: f32 = -Infinity;
      for (let previous = 0; previous < labels; previous++, cell += rowBytes) {
        const score = Row.get(row, previous) + load<f32>(cell);
        if (score > top) {
          top = score;
          label = previous;
        }
      }
    }
    this.path[0] = label;
  }
}
