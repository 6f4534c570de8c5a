import { beforeAll, describe, expect, test } from 'vitest';
import { calibrate, type Grammar, grammar, type Model, train } from '../../../src/index';
import { logSumExp, sum } from '../../train/conformance/objective';
import { failureOf } from '../support';
import { allTrees, analyse, exampleOf, show, TANGLED, treeOf } from './support';

const treebank = TANGLED.map(({ output }) => output);
let model: Model<Grammar>;
beforeAll(async () => {
  model = await train(grammar(), TANGLED, { learner: 'crf', C: 0.3 });
});

const has = (tree, { start, end, label }) =>
  analyse(tree).brackets.some(
    (own) => own.start === start && own.end === end && own.label === (label ?? own.label),
  );

describe.each([
  ['b', []],
  ['a b a', []],
  ['b a c b', []],
  ['a b a b', [{ start: 0, end: 2 }]],
  [
    'a b a b',
    [
      { start: 0, end: 3, label: 'X' },
      { start: 1, end: 2, label: 'Y' },
    ],
  ],
  [
    'a b b a b',
    [
      { start: 1, end: 4, label: 'X' },
      { start: 0, end: 5, label: 'Y' },
    ],
  ],
])('%s, with the brackets %j', (text, allowed) => {
  const words = text.split(' ');
  const every = allTrees(words, treebank);
  const trees = every.filter((tree) => allowed.every((bracket) => has(tree, bracket)));
  const constraints = { allowed };
  let scores: number[];
  const shareOf = (test) =>
    sum(trees.map((tree, i) => (test(tree) ? Math.exp(scores[i] - logSumExp(scores)) : 0)));
  beforeAll(() => {
    scores = trees.map((tree) => model.score(words, tree));
  });

  test('nBest lists each tree once, in order, and predict gives the first', () => {
    const ranked = model.nBest(words, Infinity, constraints);
    expect(ranked.map(({ output }) => show(output)).sort()).toEqual(trees.map(show).sort());
    const sorted = [...scores].sort((a, b) => b - a);
    for (const [rank, { output, score }] of ranked.entries()) {
      expect(score).toBeCloseTo(sorted[rank], 4);
      expect(score).toBeCloseTo(model.score(words, output), 4);
    }
    expect(model.predict(words, constraints)).toEqual(ranked[0].output);
  });

  test('marginals and probabilities are those of the enumeration', () => {
    const marginals = model.marginals(words, constraints);
    const firsts = (tree) => analyse(tree).brackets.filter(({ label }) => label.length === 1);
    const expected = sum(
      trees.map((tree, i) => firsts(tree).length * Math.exp(scores[i] - logSumExp(scores))),
    );
    expect(sum(marginals.map(({ probability }) => probability))).toBeCloseTo(expected, 4);
    for (const bracket of marginals) {
      const share = shareOf((tree) => has(tree, bracket));
      expect(bracket.probability).toBeCloseTo(share, 5);
      expect(model.probability(words, bracket, constraints)).toBeCloseTo(share, 5);
    }
    for (const tree of [...trees.slice(0, 5), ...every.slice(-5)])
      expect(model.probability(words, tree, constraints)).toBeCloseTo(
        shareOf((other) => other === tree),
        5,
      );
  });

  test('explain adds up to the score', () => {
    const records = model.explain(words, constraints);
    expect(sum(records.map(({ contribution }) => contribution))).toBeCloseTo(Math.max(...scores), 4);
    const best = model.predict(words, constraints);
    expect(records.filter((record) => record.label !== null && !has(best, record))).toEqual([]);
  });
});

test('constraints hold for one call alone', async () => {
  const words = ['a', 'b', 'a'];
  const free = model.marginals(words);
  const crossing = [
    { start: 0, end: 2 },
    { start: 1, end: 3 },
  ];
  expect(model.probability(words, crossing)).toBe(0);
  expect((await failureOf(() => model.predict(words, { allowed: crossing }))).message).toMatch(/no output/);
  expect(model.marginals(words)).toEqual(free);
});

test('a tree that the grammar lacks has no score and no probability', async () => {
  const tree = treeOf('(Y a b)');
  expect(model.probability(['a', 'b'], tree)).toBe(0);
  expect((await failureOf(() => model.score(['a', 'b'], tree))).message).toMatch(
    /no rule root \[Y\]|no rule Y → <word> <word>/,
  );
});

test('calibrate finds the temperature under which held-out trees are most likely', async () => {
  const hinge = await train(grammar(), TANGLED);
  const held = ['(X a (X b a))', '(X b a)', '(X (X a b) b)', '(X (X a a) a)', '(X (Y b) (X a a))']
    .map(exampleOf)
    .filter(({ input, output }) => allTrees(input, treebank).map(show).includes(show(output)));
  const { temperature } = calibrate(hinge, [...held, exampleOf('(Z a b)')]);
  const likelihood = (at) =>
    sum(
      held.map(
        ({ input, output }) =>
          hinge.score(input, output) / at -
          logSumExp(allTrees(input, treebank).map((tree) => hinge.score(input, tree) / at)),
      ),
    );
  expect(likelihood(temperature)).toBeGreaterThan(
    Math.max(likelihood(1.05 * temperature), likelihood(temperature / 1.05)),
  );
});
