import { Exp } from '../../numeric/exp';
import { Matrix } from '../../numeric/matrix';
import { floatCount } from '../../numeric/memory';
import { Quad, Row } from '../../numeric/simd';
import { Doubles, Floats } from '../../numeric/vector';
import { Trellis } from './trellis';

/** Steps whose transition marginals are summed in one go, which bounds the f32 error of long sequences. */
export const STEPS_PER_SUM = 256;

/**
 * Forward-backward in log space, with an exponential for every transition of every step. Logs are f64, so a
 * path that falls far behind and catches up keeps its digits. The way back multiplies P(previous | next) into
 * the next position's marginals, so transitions always add up to nodes.
 */
export class LogForwardBackward {
  /** Per position: log α less its maximum. */
  private readonly logAlphas: Doubles = new Doubles();
  /** For one step, exp(log α[i] + table[i][j] − tops[j]) and its sums over i. */
  private readonly terms: Floats = new Floats();
  private readonly tops: Doubles = new Doubles();
  private readonly sums: Floats = new Floats();
  private readonly subtotal: Floats = new Floats();

  /** As `ForwardBackward.run`. */
  run(trellis: Trellis, nodes: usize, total: usize, steps: usize): f64 {
    const logZ = this.forward(trellis);
    if (!isFinite(logZ)) return logZ;
    const stride = trellis.stride;
    const last = (trellis.length - 1) * stride;
    const end = nodes + Row.bytes(last);
    Row.fill(end, 0, stride);
    for (let j = 0; j < trellis.labels; j++) Row.set(end, j, Mathf.exp(<f32>this.logAlphas[last + j]));
    const lastSum = Row.sum(end, stride);
    Row.scale(end, end, 1 / lastSum, stride);
    if (trellis.length > 1) this.backward(trellis, nodes, total, steps);
    return logZ + Math.log(lastSum);
  }

  /**
   * After `run`: the probability that each position from `start` up to `end` has a label that its row of `masks` has 1
   * for. Each row becomes P(the masks hold so far | the label there), through P(previous | next).
   */
  probability(trellis: Trellis, nodes: usize, start: i32, end: i32, masks: usize): f64 {
    const stride = trellis.stride;
    const rowBytes = Row.bytes(stride);
    const held = this.subtotal.resize(stride);
    let row = masks;
    for (let position = start + 1; position < end; position++, row += rowBytes) {
      this.spread(trellis, position);
      Matrix.sumProduct(row, 4, this.terms.data, trellis.labels, rowBytes, held);
      for (let j = 0; j < stride; j++)
        Row.set(held, j, this.sums[j] > 0 ? Row.get(held, j) / this.sums[j] : 0);
      Row.multiply(row + rowBytes, held, stride);
    }
    return Row.multiply(row, nodes + Row.bytes((end - 1) * stride), stride);
  }

  /** Returns the sum of the maxima that were taken off. */
  private forward(trellis: Trellis): f64 {
    const stride = trellis.stride;
    const logAlphas = this.logAlphas;
    logAlphas.resize(floatCount(2 * <i64>trellis.length * stride) >> 1);
    let offset: f64 = 0;
    for (let position = 0, row = 0; position < trellis.length; position++, row += stride) {
      if (position > 0) this.spread(trellis, position);
      let top: f64 = -Infinity;
      for (let j = 0; j < trellis.labels; j++) {
        const before: f64 = position > 0 ? this.tops[j] + Math.log(this.sums[j]) : 0;
        logAlphas[row + j] = before + Row.get(trellis.node(position), j);
        top = max(top, logAlphas[row + j]);
      }
      if (!isFinite(top)) return top;
      for (let j = 0; j < trellis.labels; j++) logAlphas[row + j] = logAlphas[row + j] - top;
      offset += top;
    }
    return offset;
  }

  /** Goes back from the marginals of the last position. */
  private backward(trellis: Trellis, nodes: usize, total: usize, steps: usize): void {
    const stride = trellis.stride;
    const size = trellis.labels * stride;
    const subtotal = this.subtotal.zeros(size);
    if (total != 0) Row.fill(total, 0, size);
    for (let position = trellis.length - 1; position > 0; position--) {
      const next = nodes + Row.bytes(position * stride);
      const previous = next - Row.bytes(stride);
      this.spread(trellis, position);
      for (let j = 0; j < stride; j++) this.sums[j] = this.sums[j] > 0 ? Row.get(next, j) / this.sums[j] : 0;
      Row.fill(previous, 0, stride);
      for (let i = 0; i < trellis.labels; i++)
        Row.set(previous, i, Row.multiply(this.terms.at(i * stride), this.sums.data, stride));
      Row.scale(previous, previous, 1 / Row.sum(previous, stride), stride);
      if (steps != 0) Row.scale(steps + Row.bytes((position - 1) * size), this.terms.data, 1, size);
      if (total == 0) continue;
      Row.addScaled(subtotal, this.terms.data, 1, size);
      if (position % STEPS_PER_SUM != 1) continue;
      Row.addScaled(total, subtotal, 1, size);
      Row.fill(subtotal, 0, size);
    }
  }

  /** Fills `tops`, `terms` and `sums` for the step into `position`. */
  private spread(trellis: Trellis, position: i32): void {
    const stride = trellis.stride;
    const rowBytes = Row.bytes(stride);
    const logAlpha = this.logAlphas.at((position - 1) * stride);
    const end = logAlpha + 2 * Row.bytes(trellis.labels);
    const table = trellis.into(position);
    const terms = this.terms.resize(trellis.labels * stride);
    const tops = this.tops.resize(stride);
    const sums = this.sums.resize(stride);
    for (let column: usize = 0; column < rowBytes; column += 16) {
      let lowTop = f64x2.splat(-Infinity);
      let highTop = lowTop;
      for (let from = logAlpha, cell = column; from < end; from += 8, cell += rowBytes) {
        const scores = v128.load(table + cell);
        lowTop = f64x2.pmax(lowTop, f64x2.add(v128.load64_splat(from), Quad.low(scores)));
        highTop = f64x2.pmax(highTop, f64x2.add(v128.load64_splat(from), Quad.high(scores)));
      }
      let sum = f32x4.splat(0);
      for (let from = logAlpha, cell = column; from < end; from += 8, cell += rowBytes) {
        const scores = v128.load(table + cell);
        const low = f64x2.sub(f64x2.add(v128.load64_splat(from), Quad.low(scores)), lowTop);
        const high = f64x2.sub(f64x2.add(v128.load64_splat(from), Quad.high(scores)), highTop);
        const term = Exp.quad(
          v128.shuffle<f32>(f32x4.demote_f64x2_zero(low), f32x4.demote_f64x2_zero(high), 0, 1, 4, 5),
        );
        v128.store(terms + cell, term);
        sum = f32x4.add(sum, term);
      }
      v128.store(tops + 2 * column, lowTop);
      v128.store(tops + 2 * column, highTop, 16);
      v128.store(sums + column, sum);
    }
  }
}
