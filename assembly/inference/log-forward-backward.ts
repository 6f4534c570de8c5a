import { Exp } from '../numeric/exp';
import { Matrix } from '../numeric/matrix';
import { floatCount } from '../numeric/memory';
import { Quad, Row } from '../numeric/simd';
import { Floats } from '../numeric/vector';
import { Trellis } from './trellis';

/**
 * Forward-backward in log space, with an exponential for every transition of every step. The way back
 * multiplies P(previous | next) into the next position's marginals, so transitions always add up to nodes.
 */
export class LogForwardBackward {
  /** Per position: log α less its maximum. */
  private readonly logAlphas: Floats = new Floats();
  /** For one step, exp(log α[i] + table[i][j] − tops[j]) and its sums over i. */
  private readonly terms: Floats = new Floats();
  private readonly tops: Floats = new Floats();
  private readonly sums: Floats = new Floats();

  /** As `ForwardBackward.run`. */
  run(trellis: Trellis, nodes: usize, total: usize, steps: usize): f64 {
    const logZ = this.forward(trellis);
    if (!isFinite(logZ)) return logZ;
    const labels = trellis.labels;
    const stride = trellis.stride;
    const size = labels * stride;
    const last = trellis.length - 1;
    const end = nodes + Row.bytes(last * stride);
    for (let j = 0; j < stride; j += 4)
      v128.store(end + Row.bytes(j), Exp.quad(v128.load(this.logAlphas.at(last * stride + j))));
    const lastSum = Row.sum(end, stride);
    Row.scale(end, end, 1 / lastSum, stride);
    if (total != 0 && last > 0) Row.fill(total, 0, size);
    for (let position = last; position > 0; position--) {
      const next = nodes + Row.bytes(position * stride);
      const previous = next - Row.bytes(stride);
      this.spread(trellis, position);
      for (let j = 0; j < stride; j++) this.sums[j] = this.sums[j] > 0 ? Row.get(next, j) / this.sums[j] : 0;
      Row.fill(previous, 0, stride);
      for (let i = 0; i < labels; i++)
        Row.set(previous, i, Row.multiply(this.terms.at(i * stride), this.sums.data, stride));
      Row.scale(previous, previous, 1 / Row.sum(previous, stride), stride);
      if (total != 0) Row.addScaled(total, this.terms.data, 1, size);
      if (steps != 0) Row.scale(steps + Row.bytes((position - 1) * size), this.terms.data, 1, size);
    }
    return logZ + Math.log(lastSum);
  }

  /** Returns the sum of the maxima that were taken off. */
  private forward(trellis: Trellis): f64 {
    const stride = trellis.stride;
    let row = this.logAlphas.resize(floatCount(<i64>trellis.length * stride));
    let offset: f64 = 0;
    for (let position = 0; position < trellis.length; position++, row += Row.bytes(stride)) {
      Row.scale(row, trellis.node(position), 1, stride);
      if (position > 0) {
        this.spread(trellis, position);
        for (let j = 0; j < trellis.labels; j++) Row.bump(row, j, this.tops[j] + Mathf.log(this.sums[j]));
      }
      const top = Row.subtractMax(row, trellis.labels);
      if (!isFinite(top)) return top;
      offset += top;
    }
    return offset;
  }

  private spread(trellis: Trellis, position: i32): void {
    const labels = trellis.labels;
    const stride = Quad.pad(labels);
    const rowBytes = Row.bytes(stride);
    const logAlpha = this.logAlphas.at((position - 1) * stride);
    const table = trellis.into(position);
    const terms = this.terms.resize(labels * stride);
    const tops = this.tops.resize(stride);
    const sums = this.sums.resize(stride);
    Matrix.maxPlus(logAlpha, table, labels, rowBytes, tops);
    Row.fill(sums, 0, stride);
    for (let i = 0, row: usize = 0; i < labels; i++, row += rowBytes) {
      const from = v128.load32_splat(logAlpha + Row.bytes(i));
      for (let at: usize = 0; at < rowBytes; at += 16) {
        const term = Exp.quad(f32x4.sub(f32x4.add(from, v128.load(table + row + at)), v128.load(tops + at)));
        v128.store(terms + row + at, term);
        v128.store(sums + at, f32x4.add(v128.load(sums + at), term));
      }
    }
  }
}
