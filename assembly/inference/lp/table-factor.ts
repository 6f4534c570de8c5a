import { Doubles, Ints } from '../../numeric/vector';
import { ArgmaxFactor } from './argmax-factor';
import { Decisions } from './factor';

/** By position and state, end to end. */
const addends = new Doubles();
const isSupported = new Ints();

/**
 * A score for each combination of states of one or more distinct variables, the last changing fastest; −∞ forbids one.
 * Its links are those that `FactorLp.linkVariable` makes for each variable in turn.
 */
export class TableFactor extends ArgmaxFactor {
  /** The caller's: an i32 for each variable, and an f64 for each combination. */
  variables: usize = 0;
  arity: i32 = 0;
  table: usize = 0;

  /** The best entry so far of a scan. */
  private top: f64 = 0;
  private topIndex: i32 = 0;

  constructor(private readonly graph: Decisions) {
    super();
  }

  private variable(position: i32): i32 {
    return load<i32>(this.variables + ((<usize>position) << 2));
  }

  private states(position: i32): i32 {
    return this.graph.stateCounts[this.variable(position)];
  }

  private entry(index: i32): f64 {
    return load<f64>(this.table + ((<usize>index) << 3));
  }

  private entryCount(): i32 {
    let count = 1;
    for (let position = 0; position < this.arity; position++) count *= this.states(position);
    return count;
  }

  cost(): f64 {
    return 2 + <f64>this.entryCount() / 16;
  }

  lowestScore(): f64 {
    let lowest: f64 = Infinity;
    for (let index = this.entryCount() - 1; index >= 0; index--)
      if (this.entry(index) > -Infinity) lowest = min(lowest, this.entry(index));
    return lowest;
  }

  /** Fills `addends` from the links' scores, or with 0 if there are none, and with −∞ for the states ruled out. */
  private spread(scores: usize): void {
    addends.length = 0;
    for (let position = 0; position < this.arity; position++) {
      const states = this.states(position);
      for (let state = 0; state < states; state++) {
        let score: f64 = 0;
        if (scores != 0 && (states != 2 || state == 1)) {
          score = load<f64>(scores);
          scores += 8;
        }
        addends.push(this.graph.allows(this.variable(position), state) ? score : -Infinity);
      }
    }
  }

  /** Looks for a better entry among those whose earlier positions give `index` and `sum`. */
  private scan(position: i32, addend: i32, index: i32, sum: f64): void {
    const states = this.states(position);
    index *= states;
    if (position + 1 < this.arity) {
      for (let state = 0; state < states; state++) {
        if (addends[addend + state] > -Infinity)
          this.scan(position + 1, addend + states, index + state, sum + addends[addend + state]);
      }
      return;
    }
    for (let state = 0; state < states; state++) {
      const score = sum + addends[addend + state] + this.entry(index + state);
      if (score <= this.top) continue;
      this.top = score;
      this.topIndex = index + state;
    }
  }

  argmax(scores: usize, onLinks: Ints): f64 {
    this.spread(scores);
    this.top = -Infinity;
    this.scan(0, 0, 0, 0);
    for (let position = this.arity - 1, index = this.topIndex, link = this.size; position >= 0; position--) {
      const states = this.states(position);
      const state = index % states;
      index /= states;
      link -= states == 2 ? 1 : states;
      if (states != 2) onLinks.push(link + state);
      else if (state == 1) onLinks.push(link);
    }
    return this.entry(this.topIndex);
  }

  /** Marks the states of every permitted entry among those whose earlier positions give `index`; says if there is one. */
  private support(position: i32, addend: i32, index: i32): bool {
    if (position == this.arity) return this.entry(index) > -Infinity;
    const states = this.states(position);
    let isAny = false;
    for (let state = 0; state < states; state++) {
      if (addends[addend + state] < 0 || !this.support(position + 1, addend + states, index * states + state))
        continue;
      isSupported[addend + state] = 1;
      isAny = true;
    }
    return isAny;
  }

  propagate(decisions: Decisions): bool {
    this.spread(0);
    isSupported.zeros(addends.length);
    if (!this.support(0, 0, 0)) return false;
    for (let position = 0, addend = 0; position < this.arity; position++) {
      for (let state = 0; state < this.states(position); state++)
        if (!isSupported[addend++]) decisions.decideState(this.variable(position), state, false);
    }
    return true;
  }

  score(decisions: Decisions): f64 {
    let index = 0;
    for (let position = 0; position < this.arity; position++)
      index = index * this.states(position) + decisions.states[this.variable(position)];
    return this.entry(index);
  }

  private agrees(decisions: Decisions, c: i32): bool {
    let missing = 0;
    for (let link = 0; link < this.size; link++) missing += i32(decisions.at(this, link) == 1);
    for (let i = this.starts[c]; i < this.starts[c + 1]; i++) {
      const value = decisions.at(this, this.onLinks[i]);
      if (value == 0) return false;
      missing -= i32(value == 1);
    }
    return missing == 0;
  }

  restart(decisions: Decisions): void {
    for (let c = 0; c < this.count; c++) if (!this.agrees(decisions, c)) this.reset();
  }

  vote(decisions: Decisions, link: i32, votes: usize): void {
    const states = decisions.stateCounts[decisions.variables[decisions.indicators[this.start + link]]];
    for (let c = 0; c < this.count; c++) {
      if (!this.agrees(decisions, c)) continue;
      let state = 0;
      for (let i = this.starts[c]; i < this.starts[c + 1]; i++) {
        const offset = this.onLinks[i] - link;
        if (states == 2) state |= i32(offset == 0);
        else if (offset >= 0 && offset < states) state = offset;
      }
      const tally = votes + ((<usize>state) << 3);
      store<f64>(tally, load<f64>(tally) + this.weights[c]);
    }
  }
}
