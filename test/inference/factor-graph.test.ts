import { describe, expect, test } from 'vitest';
import { InputError, LimitError } from '../../src/index';
import { type FactorGraph, type MapOptions, solveMap, viterbi } from '../../src/inference';
import { bruteForce, list, randomGraph, relaxByHighs, scoreOf, seeded } from './factor-graphs';

const RECIPES = {
  pairs: {},
  'pairs with ties': { ties: true },
  'pairs with forbidden entries': { forbidden: 0.2 },
  triples: { arity: 3 },
  'larger tables with ties and forbidden entries': { arity: 4, ties: true, forbidden: 0.2 },
  logic: { arity: 1, rules: 5 },
  'tables and logic': { arity: 3, rules: 3, forbidden: 0.05 },
};
const SCALES = [1, 1e-4, 1e6];
const RELAX = { method: 'relaxation' } as const;

const on = (variable: number) => ({ variable, state: 1 });

/** Neighbours on a cycle of binary variables score 1 for differing. */
const cycle = (length: number) => ({
  variables: list(length, () => 2),
  factors: list(length, (i) => ({ variables: [i, (i + 1) % length], scores: [0, 1, 1, 0] })),
});

/** Random tables on a torus, whose relaxation is far from tight. */
function torus(side: number, states: number, scale = 1) {
  const { uniform } = seeded(side);
  const scores = (length: number) => list(length, () => scale * (2 * uniform() - 1));
  return {
    variables: list(side * side, () => scores(states).map((score) => score / 10)),
    factors: list(side * side, (cell) =>
      [cell - (cell % side) + ((cell + 1) % side), (cell + side) % (side * side)].map((other) => ({
        variables: [cell, other],
        scores: scores(states * states),
      })),
    ).flat(),
  };
}

/** One more pigeon than holes, each hole taking one at most. */
const pigeons = (holes: number) => ({
  variables: list(holes + 1, () => holes),
  factors: list(holes + 1, (a) =>
    list(a, (b) => ({
      variables: [a, b],
      scores: list(holes * holes, (i) => (i % (holes + 1) ? 0 : -Infinity)),
    })),
  ).flat(),
});

describe.each(Object.entries(RECIPES))('%s', (_, recipe) => {
  test('branch and bound equals brute force, and a bound cut short is valid', () => {
    for (let seed = 0; seed < 60; seed++) {
      const scale = SCALES[seed % 3];
      const graph = randomGraph(seed, { ...recipe, scale });
      const best = bruteForce(graph);
      if (best === -Infinity) {
        expect(() => solveMap(graph)).toThrow('permits no assignment');
        continue;
      }
      const { assignment, score, bound, optimal } = solveMap(graph);
      expect(optimal).toBe(true);
      for (const value of [score, bound, scoreOf(graph, assignment)])
        expect(value / scale).toBeCloseTo(best / scale, 4);
      const early = solveMap(graph, { ...RELAX, maxIterations: 1 + (seed % 4) });
      expect(early.bound / scale).toBeGreaterThan(best / scale - 1e-12);
      expect(early.score / scale).toBeCloseTo(scoreOf(graph, early.assignment) / scale, 9);
    }
  });

  test("the relaxation's value equals HiGHS's", async () => {
    for (let seed = 100; seed < 130; seed++) {
      const graph = randomGraph(seed, recipe);
      if (bruteForce(graph) === -Infinity) continue;
      const optimum = await relaxByHighs(graph);
      const { bound, score, converged } = solveMap(graph, RELAX).relaxation;
      expect(converged).toBe(true);
      expect(bound).toBeCloseTo(optimum, 3);
      expect(score).toBeCloseTo(optimum, 3);
    }
  });
});

