import { Heap } from '../../numeric/heap';
import { floatCount } from '../../numeric/memory';
import { Row } from '../../numeric/simd';
import { Doubles, Ints } from '../../numeric/vector';
import { DETOUR_WORDS, Detour } from '../shared/detour';
import { Cky } from './cky';

/**
 * The n best derivations. Each but the best is a detour of exactly one other, at a step after that one's own
 * detour: it follows its parent before there, and takes the best steps after. A derivation that is taken queues
 * only its best detour and its parent's next.
 */
export class NBestParses {
  private readonly detours: Ints = new Ints();
  private readonly queue: Heap = new Heap();
  /** The derivations taken, end to end; where each starts; and the position of its detour. */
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
    derivations.length = scores.length = steps.length = this.detours.length = this.positions.length = 0;
    this.starts.zeros(1);
    this.queue.clear();
    const best = cky.run();
    if (!isFinite(best) || n == 0) return best;
    cky.trace(chart.rules.root, 0, chart.length, steps);
    this.starts.push(steps.length);
    this.positions.push(-1);
    scores.push(best);
    if (n > 1) this.queueDetour(scores, 0, -1, 0, 0);
    for (let taken = 1; taken < n && !this.queue.isEmpty; taken++) {
      const detour = changetype<Detour>(this.detours.at(this.queue.pop()));
      const parent = detour.parent;
      cky.walk.begin(chart.rules.root, 0, chart.length);
      for (let position = 0; position <= detour.position; position++) {
        const step = position < detour.position ? steps[this.starts[parent] + position] : detour.choice;
        cky.walk.next();
        cky.walk.take(step);
        steps.push(step);
      }
      cky.finishWalk(steps);
      this.starts.push(steps.length);
      this.positions.push(detour.position);
      scores.push(scores[parent] - detour.loss);
      if (taken + 1 == n) break;
      this.queueDetour(scores, parent, detour.loss, detour.position, detour.choice);
      this.queueDetour(scores, taken, -1, 0, 0);
    }
    this.writePadded(scores.length, derivations);
    return best;
  }

  /** Queues the parent's first detour after the given one, in the order of (loss, position, step). */
  private queueDetour(scores: Doubles, parent: i32, lastLoss: f64, lastPosition: i32, lastStep: i32): void {
    const cky = this.cky;
    const walk = cky.walk;
    const index = this.detours.length;
    const detour = changetype<Detour>(this.detours.extend(DETOUR_WORDS));
    detour.loss = Infinity;
    detour.parent = parent;
    walk.begin(cky.chart.rules.root, 0, cky.chart.length);
    for (let position = 0; walk.next(); position++) {
      walk.take(this.steps[this.starts[parent] + position]);
      if (position <= this.positions[parent]) continue;
      const own = cky.listSteps(walk.symbol, walk.start, walk.width);
      for (let i = 0; i < cky.steps.length; i++) {
        const loss = <f64>cky.values[own] - cky.values[i];
        if (!(loss < detour.loss) || loss < lastLoss || i == own) continue;
        const isEarlier = position < lastPosition || (position == lastPosition && cky.steps[i] <= lastStep);
        if (loss == lastLoss && isEarlier) continue;
        detour.loss = loss;
        detour.position = position;
        detour.choice = cky.steps[i];
      }
    }
    if (detour.loss < Infinity) this.queue.push(detour.loss - scores[parent], index);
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
}
