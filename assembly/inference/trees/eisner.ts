import { Arcs, TreeSearch } from './arcs';
import { Chart } from './chart';

/** The best projective tree, in O(n³). The way back finds each split again, so the chart holds no pointers. */
export class Eisner extends TreeSearch {
  private readonly chart: Chart = new Chart();

  run(scores: Arcs): f64 {
    const length = scores.length;
    const chart = this.chart;
    const score = chart.fill(scores, false);
    this.heads.resize(length);
    if (length == 0 || !isFinite(score)) return score;
    const root = 1 + Eisner.split(chart.open.at(0, 1), chart.closedByEnd.at(length, 1), length);
    this.heads[root - 1] = 0;
    this.unfold(root, 1);
    this.unfold(root, length);
    return scores.total(this.heads);
  }

  /** Writes the heads inside a closed span, from its outermost dependent inwards. */
  private unfold(head: i32, end: i32): void {
    const chart = this.chart;
    while (end != head) {
      const first = end > head ? head + 1 : end;
      const word =
        first + Eisner.split(chart.open.at(head, first), chart.closedByEnd.at(end, first), abs(end - head));
      const left = min(head, word);
      const right = max(head, word);
      const middle =
        left + Eisner.split(chart.closed.at(left, left), chart.closed.at(right, left + 1), right - left);
      this.heads[word - 1] = head;
      this.unfold(word, end);
      this.unfold(word, middle + i32(word == right));
      end = middle + i32(head == right);
    }
  }

  /** The first i with the largest a[i] + b[i]. */
  private static split(a: usize, b: usize, count: i32): i32 {
    let best = 0;
    for (let i = 1; i < count; i++) if (Chart.term(a, b, i) > Chart.term(a, b, best)) best = i;
    return best;
  }
}
