import { Matrix } from '../../numeric/matrix';
import { floatCount } from '../../numeric/memory';
import { Quad, Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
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
  /** The same before the position's own scores are added. Kept only for few labels. */
  private readonly entries: Floats = new Floats();
  /** For each previous label, bounds on its row of the shared table. Empty unless labels are being skipped. */
  private readonly highest: Floats = new Floats();
  private readonly lowest: Floats = new Floats();
  private readonly assured: Floats = new Floats();
  private readonly candidates: Ints = new Ints();

  /** Fills `path` and returns its score, which is not finite if there is no path or the scores overflow. */
  run(trellis: Trellis): f64 {
    const length = trellis.length;
    const labels = trellis.labels;
    const stride = trellis.stride;
    const rowBytes = Row.bytes(stride);
    let row = this.best.resize(floatCount(<i64>length * stride));
    this.path.zeros(length);
    let entry = labels > FEW_LABELS ? row : this.entries.resize(length * stride);
    const prunes = labels > FEW_LABELS && length > 2 && trellis.transitionStep == 0;
    this.highest.length = 0;
    if (prunes) this.findRanges(trellis);
    let score: f64 = 0;
    for (let position = 0; position < length; position++, row += rowBytes, entry += rowBytes) {
      if (position == 0) Row.fill(entry, 0, stride);
      else if (prunes) this.relaxPruned(trellis, row - rowBytes, entry);
      else Matrix.maxPlus(row - rowBytes, trellis.into(position), labels, rowBytes, entry);
      const top = Viterbi.enter(entry, trellis.node(position), labels, row);
      if (!isFinite(top)) return top;
      score += top;
    }
    if (length == 0) return 0;
    this.traceBack(trellis, this.path.data, length - 1, Row.indexOf(row - rowBytes, 0));
    return score;
  }

  /** row = entry + node, less its maximum, which is returned. Padding becomes −∞. */
  @inline
  private static enter(entry: usize, node: usize, labels: i32, row: usize): f32 {
    const last = Row.bytes((labels - 1) & ~3);
    let tops = Quad.forbidPadding(f32x4.add(v128.load(entry + last), v128.load(node + last)), labels);
    v128.store(row + last, tops);
    for (let at: usize = 0; at < last; at += 16) {
      const sum = f32x4.add(v128.load(entry + at), v128.load(node + at));
      v128.store(row + at, sum);
      tops = f32x4.pmax(tops, sum);
    }
    const top = Quad.max(tops);
    for (let at = row; at <= row + last; at += 16) v128.store(at, f32x4.sub(v128.load(at), f32x4.splat(top)));
    return top;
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
      const entry = labels > FEW_LABELS ? <f32>NaN : this.entries[position * stride + label];
      label = Row.indexOf(row, 0);
      let top = load<f32>(column + rowBytes * <usize>label);
      // The leading label usually wins.
      if (top == entry) continue;
      if (this.highest.length > 0) {
        label = this.choosePruned(row, column, stride, label);
        continue;
      }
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
    const rowBytes = Row.bytes(stride);
    this.highest.zeros(stride);
    this.lowest.zeros(stride);
    this.candidates.resize(stride + 4);
    for (let label = 0; label < trellis.labels; label++) {
      const row = trellis.transitions + rowBytes * <usize>label;
      let high = v128.load(row + rowBytes - 16);
      let low = high;
      for (let at: usize = 0; at + 16 < rowBytes; at += 32) {
        const a = v128.load(row + at);
        const b = v128.load(row + at, 16);
        high = f32x4.pmax(high, f32x4.pmax(a, b));
        low = f32x4.pmin(low, f32x4.pmin(a, b));
      }
      this.highest[label] = Quad.max(high);
      this.lowest[label] = -Quad.max(f32x4.neg(low));
    }
  }

  /** The steps from one of `candidates`. */
  private rowOf(trellis: Trellis, index: i32): usize {
    return trellis.transitions + Row.bytes(this.candidates[index] * trellis.stride);
  }

  /** Lists as `candidates` the labels that their best step would bring above `floor`, and counts them. */
  private findCandidates(scores: usize, stride: i32, floor: f32): i32 {
    let count = 0;
    for (let first = 0; first < stride; first += 4) {
      const reach = f32x4.add(v128.load(scores + Row.bytes(first)), v128.load(this.highest.at(first)));
      const isHigh = f32x4.gt(reach, f32x4.splat(floor));
      for (let lanes = i32x4.bitmask(isHigh); lanes != 0; lanes &= lanes - 1)
        this.candidates[count++] = first + ctz(lanes);
    }
    return count;
  }

  /** The best label to come from, for one column of the table. Each of its cells is a cache miss, so few are read. */
  private choosePruned(scores: usize, column: usize, stride: i32, leader: i32): i32 {
    let label = leader;
    let top = Row.get(column, leader * stride);
    for (let i = 0, count = this.findCandidates(scores, stride, top); i < count; i++) {
      const score = Row.get(scores, this.candidates[i]) + Row.get(column, this.candidates[i] * stride);
      if (!(score > top)) continue;
      top = score;
      label = this.candidates[i];
    }
    return label;
  }

  /** `Matrix.maxPlus`, without the labels whose best step scores no more than the worst step of some other, the anchor. */
  private relaxPruned(trellis: Trellis, previous: usize, next: usize): void {
    const stride = trellis.stride;
    const candidates = this.candidates;
    const assured = this.assured.copyOf(previous, stride);
    Row.addScaled(assured, this.lowest.data, 1, stride);
    const floor = Row.max(assured, stride);
    // If the floor is not finite, its sum may have overflowed, and any label will do.
    const anchor = isFinite(floor) ? Row.indexOf(assured, floor) : Row.indexOf(previous, 0);
    let count = this.findCandidates(previous, stride, isFinite(floor) ? floor : -Infinity);
    do candidates[count++] = anchor;
    while (count & 3);
    Row.fill(next, -Infinity, stride);
    for (let i = 0; i < count; i += 4) {
      const a = this.rowOf(trellis, i);
      const b = this.rowOf(trellis, i + 1);
      const c = this.rowOf(trellis, i + 2);
      const d = this.rowOf(trellis, i + 3);
      const fromA = v128.load32_splat(previous + Row.bytes(candidates[i]));
      const fromB = v128.load32_splat(previous + Row.bytes(candidates[i + 1]));
      const fromC = v128.load32_splat(previous + Row.bytes(candidates[i + 2]));
      const fromD = v128.load32_splat(previous + Row.bytes(candidates[i + 3]));
      for (let at: usize = 0; at < Row.bytes(stride); at += 16) {
        const ab = f32x4.pmax(f32x4.add(fromA, v128.load(a + at)), f32x4.add(fromB, v128.load(b + at)));
        const cd = f32x4.pmax(f32x4.add(fromC, v128.load(c + at)), f32x4.add(fromD, v128.load(d + at)));
        v128.store(next + at, f32x4.pmax(v128.load(next + at), f32x4.pmax(ab, cd)));
      }
    }
  }
}
