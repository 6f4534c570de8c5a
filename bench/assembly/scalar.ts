// The core's kernels as one would write them without SIMD, over the same padded rows.

// The quicker of the standard library's two forms; `Mathf` takes the smaller one in this build.
import { expf_lut as exp, logf_lut as log } from 'util/math';
import { Trellis } from '../../assembly/inference/chain/trellis';
import { Row } from '../../assembly/numeric/simd';
import { Floats, Ints } from '../../assembly/numeric/vector';

const scores = new Floats();
const pointers = new Ints();
const factors = new Floats();
const emissions = new Floats();
const normalisers = new Floats();
const beta = new Floats();
const weighted = new Floats();

export class Scalar {
  @inline
  static addScaled(target: usize, source: usize, scale: f32, count: i32): void {
    for (let i = 0; i < count; i++) Row.bump(target, i, scale * Row.get(source, i));
  }

  static dot(a: usize, b: usize, count: i32): f64 {
    let sum: f64 = 0;
    for (let i = 0; i < count; i++) sum += <f64>Row.get(a, i) * Row.get(b, i);
    return sum;
  }

  static exps(source: usize, count: i32, result: usize): void {
    for (let i = 0; i < count; i++) Row.set(result, i, exp(Row.get(source, i)));
  }

  static logs(source: usize, count: i32, result: usize): void {
    for (let i = 0; i < count; i++) Row.set(result, i, log(Row.get(source, i)));
  }

  static sumProduct(vector: usize, rows: usize, count: i32, width: i32, result: usize): void {
    memory.fill(result, 0, Row.bytes(width));
    for (let i = 0; i < count; i++)
      Scalar.addScaled(result, rows + Row.bytes(i * width), Row.get(vector, i), width);
  }

  static sumOnes(handles: Ints, weights: usize, width: i32, rows: usize, count: i32, result: usize): void {
    memory.fill(result, 0, Row.bytes(width));
    for (let i = 0; i < count; i++) {
      const row = weights + Row.bytes(handles[load<i32>(rows + Row.bytes(i))]);
      for (let j = 0; j < width; j++) Row.bump(result, j, Row.get(row, j));
    }
  }

  static accumulate(
    handles: Ints,
    weights: usize,
    width: i32,
    rows: usize,
    values: usize,
    count: i32,
    result: usize,
  ): void {
    memory.fill(result, 0, Row.bytes(width));
    for (let i = 0; i < count; i++) {
      const row = weights + Row.bytes(handles[load<i32>(rows + Row.bytes(i))]);
      Scalar.addScaled(result, row, Row.get(values, i), width);
    }
  }

  static viterbi(trellis: Trellis, path: Ints): f64 {
    const length = trellis.length;
    const labels = trellis.labels;
    const stride = trellis.stride;
    const transitions = trellis.transitions;
    scores.resize(length * stride);
    pointers.resize(length * stride);
    memory.copy(scores.data, trellis.nodes, Row.bytes(labels));
    for (let position = 1; position < length; position++) {
      const before = scores.at((position - 1) * stride);
      for (let label = 0; label < labels; label++) {
        let top: f32 = -Infinity;
        let from = 0;
        for (let previous = 0; previous < labels; previous++) {
          const score = Row.get(before, previous) + Row.get(transitions, previous * stride + label);
          if (score > top) {
            top = score;
            from = previous;
          }
        }
        scores[position * stride + label] = top + Row.get(trellis.node(position), label);
        pointers[position * stride + label] = from;
      }
    }
    const last = scores.at((length - 1) * stride);
    let best = 0;
    for (let label = 1; label < labels; label++) if (Row.get(last, label) > Row.get(last, best)) best = label;
    path.resize(length);
    path[length - 1] = best;
    for (let position = length - 1; position > 0; position--)
      path[position - 1] = pointers[position * stride + path[position]];
    return Row.get(last, best);
  }

