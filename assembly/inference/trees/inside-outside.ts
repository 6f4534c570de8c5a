import { wideExp } from '../../numeric/wide-exp';
import { Arcs, NEGLIGIBLE, TreeSum } from './arcs';
import { Chart } from './chart';

/** Sums over projective trees in f64 log space. The outside pass hands each span's probability down to its halves. */
export class InsideOutside extends TreeSum {
  private readonly inside: Chart = new Chart();
  /** A closed span's probability is the sum of its two entries. */
  private readonly masses: Chart = new Chart();

  run(scores: Arcs, marginals: Arcs | null): f64 {
    const length = scores.length;
    const logZ = this.inside.fill(scores, true);
    if (!marginals) return logZ;
    marginals.reset(length, 0);
    if (length == 0 || !isFinite(logZ)) return logZ;
    const masses = this.masses;
    masses.reset(length);
    this.shareClosed(0, length, 1, length, logZ, 1);
    for (let word = 1; word <= length; word++) {
      marginals.set(word, 0, masses.open.get(0, word));
      masses.closed.set(word, 1, masses.open.get(0, word));
    }
    for (let width = length - 1; width > 0; width--) {
      for (let left = 1, right = 1 + width; right <= length; left++, right++) {
        this.shareSpan(left, right, left + 1);
        this.shareSpan(right, left, left);
        marginals.set(right, left, masses.open.get(left, right));
        marginals.set(left, right, masses.open.get(right, left));
        this.shareOpen(left, right);
      }
    }
    return logZ;
  }

  private shareSpan(head: i32, end: i32, first: i32): void {
    const mass = this.masses.closed.get(head, end) + this.masses.closedByEnd.get(end, head);
    this.shareClosed(head, end, first, abs(end - head), this.inside.closed.get(head, end), mass);
  }

  private shareClosed(head: i32, end: i32, first: i32, count: i32, total: f64, mass: f64): void {
    const a = this.inside.open.at(head, first);
    const b = this.inside.closedByEnd.at(end, first);
    const toA = this.masses.open.at(head, first);
    InsideOutside.share(a, b, count, total, mass, toA, this.masses.closedByEnd.at(end, first));
  }

  private shareOpen(left: i32, right: i32): void {
    const masses = this.masses;
    const a = this.inside.closed.at(left, left);
    const b = this.inside.closed.at(right, left + 1);
    const mass = masses.open.get(left, right) + masses.open.get(right, left);
    const total = mass > 0 ? Chart.join(a, b, right - left, true) : 0;
    const toA = masses.closed.at(left, left);
    InsideOutside.share(a, b, right - left, total, mass, toA, masses.closed.at(right, left + 1));
  }

  /** Adds mass·exp(a[i] + b[i] − total) to toA[i] and toB[i]. */
  private static share(a: usize, b: usize, count: i32, total: f64, mass: f64, toA: usize, toB: usize): void {
    for (let i = 0; mass > 0 && i < count; i++) {
      const term = Chart.term(a, b, i) - total;
      if (!(term > NEGLIGIBLE)) continue;
      const share = mass * wideExp(term);
      store<f64>(toA + 8 * i, load<f64>(toA + 8 * i) + share);
      store<f64>(toB + 8 * i, load<f64>(toB + 8 * i) + share);
    }
  }
}
