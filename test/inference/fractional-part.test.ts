import { expect, test } from 'vitest';
import { grid } from '../../src/index';
import { solveMap } from '../../src/inference';
import { list, scoreOf, seeded } from './factor-graphs';

/** Variables of 2 or 3 states, some forbidden, with tables on pairs up to `reach` apart, in either order. */
function band(seed: number, length: number, reach: number) {
  const { uniform } = seeded(seed);
  const variables = list(length, () =>
    list(uniform() < 0.3 ? 2 : 3, (state) => (state === 1 && uniform() < 0.1 ? -Infinity : 2 * uniform())),
  );
  const factors = list(3 * length, () => {
    const first = Math.floor(uniform() * (length - reach));
    const pair = [first, first + 1 + Math.floor(uniform() * reach)];
    if (uniform() < 0.5) pair.reverse();
    return { variables: pair, scores: list(variables[pair[0]].length * variables[pair[1]].length, uniform) };
  });
  return { variables, factors };
}

/** By dynamic programming over the states of the last `reach` variables. */
function bestScore({ variables, factors }: ReturnType<typeof band>, reach: number): number {
  let scores = new Map([['', 0]]);
  for (const [at, own] of variables.entries()) {
    const ending = factors.filter((factor) => Math.max(...factor.variables) === at);
    const next = new Map<string, number>();
    for (const [before, score] of scores) {
      for (const state of own.keys()) {
        const states = before + state;
        const stateOf = (variable: number) => Number(states.at(variable - at - 1));
        const sum = ending.reduce(
          (total, { variables: [a, b], scores: table }) =>
            total + table[stateOf(a) * variables[b].length + stateOf(b)],
          score + own[state],
        );
        next.set(states.slice(-reach), Math.max(sum, next.get(states.slice(-reach)) ?? -Infinity));
      }
    }
    scores = next;
  }
  return Math.max(...scores.values());
}

test('bounds and proofs hold however far the relaxation has come', () => {
  let fractional = 0;
  for (let seed = 0; seed < 20; seed++) {
    const graph = band(seed, 200, 4);
    const best = bestScore(graph, 4);
    for (const maxIterations of [1, 10, 10_000]) {
      const { assignment, bound, optimal, relaxation } = solveMap(graph, { maxIterations, budget: 5000 });
      expect(bound).toBeGreaterThan(best - 1e-4);
      if (optimal) expect(scoreOf(graph, assignment)).toBeGreaterThan(best - 1e-3);
      fractional += Number(optimal && relaxation.converged && !relaxation.integral);
    }
  }
  expect(fractional).toBeGreaterThan(10);
});

function potts(side: number, spread: number) {
  const { uniform } = seeded(1);
  const ends = grid(side, side);
  const scores = list(9, (cell) => (cell % 4 === 0 ? 0.7 : 0));
  return {
    variables: list(side * side, () => list(3, () => spread * uniform())),
    factors: list(ends.length / 2, (edge) => ({ variables: [ends[2 * edge], ends[2 * edge + 1]], scores })),
  };
}

test('a wide grid that is fractional in many places is proved on a small budget', () => {
  expect(solveMap(potts(100, 4), { budget: 200_000 })).toMatchObject({
    optimal: true,
    relaxation: { integral: false },
  });
});

test('a grid of large regions is solved before ADMM has to carry anything across it', () => {
  const { relaxation } = solveMap(potts(40, 1));
  expect(relaxation).toMatchObject({ integral: true, iterations: 1 });
});