describe('the relaxation', () => {
  test.each([{}, { ties: true }, { ties: true, forbidden: 0.15 }])('is integral on trees: %o', (recipe) => {
    for (let seed = 0; seed < 100; seed++) {
      const graph = randomGraph(seed, { ...recipe, isTree: true });
      const best = bruteForce(graph);
      if (best === -Infinity) continue;
      const { assignment, score, relaxation } = solveMap(graph, RELAX);
      expect(score).toBeCloseTo(best, 5);
      expect(relaxation.integral).toBe(true);
      expect(relaxation.marginals.map((row) => row.indexOf(1))).toEqual(assignment);
    }
  });

  test('agrees with Viterbi on a long chain with a shared table', () => {
    const { uniform } = seeded(1);
    const [variables, transitions] = [500, 9].map((rows) => list(rows, () => list(9, uniform)));
    const scores = Float64Array.from(transitions.flat());
    const solution = solveMap(
      { variables, factors: list(499, (i) => ({ variables: [i, i + 1], scores })) },
      RELAX,
    );
    expect(solution.score).toBeCloseTo(viterbi(variables, { transitions }).score, 2);
    expect(solution.optimal).toBe(true);
  });

  test('is fractional on a frustrated cycle, and only there', () => {
    const { score, optimal, relaxation } = solveMap(cycle(5), RELAX);
    expect({ score, optimal }).toEqual({ score: 4, optimal: false });
    expect(relaxation).toMatchObject({ integral: false, feasible: true, converged: true });
    expect(relaxation.bound).toBeCloseTo(5, 4);
    for (const amount of relaxation.marginals.flat()) expect(amount).toBeCloseTo(0.5, 4);
    expect(solveMap(cycle(5))).toMatchObject({ score: 4, optimal: true, relaxation: { integral: false } });
    expect(solveMap(cycle(6), RELAX)).toMatchObject({ score: 6, relaxation: { integral: true } });
  });

  test.each([2, 20, 10_000])(
    'has an exactly feasible point after %i iterations at most',
    async (maxIterations) => {
      const graph = torus(4, 5);
      const { marginals, score, bound, feasible, converged } = solveMap(graph, {
        ...RELAX,
        maxIterations,
      }).relaxation;
      expect({ feasible, converged }).toEqual({ feasible: true, converged: maxIterations > 20 });
      for (const row of marginals) expect(row.reduce((sum, amount) => sum + amount)).toBe(1);
      expect(score).toBeLessThan((await relaxByHighs(graph, marginals)) + 1e-5);
      expect(bound).toBeGreaterThan((await relaxByHighs(graph)) - 1e-9);
    },
  );

  test('takes as long whatever the scale', () => {
    const solveAt = (scale: number) => solveMap(torus(6, 4, scale), { ...RELAX, tolerance: 1e-4 }).relaxation;
    const plain = solveAt(1);
    for (const scale of [1e-20, 1e-4, 1e6, 1e25]) {
      expect(solveAt(scale).bound / scale / plain.bound).toBeCloseTo(1, 3);
      expect(solveAt(scale).iterations).toBeLessThan(2 * plain.iterations);
    }
  });
});

