import { floatCount } from '../../numeric/memory';
import { Doubles, Ints } from '../../numeric/vector';
import { Sidetrack, SidetrackRanking } from '../shared/sidetracks';
import { Cky } from './cky';

/**
 * The n best derivations. Each follows its parent before its sidetrack, which comes after the parent's own, and takes
 * the best steps from there on.
 */
export class NBestParses extends SidetrackRanking {
  /** The derivations listed, end to end, and where each starts. */
  private readonly steps: Ints = new Ints();
  private readonly starts: Ints = new Ints();

  constructor(private readonly cky: Cky) {
    super();
  }

  /**
   * Lists up to `n` derivations, best first and padded to one length, and their scores. Returns the best score,
   * which is not finite if there is none.
   */
  run(n: i32, derivations: Ints, scores: Doubles): f64 {
    const cky = this.cky;
    const chart = cky.chart;
    const steps = this.steps;
    derivations.length = scores.length = steps.length = 0;
    this.starts.zeros(1);
    const best = cky.run();
    if (!isFinite(best) || n == 0) return best;
    cky.trace(chart.rules.root, 0, chart.length, steps);
    this.starts.push(steps.length);
    this.listRest(n, -1);
    for (let rank = 0; rank < this.losses.length; rank++) scores.push(best - this.losses[rank]);
    this.writePadded(scores.length, derivations);
    return best;
  }

  private writePadded(count: i32, derivations: Ints): void {
    const starts = this.starts;
    let longest = 0;
    for (let i = 0; i < count; i++) longest = max(longest, starts[i + 1] - starts[i]);
    derivations.zeros(floatCount(<i64>count * longest));
    for (let i = 0; i < count; i++)
      for (let at = starts[i]; at < starts[i + 1]; at++)
        derivations[i * longest + at - starts[i]] = this.steps[at];
  }

  protected follow(sidetrack: Sidetrack): void {
    const cky = this.cky;
    const steps = this.steps;
    const first = this.starts[sidetrack.parent];
    cky.walk.begin(cky.chart.rules.root, 0, cky.chart.length);
    for (let position = 0; position <= sidetrack.position; position++) {
      const step = position < sidetrack.position ? steps[first + position] : sidetrack.choice;
      cky.walk.next();
      cky.walk.take(step);
      steps.push(step);
    }
    cky.finishWalk(steps);
    this.starts.push(steps.length);
  }

  protected offerAll(rank: i32, start: i32): void {
    const cky = this.cky;
    const walk = cky.walk;
    walk.begin(cky.chart.rules.root, 0, cky.chart.length);
    for (let position = 0; walk.next(); position++) {
      walk.take(this.steps[this.starts[rank] + position]);
      if (position <= start) continue;
      const own = cky.listSteps(walk.symbol, walk.start, walk.width);
      for (let i = 0; i < cky.steps.length; i++)
        if (i != own) this.offer(<f64>cky.values[own] - cky.values[i], position, cky.steps[i]);
    }
  }
}
