import { describe, expect, test } from 'vitest';
import { bestTree, nBestTrees, treeMarginals } from '../../src/inference/index';
import { draws, failureOf, times } from '../structures/support';
import { logSumExp, sum } from '../train/conformance/objective';
import { allTrees, isProjective, isTree } from './all-trees';

const tableOf = (length, draw) => times(length, (word) => times(length + 1, (head) => draw(word + 1, head)));
const scoreOf = (scores, heads) => sum(heads.map((head, i) => scores[i][head]));

const kinds = {
  ordinary: ({ uniform }) => 6 * uniform() - 3,
  ties: ({ below }) => below(2),
  'of ±100': ({ uniform }) => 200 * uniform() - 100,
  'of ±1e6': ({ uniform, pick }) => pick([-1e6, 1e6]) + uniform(),
  'with forbidden arcs': ({ uniform }) => (uniform() < 0.45 ? -Infinity : uniform()),
};

describe.each([false, true])('projective: %s', (projective) => {
  test.each(Object.entries(kinds))('agrees with enumeration on scores %s', async (_, draw) => {
    const random = draws(7);
    for (let round = 0; round < 60; round++) {
      const length = 1 + (round % 5);
      const scores = tableOf(length, () => draw(random));
      const choose = () => random.pick([null, null, times(3, () => random.below(length + 1))]);
      const allowed = round % 3 === 0 ? times(length, choose) : undefined;
      const options = { projective, allowed };
      const trees = allTrees(length, projective)
        .filter((heads) => heads.every((head, i) => allowed?.[i]?.includes(head) ?? true))
        .map((heads) => ({ heads, score: scoreOf(scores, heads) }))
        .filter(({ score }) => score > -Infinity)
        .sort((a, b) => b.score - a.score);
      if (trees.length === 0) {
        for (const run of [bestTree, treeMarginals])
          expect((await failureOf(() => run(scores, options))).message).toMatch(/every tree/);
        continue;
      }
      expect(bestTree(scores, options).score).toBeCloseTo(trees[0].score, 6);
      const ranked = nBestTrees(scores, Infinity, options);
      expect(ranked.map(({ output }) => `${output}`).sort()).toEqual(
        trees.map(({ heads }) => `${heads}`).sort(),
      );
      const errors = ranked.map(({ output }, rank) => Math.abs(scoreOf(scores, output) - trees[rank].score));
      expect(Math.max(...errors)).toBeLessThan(1e-6);

      const logZ = logSumExp(trees.map(({ score }) => score));
      const found = treeMarginals(scores, options);
      expect(found.logZ).toBeCloseTo(logZ, 6);
      const expected = tableOf(length, (word, head) =>
        sum(trees.map(({ heads, score }) => (heads[word - 1] === head ? Math.exp(score - logZ) : 0))),
      ).flat();
      expect(Math.max(...found.marginals.flat().map((p, i) => Math.abs(p - expected[i])))).toBeLessThan(1e-7);
    }
  });

  test.each([1, 2, 9, 60])('zero scores count the trees of %i words', (n) => {
    const logChoose = (a, b) => sum(times(b, (i) => Math.log((a - i) / (i + 1))));
    const logCount = projective ? logChoose(3 * n - 2, n - 1) - Math.log(n) : (n - 1) * Math.log(n);
    expect(
      treeMarginals(
        tableOf(n, () => 0),
        { projective },
      ).logZ,
    ).toBeCloseTo(logCount, 8);
  });

  test('a long sentence gets a tree, and sharp marginals that agree with it', () => {
    const { uniform } = draws(3);
    const scores = tableOf(80, () => 2e6 * uniform() - 1e6);
    const { output, score } = bestTree(scores, { projective });
    const { marginals, logZ } = treeMarginals(scores, { projective });
    expect([isTree(output), isProjective(output)]).toEqual([true, projective]);
    expect(logZ).toBeCloseTo(score, 3);
    for (const [i, head] of output.entries()) expect(marginals[i][head]).toBeCloseTo(1, 5);
    for (const row of marginals) expect(sum(row)).toBeCloseTo(1, 5);
  });

  test.each([1, 30, 140])(
    'a constant on the root changes no marginal of 70 words scored over a range of %i',
    (size) => {
      const { uniform } = draws(size);
      const scores = tableOf(70, () => size * (uniform() - 0.5));
      const shifted = scores.map(([root, ...rest]) => [root + 1000, ...rest]);
      const [plain, far] = [scores, shifted].map((table) => treeMarginals(table, { projective }));
      expect(far.logZ - plain.logZ).toBeCloseTo(1000, 7);
      const expected = far.marginals.flat();
      expect(Math.max(...plain.marginals.flat().map((p, i) => Math.abs(p - expected[i])))).toBeLessThan(1e-8);
    },
  );

  test('a mask of −1e30 acts as −Infinity', () => {
    const { uniform } = draws(5);
    const plain = tableOf(5, (word, head) => ((word === 3) === (head === 0) ? uniform() : -Infinity));
    const masked = plain.map((row) => row.map((score) => Math.max(score, -1e30)));
    expect(bestTree(masked, { projective })).toEqual(bestTree(plain, { projective }));
    expect(treeMarginals(masked, { projective }).logZ).toBeCloseTo(
      treeMarginals(plain, { projective }).logZ,
      9,
    );
  });
});

test('takes a matrix, and no words', () => {
  const scores = { data: Float32Array.of(0, 9, 1, 2, 0, 9), columns: 3 };
  expect(bestTree(scores)).toEqual({ output: [2, 0], score: 3 });
  expect(treeMarginals(scores).marginals.data[2]).toBeCloseTo(1 / (1 + Math.exp(-3)), 6);
  expect(nBestTrees([], 3)).toEqual([{ output: [], score: 0 }]);
  expect(nBestTrees(scores, 0)).toEqual([]);
  expect(treeMarginals([])).toEqual({ marginals: [], logZ: 0 });
});

test.each([
  [
    () => bestTree(times(2, () => [0, 0])),
    'input',
    /a column for the root and for each word, not 2 rows and 2/,
  ],
  [() => bestTree([[Number.NaN, 0]]), 'input', /scores\[0\]\[0\] must be a number/],
  [() => bestTree([[0, 0]], { allowed: [2] }), 'input', /position 0: a head must be 0 .* not 2/],
  [() => bestTree([[0, 0]], { allowed: [[]] }), 'input', /an empty list/],
  [() => bestTree([[0, 0]], { projectve: true }), 'option', /did you mean 'projective'/],
  [() => bestTree({ data: new Float32Array(1001 * 1002), columns: 1002 }), 'limit', /the limit is 1000/],
  [
    () =>
      nBestTrees(
        tableOf(200, () => 0),
        5000,
      ),
    'limit',
    /at most 126 trees/,
  ],
  [
    () =>
      nBestTrees(
        tableOf(12, () => 0),
        Infinity,
      ),
    'limit',
    /nBest returns at most 1000000/,
  ],
])('refuses bad input %#', async (work, code, message) => {
  expect(await failureOf(work)).toMatchObject({ code, message: expect.stringMatching(message) });
});