describe('solveMap', () => {
  test.each([2, 3])('is not misled by huge penalties in place of -Infinity, arity %i', (arity) => {
    for (let seed = 0; seed < 100; seed++) {
      const text = JSON.stringify(randomGraph(seed, { arity, forbidden: 0.15 }));
      const graph = JSON.parse(text.replaceAll('null', seed % 2 ? '-1e9' : '-1e30'));
      const best = bruteForce(graph);
      const { score, optimal } = solveMap(graph);
      expect(optimal).toBe(true);
      expect(best - score).toBeLessThan(1e-4 * (1 + Math.abs(best)));
    }
  });

  test('keeps a valid bound when the budget runs out, and repeats itself', () => {
    const graph = torus(6, 4);
    const exact = solveMap(graph);
    expect(exact.optimal).toBe(true);
    for (const budget of [0, 500, 3000]) {
      const cut = solveMap(graph, { budget });
      expect(cut.optimal).toBe(false);
      expect(cut.score).toBeLessThanOrEqual(exact.score);
      expect(cut.bound).toBeGreaterThan(exact.score);
      expect(cut.bound).toBeLessThanOrEqual(cut.relaxation.bound);
      expect(solveMap(graph, { budget })).toEqual(cut);
    }
  });

  test('picks the best k of many', () => {
    const gains = list(5000, seeded(2).uniform);
    const factors = [{ atMost: 40, of: list(5000, on) }];
    const { score, optimal } = solveMap({ variables: gains.map((gain) => [0, gain]), factors });
    const best = gains.toSorted((a, b) => b - a).slice(0, 40);
    expect(score).toBeCloseTo(
      best.reduce((sum, gain) => sum + gain),
      4,
    );
    expect(optimal).toBe(true);
  });

  test('takes graphs without variables or factors, constants, and one table in two shapes', () => {
    expect(solveMap({ variables: [], factors: [] })).toMatchObject({
      assignment: [],
      score: 0,
      optimal: true,
    });
    const factors = [{ variables: [], scores: [5] }];
    expect(solveMap({ variables: [[1, 3, 2], 1], factors })).toMatchObject({
      assignment: [1, 0],
      score: 8,
      bound: 8,
    });
    const scores = [0, 0, 0, 1, 0, 0];
    const shaped = [
      [0, 1],
      [2, 3],
    ].map((variables) => ({ variables, scores }));
    expect(solveMap({ variables: Int32Array.of(2, 3, 3, 2), factors: shaped }).assignment).toEqual([
      1, 0, 1, 1,
    ]);
  });

  test('tells an infeasible graph from a budget that is too small', () => {
    expect(() => solveMap(pigeons(4))).toThrow('permits no assignment');
    expect(() => solveMap(pigeons(7), { budget: 100 })).toThrow(LimitError);
    expect(solveMap(pigeons(4), RELAX)).toMatchObject({ score: -Infinity, optimal: false });
    const holes = list(9, (state) => ({ atMost: 1, of: list(10, (variable) => ({ variable, state })) }));
    expect(() => solveMap({ variables: list(10, () => 9), factors: holes }, RELAX)).toThrow(
      'permits no assignment',
    );
  });

  test.each<[unknown, string]>([
    [
      { variables: [0, 2], scores: [] },
      'factors[0].variables[1] must be the index of one of the 2 variables',
    ],
    [{ variables: [1, 1], scores: [] }, 'factors[0] names variable 1 twice'],
    [{ variables: [0, 1], scores: [1, 2] }, "factors[0] has 2 scores, but its variables' states need 2 × 3"],
    [{ variables: [0, 1], scores: [[1], [2]] }, 'factors[0].scores must be flat'],
    [{ variables: [0], scores: [1, NaN] }, 'factors[0].scores[1] must be a number'],
    [{ variables: [0], scores: [Infinity, 1] }, 'factors[0].scores[0] must be a number'],
    [{ variables: [0], scores: [-Infinity, -Infinity] }, 'all of factors[0].scores is -Infinity'],
    [{ variables: [0] }, 'factors[0].scores must be a list, not undefined'],
    [{ oneof: [] }, "factors[0] has the unknown key 'oneof'; did you mean 'oneOf'?"],
    [{ or: [] }, 'factors[0].or is empty'],
    [{ or: [0] }, 'factors[0].or[0] must be { variable, state, negated? }, not 0'],
    [
      { or: [{ variable: 0, state: 2 }] },
      'factors[0].or[0].state must be a state of variable 0, from 0 to 1',
    ],
    [{ or: [{ ...on(0), not: true }] }, "factors[0].or[0] has the unknown key 'not'"],
    [{ atMost: -1, of: [on(0)] }, 'factors[0].atMost must be a whole number from 0'],
    [{ if: [on(0)] }, 'factors[0].implies must be'],
    [null, 'factors[0] must be one of { variables, scores }, { oneOf }'],
  ])('names the fault in %j', (factor, message) => {
    const solve = () => solveMap({ variables: [2, 3], factors: [factor] } as FactorGraph);
    expect(solve).toThrow(InputError);
    expect(solve).toThrow(message);
  });

  test('refuses bad variables and options, and graphs past the limits', () => {
    expect(() => solveMap({ variables: [2, 0], factors: [] })).toThrow(
      'variables[1] must be a number of states',
    );
    expect(() => solveMap({ variables: [1e9], factors: [] })).toThrow(LimitError);
    expect(() => solveMap({ variables: new Int32Array(1_000_001), factors: [] })).toThrow(LimitError);
    expect(() => solveMap(cycle(3), { budjet: 1 } as MapOptions)).toThrow("did you mean 'budget'?");
  });
});
