// The elimination of matrix-tree.ts in log space, with pivoting, for scores of any range.

import { Doubles, Ints } from '../../numeric/vector';
import { wideExp } from '../../numeric/wide-exp';
import { Arcs, NEGLIGIBLE, TreeSum } from './arcs';

export class LogMatrixTree extends TreeSum {
  /** log w. The row of an eliminated word is divided by its pivot. */
  private readonly weights: Arcs = new Arcs();
  /** The root, and then the words. Those that remain come first. */
  private readonly order: Ints = new Ints();
  private readonly pivots: Doubles = new Doubles();
  private readonly flows: Doubles = new Doubles();

  run(scores: Arcs, marginals: Arcs | null): f64 {
    const length = scores.length;
    const logZ = length == 0 ? 0 : this.eliminateAll(scores);
    if (!marginals) return logZ;
    const hasTrees = length > 0 && isFinite(logZ);
    marginals.reset(length, hasTrees ? -Infinity : 0);
    if (!hasTrees) return logZ;
    // Until the end, `marginals` holds log ∂(log Z)/∂w.
    marginals.set(this.order[1], 0, -this.weights.get(this.order[1], 0));
    for (let last = 2; last <= length; last++) this.restore(last, marginals);
    for (let word = 1; word <= length; word++) {
      for (let head = 0; head <= length; head++)
        marginals.set(word, head, wideExp(marginals.get(word, head) + scores.get(word, head)));
    }
    return logZ;
  }

  private eliminateAll(scores: Arcs): f64 {
    const length = scores.length;
    this.weights.copy(scores);
    this.order.resize(length + 1);
    this.pivots.resize(length + 1);
    for (let word = 0; word <= length; word++) {
      this.order[word] = word;
      this.weights.set(word, word, -Infinity);
    }
    let logZ: f64 = 0;
    for (let last = length; last > 1; last--) {
      if (!this.choose(last)) return -Infinity;
      logZ += this.eliminate(last);
    }
    return logZ + this.weights.get(this.order[1], 0);
  }

  /** Pivoting: puts at `last` the word whose best head most outweighs the root. False if none has a head left. */
  private choose(last: i32): bool {
    const order = this.order;
    let chosen = 0;
    let most: f64 = -Infinity;
    for (let i = 1; i <= last; i++) {
      const row = this.weights.at(order[i], 0);
      let top = f64x2.splat(-Infinity);
      for (let j = 1; j <= last; j++) top = f64x2.pmax(top, v128.load64_splat(row + 8 * order[j]));
      const lead = f64x2.extract_lane(top, 0) - load<f64>(row);
      if (!(lead > most)) continue;
      most = lead;
      chosen = i;
    }
    const word = order[chosen];
    order[chosen] = order[last];
    order[last] = word;
    return chosen > 0;
  }

  /** Returns the log of the pivot. */
  private eliminate(last: i32): f64 {
    const weights = this.weights;
    const order = this.order;
    const gone = order[last];
    let pivot: f64 = -Infinity;
    for (let j = 1; j < last; j++) pivot = LogMatrixTree.add(pivot, weights.get(gone, order[j]));
    for (let j = 0; j < last; j++) weights.set(gone, order[j], weights.get(gone, order[j]) - pivot);
    for (let i = 1; i < last; i++) {
      const word = order[i];
      const step = weights.get(word, gone);
      for (let j = 0; step > -Infinity && j < last; j++) {
        const at = weights.at(word, order[j]);
        if (j != i) store<f64>(at, LogMatrixTree.add(load<f64>(at), step + weights.get(gone, order[j])));
      }
    }
    this.pivots[last] = pivot;
    return pivot;
  }

  /** Works out the derivatives by the weights into and out of the word at `last`, from those of the words before it. */
  private restore(last: i32, slopes: Arcs): void {
    const weights = this.weights;
    const order = this.order;
    const flows = this.flows;
    const gone = order[last];
    let dependents: f64 = 0;
    flows.zeros(last);
    for (let i = 1; i < last; i++) {
      const word = order[i];
      const step = weights.get(word, gone);
      let through: f64 = 0;
      for (let j = 0; j < last; j++) {
        const logFlow = slopes.get(word, order[j]) + step + weights.get(gone, order[j]);
        if (!(logFlow > NEGLIGIBLE)) continue;
        const flow = wideExp(logFlow);
        through += flow;
        flows[j] += flow;
      }
      if (through > 0) slopes.set(word, gone, Math.log(through) - step);
      dependents += through;
    }
    for (let j = 0; j < last; j++) {
      const share = weights.get(gone, order[j]);
      const probability = flows[j] + (j == 0 ? 0 : (1 - dependents) * wideExp(share));
      if (probability > 0) slopes.set(gone, order[j], Math.log(probability) - share - this.pivots[last]);
    }
  }

  /** log(eᵃ + eᵇ) */
  private static add(a: f64, b: f64): f64 {
    const gap = -abs(a - b);
    const top = a > b ? a : b;
    return gap > NEGLIGIBLE ? top + Math.log(1 + wideExp(gap)) : top;
  }
}
