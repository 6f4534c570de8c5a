import { Matrix } from '../numeric/matrix';
import { floatCount } from '../numeric/memory';
import { Row } from '../numeric/simd';
import { Floats, Ints } from '../numeric/vector';
import { Trellis } from './trellis';

/**
 * The best path through a trellis. The forward pass keeps maxima only, and the way back finds each
 * predecessor again. Every row has its maximum taken off, so that f32 holds at any length.
 */
export class Viterbi {
  readonly path: Ints = new Ints();
  /** Per position and label, the best score of a path that ends there, less the row's maximum. */
  private readonly best: Floats = new Floats();

  /** Fills `path` and returns its score, which is not finite if there is no path or the scores overflow. */
  run(trellis: Trellis): f64 {
    const length = trellis.length;
    const labels = trellis.labels;
    const stride = trellis.stride;
    const rowBytes = Row.bytes(stride);
    let row = this.best.resize(floatCount(<i64>length * stride));
    this.path.zeros(length);
    let score: f64 = 0;
    for (let position = 0; position < length; position++, row += rowBytes) {
      if (position == 0) Row.fill(row, 0, stride);
      else Matrix.maxPlus(row - rowBytes, trellis.into(position), labels, rowBytes, row);
      Row.addScaled(row, trellis.node(position), 1, stride);
      const top = Row.subtractMax(row, labels);
      if (!isFinite(top)) return top;
      score += top;
    }
    if (length == 0) return 0;
    let last = 0;
    while (Row.get(row - rowBytes, last) != 0) last++;
    this.traceBack(trellis, this.path.data, length - 1, last);
    return score;
  }

  /** What `traceBack` maximises: `best` plus the step to `next`, which is −1 at the end. */
  @inline
  through(trellis: Trellis, position: i32, label: i32, next: i32): f32 {
    const score = this.best[position * trellis.stride + label];
    return next < 0 ? score : score + Row.get(trellis.into(position + 1), label * trellis.stride + next);
  }

  /** Writes the best path that has `label` at `end`, up to there. */
  traceBack(trellis: Trellis, path: usize, end: i32, label: i32): void {
    const labels = trellis.labels;
    const stride = trellis.stride;
    const rowBytes = Row.bytes(stride);
    let row = this.best.at(end * stride);
    for (let position = end; position > 0; position--) {
      store<i32>(path + Row.bytes(position), label);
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
    store<i32>(path, label);
  }
}
