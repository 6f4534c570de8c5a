// Second order under a few templates and a pruner that keeps every arc, against HiGHS and enumeration.

import loadHighs from 'highs';
import { expect, test, vi } from 'vitest';
import { dependencyTree, train } from '../../../src/index';
import { penaltyOf, sum } from '../../train/conformance/objective';
import { firstOrderTerms, pairsOf, treeLoss } from './subject';
import { allOutputs, randomTrees } from './support';

vi.mock('../../../src/structures/dependency/built-in-features', async (original) => {
  const { FEW_FEATURES } = await import('./few-features');
  const none = Object.fromEntries(Object.keys(FEW_FEATURES.templates).map((group) => [group, []]));
  return {
    ...(await original<object>()),
    secondOrderFeatures: () => FEW_FEATURES,
    prunerFeatures: () => ({ ...FEW_FEATURES, templates: none }),
  };
});

const highs = await loadHighs();
const labels = ['x', 'y'];
const examples = randomTrees(3, [3, 4, 2, 3, 1, 4, 3, 3], labels);
const C = 0.7;
const signed = (value, name) => `${value < 0 ? '-' : '+'} ${Math.abs(value).toFixed(12)} ${name}`;

function scorerOf(model) {
  const weights = new Map(Array.from(model.weights(), (w) => [`${w.attribute}/${w.label}`, w.weight]));
  return (terms) =>
    sum(terms.map((term) => term.value * (weights.get(`${term.attribute}/${term.labels}`) ?? 0)));
}

const fullScore = (score, input, output) =>
  score([...firstOrderTerms(input, output), ...pairsOf(input, output.heads).flatMap(({ terms }) => terms)]);

/** The maximum over mixtures of trees, with each pair tied to its two arcs alone. */
function relaxedHinge(score, { input, output: truth }, projective = false) {
  const outputs = allOutputs(input.length, truth.labels && labels, projective);
  const trees = allOutputs(input.length, undefined, projective).map(({ heads }) => ({
    heads,
    value: Math.max(
      ...outputs
        .filter((o) => `${o.heads}` === `${heads}`)
        .map((o) => score(firstOrderTerms(input, o)) + treeLoss(truth, o)),
    ),
  }));
  const pairs = new Map();
  for (const { heads } of trees)
    for (const { words, terms } of pairsOf(input, heads))
      pairs.set(words.map((word) => `a${word}h${heads[word - 1]}`).join('_'), score(terms));
  const holding = (word, head) =>
    trees.flatMap(({ heads }, t) => (heads[word - 1] === head ? [`- t${t}`] : []));
  const arcs = new Set([...pairs.keys()].flatMap((pair) => pair.split('_')));
  const text = [
    'Maximize',
    ...trees.map(({ value }, t) => signed(value, `t${t}`)),
    ...[...pairs].map(([pair, value]) => signed(value, pair)),
    'Subject To',
    `${trees.map((_, t) => `+ t${t}`).join(' ')} = 1`,
    ...[...arcs].map((arc) => `${arc} ${holding(Number(arc[1]), Number(arc[3])).join(' ')} = 0`),
    ...[...pairs.keys()].flatMap((pair) => {
      const [a, b] = pair.split('_');
      return [`${pair} - ${a} <= 0`, `${pair} - ${b} <= 0`, `${pair} - ${a} - ${b} >= -1`];
    }),
    'End',
  ].join('\n');
  const { Status, ObjectiveValue } = highs.solve(text, { output_flag: false });
  expect(Status).toBe('Optimal');
  return ObjectiveValue - fullScore(score, input, truth);
}

const laplace = { learner: 'maxendnet', prior: { kind: 'laplace', lambda: 3 } };

test.each([
  [{ solver: 'smo' }, { l1: 0, l2: 1 }],
  [{ solver: 'frank-wolfe' }, { l1: 0, l2: 1 }],
  [
    { solver: 'cutting-plane', l1: 0.1 },
    { l1: 0.1, l2: 1 },
  ],
  [laplace, { lambda: 3 }],
])('%j certifies the relaxed objective', async (options, penalty) => {
  const model = await train(dependencyTree({ order: 2 }), examples, { ...options, C, tolerance: 2e-3 });
  const { primal, dual, integral } = model.report;
  const score = scorerOf(model);
  const regulariser = sum(Array.from(model.weights(), ({ weight }) => penaltyOf(penalty, weight)));
  const value = regulariser + C * sum(examples.map((example) => relaxedHinge(score, example)));
  expect(model.report).toMatchObject({ stop: 'converged', certificate: 'relaxed', replaced: 0 });
  expect(value).toBeLessThanOrEqual(primal + 1e-4);
  expect(value).toBeGreaterThanOrEqual(dual - 1e-4);
  expect(integral).toBeGreaterThan(0);
  // At the optimum a fractional output only ties with trees, and the average of `smo` can fall on their side.
  if (options.solver !== 'smo') expect(integral).toBeLessThan(1);
});

test.each([false, true])(
  'certifies it for trees with nested cycles to break, projective: %s',
  async (projective) => {
    const longer = randomTrees(5, [5, 5, 5, 4], undefined, projective);
    const model = await train(dependencyTree({ order: 2, projective }), longer, { C, tolerance: 2e-3 });
    const score = scorerOf(model);
    const regulariser = sum(Array.from(model.weights(), ({ weight }) => weight ** 2 / 2));
    const value = regulariser + C * sum(longer.map((example) => relaxedHinge(score, example, projective)));
    expect(model.report.stop).toBe('converged');
    expect(value).toBeLessThanOrEqual(model.report.primal + 1e-4);
    expect(value).toBeGreaterThanOrEqual(model.report.dual - 1e-4);
  },
);

test.each([false, true])('scores and predicts as enumeration does, projective: %s', async (projective) => {
  const model = await train(dependencyTree({ order: 2, projective }), examples, { C });
  const score = scorerOf(model);
  const misses = randomTrees(9, Array(20).fill(4), labels).filter(({ input }) => {
    const guess = model.predict(input);
    expect(model.score(input, guess)).toBeCloseTo(fullScore(score, input, guess), 5);
    const best = Math.max(...allOutputs(4, labels, projective).map((each) => fullScore(score, input, each)));
    return fullScore(score, input, guess) < best - 1e-3;
  });
  // A fractional solution is rounded, which may miss.
  expect(misses.length).toBeLessThanOrEqual(3);
});
