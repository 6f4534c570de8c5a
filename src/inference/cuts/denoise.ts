// The MAP of a Laplacian CRF, on numbers that are already checked.

import { LimitError } from '../../../bindings/errors';
import { withCore } from '../../../bindings/idle-core';
import { writeArrays } from '../../../bindings/packet';

const MAX_NODES = 1 << 23;
const MAX_EDGES = 1 << 24;

/** E(y) = Σ |y_u − values_u| + Σ |weights_uv|·|y_u − y_v|. */
export interface Energy {
  readonly values: Float64Array;
  /** The two nodes of each edge. */
  readonly ends: Uint32Array;
  readonly weights: Float64Array;
}

export function checkSize(nodeCount: number, edgeCount: number): void {
  if (nodeCount <= MAX_NODES && edgeCount <= MAX_EDGES) return;
  const found = nodeCount > MAX_NODES ? `${nodeCount} nodes` : `${edgeCount} edges`;
  throw new LimitError(
    `a graph with real values may have 2²³ nodes and 2²⁴ edges, and this has ${found}; split it`,
  );
}

/**
 * For the largest y that minimises the energy, the node whose value each node takes. `slopes` has two numbers for
 * each node, which replace 1 as its cost of a unit above and below its value.
 */
export function findAnchors({ values, ends, weights }: Energy, slopes?: Float64Array): Int32Array {
  return withCore(24 * values.length + 16 * weights.length, (core) => {
    writeArrays(core.packet, values, ends, weights, ...(slopes ? [slopes] : []));
    core.send().beginDenoising(values.length, weights.length, slopes !== undefined);
    core.call.resumeDenoising(Infinity);
    return core.ints().slice();
  });
}

/** The largest minimiser among those that keep the values in `pins`, which is NaN at a free node. */
export function minimise(energy: Energy, pins?: Float64Array): { output: number[]; anchors: Int32Array } {
  let { values } = energy;
  let slopes: Float64Array | undefined;
  if (pins !== undefined) {
    values = values.map((value, u) => (Number.isNaN(pins[u]) ? value : pins[u]));
    slopes = new Float64Array(2 * pins.length).map((_, i) => (Number.isNaN(pins[i >> 1]) ? 1 : Infinity));
  }
  const anchors = findAnchors({ ...energy, values }, slopes);
  const output: number[] = [];
  for (let u = 0; u < anchors.length; u++) output.push(values[anchors[u]]);
  return { output, anchors };
}

export function distance(x: ArrayLike<number>, y: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < x.length; i++) sum += Math.abs(x[i] - y[i]);
  return sum;
}

export function energyOf({ values, ends, weights }: Energy, y: ArrayLike<number>): number {
  let sum = distance(values, y);
  for (let edge = 0; edge < weights.length; edge++)
    sum += Math.abs(weights[edge] * (y[ends[2 * edge]] - y[ends[2 * edge + 1]]));
  return sum;
}
