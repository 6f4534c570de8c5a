import { Incidence } from '../../numeric/incidence';
import { Doubles, Ints } from '../../numeric/vector';

/** An indicator that is neither 0 nor 1 yet. */
export const OPEN = -1;

/**
 * The shape of a factor graph, and a partial labelling of it that can be propagated and undone. A variable with two
 * states has one indicator, for state 1. Any other has one for each state.
 */
export class Decisions {
  /** By variable: its number of states, and its first indicator. */
  readonly stateCounts: Ints = new Ints();
  readonly firstIndicators: Ints = new Ints();
  /** By variable: its state in the labelling that rounding is making. */
  readonly states: Ints = new Ints();
  /** By indicator: its variable; 0, 1 or OPEN; and its links. */
  readonly variables: Ints = new Ints();
  readonly values: Ints = new Ints();
  readonly links: Incidence = new Incidence();
  /** By link: its indicator, and the number of its factor. */
  readonly indicators: Ints = new Ints();
  readonly owners: Ints = new Ints();
  readonly factors: Factor[] = [];
  /** The indicators decided, in order. */
  readonly trail: Ints = new Ints();

  private readonly queue: Ints = new Ints();
  private readonly isQueued: Ints = new Ints();
  private hasConflict: bool = false;

  clear(): void {
    this.stateCounts.length = this.firstIndicators.length = this.variables.length = this.values.length = 0;
    this.indicators.length = this.owners.length = this.trail.length = this.queue.length = 0;
    this.factors.length = 0;
    this.hasConflict = false;
  }

  /** Call it once the shape is complete. The next `propagate` asks every factor. */
  close(): void {
    this.links.index(this.indicators.data, this.indicators.length, this.values.length);
    this.isQueued.zeros(this.factors.length);
    for (let factor = 0; factor < this.factors.length; factor++) this.enqueue(factor);
  }

  /** The value of the indicator of a factor's link. */
  at(factor: Factor, link: i32): i32 {
    return this.values[this.indicators[factor.start + link]];
  }

  /** Decides the indicator of a factor's link. */
  @inline
  force(factor: Factor, link: i32, value: i32): void {
    this.decide(this.indicators[factor.start + link], value);
  }

  indicatorCount(variable: i32): i32 {
    return this.stateCounts[variable] == 2 ? 1 : this.stateCounts[variable];
  }

  /** The marginal of a state, from those of the indicators. */
  marginal(means: Doubles, variable: i32, state: i32): f64 {
    const first = this.firstIndicators[variable];
    if (this.stateCounts[variable] != 2) return means[first + state];
    return state == 1 ? means[first] : 1 - means[first];
  }

  likeliest(means: Doubles, variable: i32): i32 {
    let best = 0;
    for (let state = 1; state < this.stateCounts[variable]; state++)
      if (this.marginal(means, variable, state) > this.marginal(means, variable, best)) best = state;
    return best;
  }

  allows(variable: i32, state: i32): bool {
    const first = this.firstIndicators[variable];
    return this.stateCounts[variable] == 2
      ? this.values[first] != 1 - state
      : this.values[first + state] != 0;
  }

  /** Decides that a variable has a state, or that it has not. */
  decideState(variable: i32, state: i32, isTaken: bool): void {
    const first = this.firstIndicators[variable];
    const states = this.stateCounts[variable];
    if (states == 2) this.decide(first, isTaken ? state : 1 - state);
    else if (!isTaken) this.decide(first + state, 0);
    else for (let other = 0; other < states; other++) this.decide(first + other, i32(other == state));
  }

  decide(indicator: i32, value: i32): void {
    if (this.values[indicator] != OPEN) {
      if (this.values[indicator] != value) this.hasConflict = true;
      return;
    }
    this.trail.push(indicator);
    this.overwrite(indicator, value);
    const links = this.links;
    for (let i = links.starts[indicator]; i < links.starts[indicator + 1]; i++)
      this.enqueue(this.owners[links.places[i]]);
  }

  /** Changes a value, with neither a trail nor consequences. */
  overwrite(indicator: i32, value: i32): void {
    const links = this.links;
    for (let i = links.starts[indicator]; i < links.starts[indicator + 1]; i++) {
      const factor = this.factors[this.owners[links.places[i]]];
      factor.note(links.places[i] - factor.start, this.values[indicator], value);
    }
    this.values[indicator] = value;
  }

  /** Draws the consequences of the decisions since the last call. Returns false if they conflict. */
  propagate(): bool {
    const queue = this.queue;
    for (let next = 0; next < queue.length; next++) {
      this.isQueued[queue[next]] = 0;
      if (!this.hasConflict && !this.factors[queue[next]].propagate(this)) this.hasConflict = true;
    }
    queue.length = 0;
    return !this.hasConflict;
  }

  /** Goes back to when the trail had this length, and no conflict. */
  undo(length: i32): void {
    const trail = this.trail;
    for (; trail.length > length; trail.length--) this.overwrite(trail[trail.length - 1], OPEN);
    this.hasConflict = false;
  }

  private enqueue(factor: i32): void {
    if (this.isQueued[factor]) return;
    this.isQueued[factor] = 1;
    this.queue.push(factor);
  }
}

/**
 * A factor of a `FactorLp`. It has a link to each of some indicators, and its links are numbered from 0 in the order in
 * which they were made. `scores`, `linear` and `marginals` have an f64 for each link, and all are finite.
 */
export abstract class Factor {
  /** The number of its first link among all, and how many it has. `FactorLp.addFactor` sets both. */
  start: i32 = 0;
  size: i32 = 0;

  /** Forgets the last problem. `FactorLp.addFactor` calls it. */
  abstract reset(): void;
  /** The highest score of a configuration: its own, plus `scores` at the links that are on. −∞ if there is none. */
  abstract best(scores: usize): f64;
  /** Writes the marginals x of the distribution with the highest own score + linear·x − penalty/2·‖x‖². */
  abstract solve(linear: usize, penalty: f64, marginals: usize): void;

  /** The work of one `solve`. */
  cost(): f64 {
    return 1 + <f64>this.size / 8;
  }

  /** The own score that the last distribution expects. */
  expectedScore(): f64 {
    return 0;
  }

  /** An own score that every permitted configuration reaches, or −∞ if none is known. */
  lowestScore(): f64 {
    return -Infinity;
  }

  // The rest serves the built-in rounding and the search, which a factor may do without.

  /** Its own score once all its indicators are decided: −∞ if it forbids that, or cannot tell. */
  score(_decisions: Decisions): f64 {
    return -Infinity;
  }

  /** Hears that the indicator of a link went from one of 0, 1 and OPEN to another. */
  note(_link: i32, _before: i32, _after: i32): void {}

  /** Decides the indicators that the others force. Returns false if no configuration is left. */
  propagate(_decisions: Decisions): bool {
    return true;
  }

  /** Hears that `best` and `solve` may keep to these decisions until the next call. They need not. */
  restart(_decisions: Decisions): void {}

  /**
   * `link` is the first of a variable's. Adds to the f64 of each state its weight in the last distribution, given the
   * decisions.
   */
  vote(_decisions: Decisions, _link: i32, _votes: usize): void {}
}

/** What the links of a configuration, listed in `links` from `from` up to `to`, add up to in `scores`. */
export function sumAt(scores: usize, links: Ints, from: i32, to: i32): f64 {
  let sum: f64 = 0;
  for (let i = from; i < to; i++) sum += load<f64>(scores + ((<usize>links[i]) << 3));
  return sum;
}
