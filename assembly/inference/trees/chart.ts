import { Quad } from '../../numeric/simd';
import { wideExp } from '../../numeric/wide-exp';
import { Arcs, NEGLIGIBLE } from './arcs';

/**
 * Eisner's chart of projective spans, each with its head at one end. A span is open if it holds the arc from its
 * head to its other end, which may take more dependents, and closed if nothing more can join it.
 */
export class Chart {
  /** By head, then end. */
  readonly open: Arcs = new Arcs();
  readonly closed: Arcs = new Arcs();
  /** `closed` by end, then head, so that every sum runs along two rows. */
  readonly closedByEnd: Arcs = new Arcs();

  reset(length: i32): void {
    this.open.reset(length, 0);
    this.closed.reset(length, 0);
    this.closedByEnd.reset(length, 0);
  }

  /**
   * Scores every span by its best tree or, if `sums`, by log Σ exp over its trees, and returns that of the sentence.
   * Row 0 of `open` gets, for each word, its arc from the root and all to its left.
   */
  fill(scores: Arcs, sums: bool): f64 {
    const length = scores.length;
    const open = this.open;
    const closed = this.closed;
    const byEnd = this.closedByEnd;
    this.reset(length);
    if (length == 0) return 0;
    for (let width = 1; width < length; width++) {
      for (let left = 1, right = 1 + width; right <= length; left++, right++) {
        // After pruning, most pairs of words have no arc.
        const isCut = scores.get(right, left) == -Infinity && scores.get(left, right) == -Infinity;
        const halves = isCut ? 0 : Chart.join(closed.at(left, left), closed.at(right, left + 1), width, sums);
        open.set(left, right, halves + scores.get(right, left));
        open.set(right, left, halves + scores.get(left, right));
        this.close(left, right, Chart.join(open.at(left, left + 1), byEnd.at(right, left + 1), width, sums));
        this.close(right, left, Chart.join(open.at(right, left), byEnd.at(left, left), width, sums));
      }
    }
    for (let word = 1; word <= length; word++) open.set(0, word, scores.get(word, 0) + closed.get(word, 1));
    return Chart.join(open.at(0, 1), byEnd.at(length, 1), length, sums);
  }

  static term(a: usize, b: usize, index: i32): f64 {
    return load<f64>(a + 8 * index) + load<f64>(b + 8 * index);
  }

  /** The maximum, or log Σ exp, of a[i] + b[i]. */
  static join(a: usize, b: usize, count: i32, sums: bool): f64 {
    let pair = f64x2.splat(Chart.term(a, b, count - 1));
    for (let i = 0; i < count - 1; i += 2)
      pair = f64x2.pmax(pair, f64x2.add(v128.load(a + 8 * i), v128.load(b + 8 * i)));
    const top = Quad.wideMax(pair);
    if (!sums || !isFinite(top)) return top;
    let sum: f64 = 0;
    for (let i = 0; i < count; i++) {
      const term = Chart.term(a, b, i) - top;
      if (term > NEGLIGIBLE) sum += wideExp(term);
    }
    return top + Math.log(sum);
  }

  @inline
  private close(head: i32, end: i32, score: f64): void {
    this.closed.set(head, end, score);
    this.closedByEnd.set(end, head, score);
  }
}
