import { Doubles, Ints } from '../../numeric/vector';
import { Decisions, Factor, OPEN } from './factor';

const MAX_STEPS = 100;

/** For each open link: what its literal gains by holding. */
const gains = new Doubles();
const sorted = new Doubles();

/**
 * From `least` to `most` of its literals hold. A literal is a link's indicator, or its negation. That makes one-of
 * (1 to 1), at-most-k (0 to k), or (1 to all), and implication: an or with the premises negated. Its polytope is the
 * unit cube between two parallel planes.
 */
export class CountFactor extends Factor {
  least: i32 = 0;
  most: i32 = 0;
  /** By link: 1 for a negation. Empty if there is none. */
  readonly negations: Ints = new Ints();

  /** How many literals are decided either way. */
  private holding: i32 = 0;
  private failing: i32 = 0;

  constructor(private readonly graph: Decisions) {
    super();
  }

  reset(): void {
    this.holding = this.failing = 0;
    this.negations.padTo(this.size);
  }

  lowestScore(): f64 {
    return 0;
  }

  best(scores: usize): f64 {
    let sum: f64 = 0;
    let positives = 0;
    gains.length = 0;
    for (let link = 0; link < this.size; link++) {
      const score = load<f64>(scores + ((<usize>link) << 3));
      const value = this.graph.at(this, link);
      if (value == OPEN ? this.negations[link] : value) sum += score;
      if (value != OPEN) continue;
      gains.push(this.negations[link] ? -score : score);
      positives += i32(gains[gains.length - 1] > 0);
    }
    const taken = min(max(positives, this.least - this.holding), this.most - this.holding);
    moveLargestFirst(gains, taken);
    for (let i = 0; i < taken; i++) sum += gains[i];
    return sum;
  }

  /** The projection of linear/penalty: each open literal, less one shift for all, clipped to [0, 1]. */
  solve(linear: usize, penalty: f64, marginals: usize): void {
    const graph = this.graph;
    let sum: f64 = this.holding;
    gains.length = 0;
    for (let link = 0; link < this.size; link++) {
      if (graph.at(this, link) != OPEN) continue;
      const unprojected = load<f64>(linear + ((<usize>link) << 3)) / penalty;
      gains.push(this.negations[link] ? 1 - unprojected : unprojected);
      sum += clip(gains[gains.length - 1]);
    }
    const target = min<f64>(max<f64>(sum, this.least), this.most);
    const shift = target == sum ? 0 : shiftFor(gains, <i32>target - this.holding);
    for (let link = 0, open = 0; link < this.size; link++) {
      let marginal: f64 = graph.at(this, link);
      if (marginal == OPEN) marginal = abs(<f64>this.negations[link] - clip(gains[open++] - shift));
      store<f64>(marginals + ((<usize>link) << 3), marginal);
    }
  }

  note(link: i32, before: i32, after: i32): void {
    const fails = this.negations[link];
    this.holding += i32(after == 1 - fails) - i32(before == 1 - fails);
    this.failing += i32(after == fails) - i32(before == fails);
  }

  score(_decisions: Decisions): f64 {
    return this.holding <= this.most && this.size - this.failing >= this.least ? 0 : -Infinity;
  }

  propagate(decisions: Decisions): bool {
    if (this.score(decisions) < 0) return false;
    const isFull = this.holding == this.most;
    if (this.holding + this.failing == this.size || !(isFull || this.size - this.failing == this.least))
      return true;
    for (let link = 0; link < this.size; link++)
      if (decisions.at(this, link) == OPEN) decisions.force(this, link, this.negations[link] ^ i32(!isFull));
    return true;
  }
}

function clip(value: f64): f64 {
  return value < 0 ? 0 : value > 1 ? 1 : value;
}

/**
 * Takes the count-th largest value off all, so that huge ones keep their digits, and returns the τ from −1 to 0 with
 * Σ clip(value − τ) = count. The sum is piecewise linear, so Newton's method ends exactly; bisection guards it.
 */
function shiftFor(values: Doubles, count: i32): f64 {
  if (count == 0) return Infinity;
  sorted.copy(values);
  moveLargestFirst(sorted, count);
  let high: f64 = Infinity;
  for (let i = 0; i < count; i++) high = min(high, sorted[i]);
  for (let i = 0; i < values.length; i++) values[i] -= high;
  let low: f64 = -1;
  let shift = low;
  high = 0;
  for (let step = 0; step < MAX_STEPS; step++) {
    let excess: f64 = -count;
    let slope: f64 = 0;
    for (let i = 0; i < values.length; i++) {
      const value = values[i] - shift;
      excess += clip(value);
      if (value > 0 && value <= 1) slope++;
    }
    if (abs(excess) <= 1e-13 * <f64>values.length) break;
    if (excess > 0) low = shift;
    else high = shift;
    shift += excess / slope;
    if (!(shift > low && shift < high)) shift = (low + high) / 2;
  }
  return shift;
}

/** Quickselect: afterwards the first `count` values are the largest. */
function moveLargestFirst(values: Doubles, count: i32): void {
  for (let low = 0, high = values.length - 1; low < count && count <= high; ) {
    const pivot = values[(low + high) >> 1];
    let left = low;
    let right = high;
    while (left <= right) {
      while (values[left] > pivot) left++;
      while (values[right] < pivot) right--;
      if (left > right) break;
      const value = values[left];
      values[left++] = values[right];
      values[right--] = value;
    }
    if (count <= right) high = right;
    else low = left;
  }
}
