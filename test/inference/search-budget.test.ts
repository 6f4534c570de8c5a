import { expect, test } from 'vitest';
import { solveMap } from '../../src/inference';
import { list, scoreOf, seeded } from './factor-graphs';

/** Random tables on a quarter of all pairs, where rounding the relaxation often misses the best assignment. */
function tangle(seed: number) {
  const { uniform } = seeded(seed);
  const table = (a: number, b: number) => ({ variables: [a, b], scores: list(9, () => 2 * uniform() - 1) });
  const tables = list(20, (a) => list(a, (b) => table(a, b))).flat();
  return { variables: list(20, () => 3), factors: tables.filter(() => uniform() < 0.25) };
}

test('wherever the budget ends a search, no assignment scores above its bound', () => {
  let misses = 0;
  for (let seed = 0; seed < 30; seed++) {
    const graph = tangle(seed);
    const reached = scoreOf(graph, solveMap(graph).assignment) - 1e-4;
    // Only a search that has yet to find as good an assignment could have a bound below it.
    for (let budget = 500; ; budget = Math.round(1.3 * budget), misses++) {
      const { score, bound, optimal } = solveMap(graph, { budget });
      expect(bound, `seed ${seed}, budget ${budget}`).toBeGreaterThan(reached);
      if (score > reached) break;
      expect(optimal).toBe(false);
    }
  }
  expect(misses).toBeGreaterThan(10);
});
