import { Random } from '../../assembly/numeric/random';
import { Row } from '../../assembly/numeric/simd';
import { Floats } from '../../assembly/numeric/vector';

const STEPS = 1 << 24;
const random = new Random(1);

/** Where each kernel leaves what it computed. */
export const answer = new Floats();

/** Strictly between 0 and 1. */
export function uniform(): f64 {
  return (<f64>random.below(STEPS) + 0.5) / STEPS;
}

export function fill(row: usize, count: i32, low: f64, high: f64): usize {
  for (let i = 0; i < count; i++) Row.set(row, i, <f32>(low + (high - low) * uniform()));
  return row;
}

export function draw(count: i32, low: f64, high: f64): usize {
  return fill(new Floats().resize(count), count, low, high);
}