  /** Rescales at each position, as CRFsuite does, and takes no care over scores that would overflow. */
  static forwardBackward(trellis: Trellis, nodes: usize, total: usize): f64 {
    const length = trellis.length;
    const labels = trellis.labels;
    const stride = trellis.stride;
    factors.zeros(labels * stride);
    emissions.zeros(length * stride);
    normalisers.resize(length);
    for (let i = 0; i < labels; i++)
      Scalar.exps(trellis.transitions + Row.bytes(i * stride), labels, factors.at(i * stride));
    let logZ: f64 = 0;
    for (let position = 0; position < length; position++) {
      const alpha = nodes + Row.bytes(position * stride);
      const emission = emissions.at(position * stride);
      Scalar.exps(trellis.node(position), labels, emission);
      if (position > 0) Scalar.sumProduct(alpha - Row.bytes(stride), factors.data, labels, stride, alpha);
      let sum: f32 = 0;
      for (let j = 0; j < stride; j++) {
        Row.set(alpha, j, Row.get(emission, j) * (position > 0 ? Row.get(alpha, j) : 1));
        sum += Row.get(alpha, j);
      }
      for (let j = 0, inverse: f32 = 1 / sum; j < labels; j++) Row.set(alpha, j, Row.get(alpha, j) * inverse);
      normalisers[position] = sum;
      logZ += log(sum);
    }
    Scalar.backward(trellis, nodes, total);
    return logZ;
  }

  private static backward(trellis: Trellis, nodes: usize, total: usize): void {
    const labels = trellis.labels;
    const stride = trellis.stride;
    const ahead = weighted.resize(labels);
    beta.resize(labels);
    for (let j = 0; j < labels; j++) beta[j] = 1;
    memory.fill(total, 0, Row.bytes(labels * stride));
    for (let position = trellis.length - 1; position > 0; position--) {
      const alpha = nodes + Row.bytes((position - 1) * stride);
      const inverse: f32 = 1 / normalisers[position];
      for (let j = 0; j < labels; j++) weighted[j] = emissions[position * stride + j] * beta[j] * inverse;
      for (let i = 0; i < labels; i++) {
        const steps = factors.at(i * stride);
        const totals = total + Row.bytes(i * stride);
        const before = Row.get(alpha, i);
        let sum: f32 = 0;
        for (let j = 0; j < labels; j++) {
          const term = Row.get(steps, j) * Row.get(ahead, j);
          Row.bump(totals, j, before * term);
          sum += term;
        }
        beta[i] = sum;
        Row.set(alpha, i, before * sum);
      }
    }
  }

  // In these three, `points` has a row for each of `size` components and a column for each of `count` points.

  static cubicRow(point: usize, points: usize, size: i32, count: i32, gamma: f32, row: usize): void {
    Scalar.sumProduct(point, points, size, count, row);
    for (let i = 0; i < count; i++) {
      const base: f32 = gamma * Row.get(row, i) + 1;
      Row.set(row, i, base * base * base);
    }
  }

  static rbfRow(point: usize, points: usize, size: i32, count: i32, gamma: f32, row: usize): void {
    memory.fill(row, 0, Row.bytes(count));
    for (let k = 0; k < size; k++, points += Row.bytes(count)) {
      const value = Row.get(point, k);
      for (let i = 0; i < count; i++) {
        const difference = value - Row.get(points, i);
        Row.bump(row, i, difference * difference);
      }
    }
    for (let i = 0; i < count; i++) Row.set(row, i, exp(-gamma * Row.get(row, i)));
  }

  /** `entropies` holds `entropy` of each item of `points`. */
  static jensenTsallisRow(
    point: usize,
    points: usize,
    entropies: usize,
    size: i32,
    count: i32,
    q: f32,
    row: usize,
  ): void {
    memory.fill(row, 0, Row.bytes(count));
    const scale = exp(-q * Mathf.LN2);
    for (let k = 0, at = 0; k < size; k++) {
      const p = Row.get(point, k);
      const own = Scalar.entropy(p, q);
      for (let i = 0; i < count; i++, at++)
        Row.bump(row, i, scale * (Scalar.entropy(p + Row.get(points, at), q) - own - Row.get(entropies, at)));
    }
  }

  @inline
  static entropy(x: f32, q: f32): f32 {
    return (exp(q * log(x)) - x) / (q - 1);
  }
}
