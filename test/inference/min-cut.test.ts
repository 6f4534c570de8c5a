import { expect, test } from 'vitest';
import { minCut } from '../../src/inference/index';
import { grid } from '../../src/structures/graph/grid';
import { draws, times } from '../structures/support';

function costOf({ source, sink, edges, capacities, directed }, side: ArrayLike<number>) {
  let cost = 0;
  for (let node = 0; node < side.length; node++) cost += side[node] ? sink[node] : source[node];
  for (const [edge, [u, v]] of edges.entries())
    if (directed ? side[u] > side[v] : side[u] !== side[v]) cost += capacities[edge];
  return cost;
}

/** The maximum flow by depth-first paths in a matrix of residuals. */
function plainFlow({ source, sink, edges, capacities, directed }) {
  const n = source.length;
  const left = [
    ...times(n, (node) => [...times(n + 1, () => 0), sink[node]]),
    [...source, 0, 0],
    times(n + 2, () => 0),
  ];
  for (const [edge, [u, v]] of edges.entries()) {
    left[u][v] += capacities[edge];
    if (!directed) left[v][u] += capacities[edge];
  }
  const push = (u: number, seen: Set<number>) =>
    u === n + 1 ||
    (seen.add(u) &&
      left[u].some((room, v) => room > 0 && !seen.has(v) && push(v, seen) && [left[u][v]--, left[v][u]++]));
  let flow = 0;
  while (push(n, new Set())) flow++;
  return flow;
}

test('gives the cheapest cut with the smallest source side, as brute force does', () => {
  const { below, pick } = draws(1);
  const capacity = () => (below(10) === 0 ? Infinity : pick([0, 0, 1, 2, 3, 0.5, 2 ** 40]));
  let infinite = 0;
  for (let round = 0; round < 600; round++) {
    const n = round % 9;
    const edges = times(below(3 * n), () => [below(n), below(n)]);
    const network = {
      source: times(n, capacity),
      sink: times(n, capacity),
      edges,
      capacities: edges.map(capacity),
      directed: round % 2 === 0,
    };
    const sides = times(2 ** n, (code) => Uint8Array.from({ length: n }, (_, node) => (code >> node) & 1));
    const value = Math.min(...sides.map((side) => costOf(network, side)));
    infinite += Number(value === Infinity);
    if (value === Infinity) expect(() => minCut(network)).toThrow(/no cut is finite/);
    else
      expect(minCut(network)).toEqual({
        value,
        sourceSide: sides.find((side) => costOf(network, side) === value),
      });
  }
  expect(infinite).toBeGreaterThan(5);
});

test('equals a plain maximum flow on grids with few terminals', () => {
  const { below } = draws(2);
  for (let round = 0; round < 20; round++) {
    const ends = grid(12, 12, { neighbours: 8 });
    const edges = times(ends.length / 2, (edge) =>
      [ends[2 * edge], ends[2 * edge + 1]].sort(() => below(2) - 0.5),
    );
    const terminals = () => times(144, () => (below(10) === 0 ? below(30) : 0));
    const network = {
      source: terminals(),
      sink: terminals(),
      edges,
      capacities: edges.map(() => below(6)),
      directed: round % 2 === 0,
    };
    const { value, sourceSide } = minCut(network);
    expect([value, costOf(network, sourceSide)]).toEqual([plainFlow(network), value]);
  }
});

test('cuts a path of a million nodes at its weakest edge, from flat arrays', () => {
  const n = 1_000_000;
  const [source, sink, capacities] = [
    new Float32Array(n),
    new Int32Array(n),
    new Float64Array(n - 1).fill(2),
  ];
  [source[0], sink[n - 1], capacities[600_000]] = [5, 5, 1];
  const { value, sourceSide } = minCut({ source, sink, edges: grid(n, 1), capacities });
  expect([value, sourceSide.indexOf(0), sourceSide.lastIndexOf(1)]).toEqual([1, 600_001, 600_000]);
  expect(minCut({ source, sink, edges: grid(n, 1), capacities: 3 }).value).toBe(3);
});

test.each([
  [{ edges: [[0, 2]] }, /edge 0 has the end 2/],
  [{ edges: [[0, 1, 5]] }, /capacity in capacities/],
  [{ capacities: [-1] }, /capacities\[0\] must be a number from 0/],
  [{ capacities: Number.NaN }, /capacities must be/],
  [{ capacities: [1, 2] }, /1 edge but capacities has 2 numbers/],
  [{ capacities: undefined }, /capacities must be an array/],
  [{ sink: [0] }, /source has 2 numbers but sink has 1/],
  [{ sink: [0, '1'] }, /sink\[1\]/],
  [{ directed: 1 }, /true or false/],
  [{ capacity: 1 }, /did you mean 'capacities'|choose from/],
])('refuses %j', (change, message) => {
  const network = { source: [2, 0], sink: [0, 2], edges: [[0, 1]], capacities: [1] };
  expect(() => minCut({ ...network, ...change } as never)).toThrow(message);
  expect(minCut(network).value).toBe(1);
});
