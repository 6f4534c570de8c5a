import { Ints } from '../../numeric/vector';
import { Decisions } from './decisions';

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
