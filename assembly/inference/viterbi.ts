import { Matrix } from '../numeric/matrix';
import { floatCount } from '../numeric/memory';
import { Row } from '../numeric/simd';
import { Floats, Ints } from '../numeric/vector';
import { Trellis } from './trellis';

/** With more labels than this, it pays to skip those that cannot precede any label on a best path. */
const FEW_LABELS = 32;

/**
 * The best path through a trellis. The forward pass keeps maxima only, and the way back finds each
 * predecessor again. Every row has its maximum taken off, so that f32 holds at any length.
 */
export class Viterbi {
  readonly path: Ints = new Ints();
  /** Per position and label, the best score of a path that ends there, less the row's maximum. */
  private readonly best: Floats = new Floats();
  /** For each previous label, bounds on its row of the shared table. */
  private readonly highest: Floats = new Floats();
  private readonly lowest: Floats = new Floats();
  private readonly candidates: Ints = new Ints();

  /** Fills `path` and returns its score, which is not finite if there is no path or the scores overflow. */
  run(trellis: Trellis): f64 {
    const length = trellis.length;
    const labels = trellis.labels;
    const stride = trellis.stride;
    const rowBytes = Row.bytes(stride);
    let row = this.best.resize(floatCount(<i64>length * stride));
    this.path.zeros(length);
    const prunes = labels > FEW_LABELS && length > 2 && trellis.transitionStep == 0;
    if (prunes) this.findRanges(trellis);
    let score: f64 = 0;
    for (let position = 0; position < length; position++, row += rowBytes) {
      if (position == 0) Row.fill(row, 0, stride);
      else if (prunes) this.relaxPruned(trellis, row - rowBytes, row);
      else Matrix.maxPlus(row - rowBytes, trellis.into(position), labels, rowBytes, row);
      Row.addScaled(row, trellis.node(position), 1, stride);
      const top = Row.subtractMax(row, labels);
      if (!isFinite(top)) return top;
      score += top;
    }
    if (length == 0) return 0;
    this.traceBack(trellis, this.path.data, length - 1, Row.indexOf(row - rowBytes, 0));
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
      const column = trellis.into(position) + Row.bytes(label);
      // The leading label usually wins, so starting from it keeps the branch below predictable.
      label = Row.indexOf(row, 0);
      let top = load<f32>(column + rowBytes * <usize>label);
      for (let previous = 0, cell = column; previous < labels; previous++, cell += rowBytes) {
        const score = Row.get(row, previous) + load<f32>(cell);
        if (score > top) {
          top = score;
          label = previous;
        }
      }
    }
    store<i32>(path, label);
  }

  private findRanges(trellis: Trellis): void {
    const stride = trellis.stride;
    this.highest.zeros(stride);
    this.lowest.resize(stride);
    this.candidates.resize(stride);
    for (let label = 0; label < trellis.labels; label++) {
      const row = trellis.transitions + Row.bytes(label * stride);
      this.highest[label] = Row.max(row, stride);
      this.lowest[label] = Row.min(row, stride);
    }
  }

  /** `Matrix.maxPlus`, without the labels whose best step scores less than the leading label's worst. */
  private relaxPruned(trellis: Trellis, previous: usize, next: usize): void {
    const stride = trellis.stride;
    const rowBytes = Row.bytes(stride);
    const candidates = this.candidates;
    const floor = f32x4.splat(this.lowest[Row.indexOf(previous, 0)]);
    let count = 0;
    for (let first = 0; first < stride; first += 4) {
      const reach = f32x4.add(v128.load(previous + Row.bytes(first)), v128.load(this.highest.at(first)));
      for (let lanes = i32x4.bitmask(f32x4.ge(reach, floor)); lanes != 0; lanes &= lanes - 1)
        candidates[count++] = first + ctz(lanes);
    }
    if (2 * count > trellis.labels) {
      Matrix.maxPlus(previous, trellis.transitions, trellis.labels, rowBytes, next);
      return;
    }
    Row.fill(next, -Infinity, stride);
    for (let i = 0; i < count; i++) {
      const score = v128.load32_splat(previous + Row.bytes(candidates[i]));
      const row = trellis.transitions + rowBytes * <usize>candidates[i];
      for (let at: usize = 0; at < rowBytes; at += 16) {
        v128.store(next + at, f32x4.pmax(v128.load(next + at), f32x4.add(score, v128.load(row + at))));
      }
    }
  }
}
