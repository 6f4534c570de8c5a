// The marginals of transitions are summed a stretch of steps at a time, so a chain must be long to have several.

import { expect, test } from 'vitest';
import { keyOf, logSumExp, sum, weightsOf } from '../conformance/objective';
import {
  chainSubject,
  labelsOf,
  randomChains,
  randomSentences,
  type Subject,
  type Term,
  taggerSubject,
} from '../conformance/subjects';
import { fit } from '../support';

const labels = labelsOf(3);
const recipe = { seed: 31, labels, lengths: [600] };
const C = 0.05;
const STEP = 1e-5;

/** The CRF's objective on the subject's one chain, by the forward algorithm in f64. */
function objectiveOf(subject: Subject<unknown[], string[]>) {
  const [{ input, output }] = subject.examples;
  const terms: Term[] = [];
  const indices = new Map<string, number>();
  const indexed = (start: number, path: string[]) =>
    subject.terms(input.slice(start, start + path.length), path).map((term) => {
      if (!indices.has(keyOf(term))) indices.set(keyOf(term), terms.push(term) - 1);
      return [indices.get(keyOf(term)), term.value];
    });
  const truth = indexed(0, output);
  const nodes = input.map((_, at) => labels.map((label) => indexed(at, [label])));
  const pairs = input
    .slice(1)
    .map((_, at) => labels.map((to) => labels.map((from) => indexed(at, [from, to]))));
  const value = (weights: number[]) => {
    const score = (uses: number[][]) => uses.reduce((total, use) => total + use[1] * weights[use[0]], 0);
    let alphas = nodes[0].map(score);
    for (const [at, table] of pairs.entries()) {
      // A pair's terms include those of its first node.
      const before = alphas.map((alpha, from) => alpha - score(nodes[at][from]));
      alphas = table.map((column) => logSumExp(column.map((uses, from) => before[from] + score(uses))));
    }
    return sum(weights.map((w) => (w * w) / 2)) + C * (logSumExp(alphas) - score(truth));
  };
  return { terms, value };
}

test.each([
  ['one table of transitions', chainSubject({ labels }, randomChains(recipe))],
  ['a table for each step', taggerSubject({ labels }, randomSentences(recipe))],
])('a CRF on 600 positions is stationary, by finite differences: %s', async (_, subject) => {
  const { terms, value } = objectiveOf(subject);
  const { model } = await fit(subject, {
    learner: 'crf',
    solver: 'lbfgs',
    C,
    tolerance: 1e-7,
    maxPasses: 200,
  });
  const weights = weightsOf(model, subject, terms);
  const optimum = value(weights);
  expect(model.report.primal / optimum).toBeCloseTo(1, 5);
  expect(model.report.dual / optimum).toBeCloseTo(1, 4);
  const slopes = weights.map((w, k) => (value(weights.with(k, w + STEP)) - optimum) / STEP);
  expect(Math.hypot(...slopes)).toBeLessThan(0.02);
});
