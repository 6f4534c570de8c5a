// A chain's polytope. Its variables are a label for each node, and then a pair of labels for each step. A node's
// variables sum to 1, and the lines and columns of a step sum to the nodes at its ends.

import { Quad, Row } from '../numeric/simd';
import { Doubles } from '../numeric/vector';
import { Polytope } from './polytope';

const lineRoom = new Doubles();
const columnRoom = new Doubles();

export function describeChain(length: i32, labels: i32, hasStepSites: bool, polytope: Polytope): void {
  const stride = Quad.pad(labels);
  for (let node = 0; node < length; node++) {
    for (let label = 0; label < labels; label++) {
      polytope.addPart(node * stride + label);
      polytope.addTerm(polytope.endVariable(), 1);
    }
    polytope.endRow(1);
  }
  for (let step = 1; step < length; step++) {
    const first = polytope.variableCount;
    for (let pair = 0; pair < labels * labels; pair++) {
      const shared = (length + pair / labels) * stride + (pair % labels);
      polytope.addPart(shared);
      if (hasStepSites) polytope.addPart(shared + step * labels * stride);
      polytope.endVariable();
    }
    for (let row = 0; row < 2 * labels; row++) {
      for (let other = 0; other < labels; other++)
        polytope.addTerm(first + (row < labels ? row * labels + other : other * labels + row - labels), 1);
      polytope.addTerm((step - 1) * labels + row, -1);
      polytope.endRow(0);
    }
  }
}

export function repairChain(length: i32, labels: i32, z: usize): void {
  for (let node = 0; node < length; node++) normalise(z + Row.bytes(node * labels), labels);
  for (let step = 1; step < length; step++) {
    const table = z + Row.bytes((length + (step - 1) * labels) * labels);
    fitTable(table, z + Row.bytes((step - 1) * labels), labels, z + Row.bytes(step * labels), labels);
  }
}

/** Scales `count` numbers to sum to 1. */
export function normalise(row: usize, count: i32): void {
  let sum: f64 = 0;
  for (let i = 0; i < count; i++) sum += Row.get(row, i);
  for (let i = 0; i < count; i++) Row.set(row, i, <f32>(sum > 0 ? Row.get(row, i) / sum : 1.0 / <f64>count));
}

/**
 * Gives a table without padding the sums `lines` and `columns`, which have one total. Whatever sums to too much is
 * scaled down, and the mass then missing is spread as a product.
 */
export function fitTable(table: usize, lines: usize, height: i32, columns: usize, width: i32): void {
  for (let i = 0; i < height; i++) cap(table + Row.bytes(i * width), width, 1, Row.get(lines, i));
  columnRoom.resize(width);
  for (let j = 0; j < width; j++)
    columnRoom[j] = cap(table + Row.bytes(j), height, width, Row.get(columns, j));
  let missing: f64 = 0;
  lineRoom.resize(height);
  for (let i = 0; i < height; i++) {
    lineRoom[i] = cap(table + Row.bytes(i * width), width, 1, Row.get(lines, i));
    missing += lineRoom[i];
  }
  // Rounding may leave the two totals apart, and neither side may be overfilled.
  let missingInColumns: f64 = 0;
  for (let j = 0; j < width; j++) missingInColumns += columnRoom[j];
  missing = max(missing, missingInColumns);
  for (let i = 0; i < height; i++) {
    for (let j = 0; lineRoom[i] > 0 && j < width; j++)
      Row.bump(table, i * width + j, <f32>((lineRoom[i] * columnRoom[j]) / missing));
  }
}

/** Scales `count` numbers, `step` apart, to sum to at most `limit`, and returns what they then fall short by. */
function cap(first: usize, count: i32, step: i32, limit: f64): f64 {
  let sum: f64 = 0;
  for (let i = 0; i < count; i++) sum += Row.get(first, i * step);
  if (sum <= limit) return limit - sum;
  for (let i = 0; i < count; i++) Row.set(first, i * step, <f32>((Row.get(first, i * step) * limit) / sum));
  return 0;
}
