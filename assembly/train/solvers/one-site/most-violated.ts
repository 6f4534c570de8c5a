import { keepLargest } from '../../../numeric/largest';
import { Row } from '../../../numeric/simd';
import { Floats, Ints } from '../../../numeric/vector';

/** A state must be violated by this share of the most that any is. */
const LEAST_SHARE: f32 = 0.5;
/** A long row is cut into so many groups for each state that is wanted, if each then has so many states. */
const GROUPS_PER_STATE = 4;
const LEAST_GROUP = 4;

/** Chooses the states that join an example's rivals. */
export class MostViolated {
  private readonly states: Ints = new Ints();
  private readonly excesses: Floats = new Floats();
  private readonly maxima: Floats = new Floats();

  /** About `count` states at most, all of them above `floor`. */
  find(row: usize, width: i32, floor: f32, count: i32): Ints {
    const states = this.states;
    const excesses = this.excesses;
    const groups = GROUPS_PER_STATE * count;
    const isLong = width >= LEAST_GROUP * groups;
    const values = isLong ? this.maximaOf(row, width, groups) : row;
    const length = isLong ? groups : width;
    const top = Row.max(values, length);
    states.length = excesses.length = 0;
    if (!(top > floor)) return states;
    const bar = f32x4.splat(min(top, floor + LEAST_SHARE * (top - floor)));
    for (let first = 0; first < length; first += 4) {
      const isViolated = f32x4.ge(v128.load(values + Row.bytes(first)), bar);
      for (let lanes = i32x4.bitmask(isViolated); lanes != 0; lanes &= lanes - 1) {
        states.push(first + ctz(lanes));
        excesses.push(Row.get(values, first + ctz(lanes)) - floor);
      }
    }
    keepLargest(states, excesses, count);
    for (let i = 0; isLong && i < states.length; i++) {
      const most = Row.get(values, states[i]);
      let state = states[i];
      while (Row.get(row, state) != most) state += groups;
      states[i] = state;
    }
    return states;
  }

  /** The largest value of each group. State k is in group k mod `groups`. */
  private maximaOf(row: usize, width: i32, groups: i32): usize {
    const maxima = this.maxima.copyOf(row, groups);
    for (let first = groups; first < width; first += groups) {
      const part = row + Row.bytes(first);
      for (let at: usize = 0, end = Row.bytes(min(groups, width - first)); at < end; at += 16)
        v128.store(maxima + at, f32x4.pmax(v128.load(maxima + at), v128.load(part + at)));
    }
    return maxima;
  }
}
