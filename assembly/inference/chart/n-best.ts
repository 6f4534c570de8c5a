import { floatCount } from '../../numeric/memory';
import { Row } from '../../numeric/simd';
import { Doubles, Ints } from '../../numeric/vector';
import { Sidetracks } from '../shared/sidetracks';
import { Cky } from './cky';

/**
 * The n best derivations. Each but the best is a sidetrack of exactly one other, at a step after that one's own
 * sidetrack: it follows its parent before there, and takes the best steps after. A derivation that is taken queues
 * only its best sidetrack and its parent's next.
 */
export class NBestParses {
  private readonly sidetracks: Sidetracks = new Sidetracks();
  /** The derivations taken, end to end; where each starts; and the position of its sidetrack. */
  private readonly steps: Ints = new Ints();
  private readonly starts: Ints = new Ints();
  private readonly positions: Ints = new Ints();

  constructor(private readonly cky: Cky) {}

  /**
   * Lists up to `n` derivations, best first and padded to one length, and their scores. Returns the best score,
   * which is not finite if there is none.
   */
  run(n: i32, derivations: Ints, scores: Doubles): f64 {
    const cky = this.cky;
    const chart = cky.chart;
    const steps = this.steps;
    derivations.length = scores.length = steps.length = this.positions.length = 0;
    this.starts.zeros(1);
    this.sidetracks.clear();
    const best = cky.run();
    if (!isFinite(best) || n == 0) return best;
    cky.trace(chart.rules.root, 0, chart.length, steps);
    this.starts.push(steps.length);
    this.positions.push(-1);
    scores.push(best);
    if (n > 1) this.queueSidetrack(scores, 0, 0);
    for (let taken = 1; taken < n && !this.sidetracks.queue.isEmpty; taken++) {
      const index = this.sidetracks.queue.pop();
      const sidetrack = this.sidetracks[index];
      const parent = sidetrack.parent;
      cky.walk.begin(chart.rules.root, 0, chart.length);
      for (let position = 0; position <= sidetrack.position; position++) {
        const step = position < sidetrack.position ? steps[this.starts[parent] + position] : sidetrack.choice;
        cky.walk.next();
        cky.walk.take(step);
        steps.push(step);
      }
      cky.finishWalk(steps);
      this.starts.push(steps.length);
      this.positions.push(sidetrack.position);
      scores.push(scores[parent] - sidetrack.loss);
      if (taken + 1 == n) break;
      this.queueSidetrack(scores, parent, index);
      this.queueSidetrack(scores, taken, 0);
    }
    this.writePadded(scores.length, derivations);
    return best;
  }

  private writePadded(count: i32, derivations: Ints): void {
    const starts = this.starts;
    let longest = 0;
    for (let i = 0; i < count; i++) longest = max(longest, starts[i + 1] - starts[i]);
    derivations.zeros(floatCount(<i64>count * longest));
    for (let i = 0; i < count; i++)
      memory.copy(
        derivations.at(i * longest),
        this.steps.at(starts[i]),
        Row.bytes(starts[i + 1] - starts[i]),
      );
  }

  private queueSidetrack(scores: Doubles, parent: i32, previous: i32): void {
    const cky = this.cky;
    const walk = cky.walk;
    this.sidetracks.seek(parent, previous);
    walk.begin(cky.chart.rules.root, 0, cky.chart.length);
    for (let position = 0; walk.next(); position++) {
      walk.take(this.steps[this.starts[parent] + position]);
      if (position <= this.positions[parent]) continue;
      const own = cky.listSteps(walk.symbol, walk.start, walk.width);
      for (let i = 0; i < cky.steps.length; i++)
        if (i != own) this.sidetracks.offer(<f64>cky.values[own] - cky.values[i], position, cky.steps[i]);
    }
    this.sidetracks.push(-scores[parent]);
  }
}
