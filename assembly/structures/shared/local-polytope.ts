// The pieces of the local polytope. It has a variable for each label of each node, which sum to 1, and then for each
// pair of labels of each edge, whose lines and columns sum to its ends. An associative edge has a variable only for
// each label, which exceeds that of neither end.

import { Quad, Row } from '../../numeric/simd';
import { Doubles } from '../../numeric/vector';
import { Polytope } from '../polytope';

const lineRoom = new Doubles();
const columnRoom = new Doubles();

/** The nodes' padded rows must be the example's first parts. */
export function describeNodes(nodeCount: i32, labels: i32, polytope: Polytope): void {
  for (let node = 0; node < nodeCount; node++) {
    for (let label = 0; label < labels; label++) {
      polytope.addPart(node * Quad.pad(labels) + label);
      polytope.addTerm(polytope.endVariable(), 1);
    }
    polytope.endRow(1);
  }
}

/** Adds the rows between two nodes and an edge whose variables begin at `start`. */
export function tieEdge(
  start: i32,
  first: i32,
  second: i32,
  labels: i32,
  isAssociative: bool,
  polytope: Polytope,
): void {
  const lines = isAssociative ? 1 : labels;
  for (let row = 0; row < 2 * labels; row++) {
    const label = row % labels;
    const isLine = row < labels && !isAssociative;
    for (let other = 0; other < lines; other++)
      polytope.addTerm(start + (isLine ? label * labels + other : other * labels + label), 1);
    polytope.addTerm((row < labels ? first : second) * labels + label, -1);
    polytope.endRow(0, isAssociative);
  }
}

/** Scales each node's variables to sum to 1. */
export function repairNodes(nodeCount: i32, labels: i32, z: usize): void {
  for (let node = 0; node < nodeCount; node++) {
    const row = z + Row.bytes(node * labels);
    let sum: f64 = 0;
    for (let i = 0; i < labels; i++) sum += Row.get(row, i);
    for (let i = 0; i < labels; i++)
      Row.set(row, i, <f32>(sum > 0 ? Row.get(row, i) / sum : 1.0 / <f64>labels));
  }
}

/**
 * Gives a table without padding the sums `lines` and `columns`, which have one total. Whatever sums to too much is
 * scaled down, and the mass then missing is spread as a product.
 */
export function fitTable(table: usize, lines: usize, columns: usize, labels: i32): void {
  for (let i = 0; i < labels; i++) cap(table + Row.bytes(i * labels), labels, 1, Row.get(lines, i));
  columnRoom.resize(labels);
  for (let j = 0; j < labels; j++)
    columnRoom[j] = cap(table + Row.bytes(j), labels, labels, Row.get(columns, j));
  let missing: f64 = 0;
  lineRoom.resize(labels);
  for (let i = 0; i < labels; i++) {
    lineRoom[i] = cap(table + Row.bytes(i * labels), labels, 1, Row.get(lines, i));
    missing += lineRoom[i];
  }
  // Rounding may leave the two totals apart, and neither side may be overfilled.
  let missingInColumns: f64 = 0;
  for (let j = 0; j < labels; j++) missingInColumns += columnRoom[j];
  missing = max(missing, missingInColumns);
  for (let i = 0; i < labels; i++) {
    for (let j = 0; lineRoom[i] > 0 && j < labels; j++)
      Row.bump(table, i * labels + j, <f32>((lineRoom[i] * columnRoom[j]) / missing));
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
