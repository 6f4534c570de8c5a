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
  readonly best: Floats = new Floats();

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
    if (length > 0) this.traceBack(trellis);
    return score;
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
