// What must hold between learners, and between a model and its own objective.

import { describe, expect, test } from 'vitest';
import type { TrainOptions } from '../../../src/index';
import { solveByNewton } from '../conformance/newton';
import {
  enumerate,
  keyOf,
  leadOf,
  logSumExp,
  type Objective,
  sum,
  valueAt,
  weightsOf,
} from '../conformance/objective';
import {
  chainSubject,
  labelsOf,
  mapValues,
  randomChains,
  type Subject,
  structures,
  subjects,
} from '../conformance/subjects';
import { EXACT, expectBrackets, expectClose, fit, optimumOf, SOLVERS } from '../support';

const labels = labelsOf(3);
const STEP = 1e-5;

const slopesOf = (value: (point: number[]) => number, point: number[]) =>
  point.map((x, k) => (value(point.with(k, x + STEP)) - value(point.with(k, x - STEP))) / (2 * STEP));

async function learn(subject: Subject, options: TrainOptions) {
  const { model, passes } = await fit(subject, options);
  return { model, passes, weights: weightsOf(model, subject, enumerate(subject).terms) };
}

describe.each(Object.entries(structures))('%s', (_, make) => {
  const subject = make({ seed: 11, labels });
  const problem = enumerate(subject);

  test('marginals are the finite differences of log Z', async () => {
    const { model } = await fit(subject, { learner: 'crf', C: 3 });
    for (const { input } of subject.examples) {
      const outputs = subject.outputs(input);
      const scores = outputs.map((output) => model.score(input, output));
      [model.marginals(input)].flat().forEach((marginals, node) => {
        const logZ = (bumps: number[]) =>
          logSumExp(scores.map((score, z) => score + bumps[labels.indexOf([outputs[z]].flat()[node])]));
        expectClose(
          labels.map((label) => marginals[label]),
          slopesOf(logZ, [0, 0, 0]),
          1e-5,
        );
      });
    }
  });

  test.each(SOLVERS.log)('the CRF of %s is stationary, by finite differences', async (solver) => {
    const objective: Objective = { loss: 'log', C: 1, penalty: { l1: 0, l2: 1 } };
    const { weights } = await learn(subject, {
      learner: 'crf',
      C: 1,
      solver,
      tolerance: 1e-7,
      maxPasses: 300,
    });
    const slopes = slopesOf((point) => valueAt(problem, objective, point), weights);
    expect(Math.hypot(...slopes)).toBeLessThan(0.01);
  });

  test('an unregularised CRF stops at its optimum, and reports no gap', async () => {
    // With every output seen, no weight runs off to infinity.
    const rivals = subject.examples.flatMap(({ input }) =>
      subject.outputs(input).map((output) => ({ input, output, weight: 0.02 })),
    );
    const noisy = { ...subject, examples: [...subject.examples, ...rivals] };
    const objective: Objective = { loss: 'log', C: 1, penalty: { l1: 0, l2: 1e-8 } };
    const { value } = optimumOf(enumerate(noisy), objective);
    const { report } = (await fit(noisy, { learner: 'crf', C: 1, l2: 0 })).model;
    expect(report).toMatchObject({ stop: 'converged', dual: null, gap: null, certificate: 'none' });
    expect(report.primal / value).toBeCloseTo(1, 4);
  });

  test.each(SOLVERS.hinge)('Gaussian MaxEnDNet is the M3N: %s', async (solver) => {
    const m3n = await learn(subject, { solver, learner: 'm3n' });
    const maxendnet = await learn(subject, { solver, learner: 'maxendnet', prior: { kind: 'gaussian' } });
    expect(maxendnet.weights).toEqual(m3n.weights);
    expect(maxendnet.model.report).toEqual(m3n.model.report);
  });

  test('variational Laplace at (λ, C) has the weights of exact Laplace at (4λ, 2C)', async () => {
    const laplace = async (lambda: number, C: number, method: 'exact' | 'variational') =>
      (
        await learn(subject, {
          ...EXACT,
          learner: 'maxendnet',
          C,
          prior: { kind: 'laplace', lambda, method },
        })
      ).weights;
    const expected = solveByNewton(problem, { loss: 'hinge', C: 0.6, penalty: { lambda: 8 } });
    expectClose(await laplace(2, 0.3, 'variational'), expected, 5e-3);
    expectClose(await laplace(8, 0.6, 'exact'), expected, 5e-3);
  });

  test.each([
    ['hinge', 'smo', 1],
    ['hinge', 'smo', 0],
    ['hinge', 'cutting-plane', 1],
    ['log', 'frank-wolfe', 1],
    ['log', 'lbfgs', 1],
    ['log', 'lbfgs', 0],
  ] as const)('L1 gives exact zeros: %s loss, %s, l2 = %d', async (loss, solver, l2) => {
    const objective = { loss, C: 0.7, penalty: { l1: 0.83, l2 } };
    const learner = loss === 'log' ? 'crf' : 'm3n';
    const { model } = await fit(subject, { ...EXACT, maxPasses: 500, learner, solver, C: 0.7, l1: 0.83, l2 });
    const weights = weightsOf(model, subject, problem.terms);
    // Newton's method ends inside the set of optima, so what is zero there is zero at every optimum.
    const zeros = solveByNewton(problem, objective).flatMap((w, k) => (Math.abs(w) < 1e-6 ? [k] : []));
    expect(zeros.length).toBeGreaterThan(2);
    // Where |η| = l1 at the optimum, a weight only tends to zero.
    expect(zeros.filter((k) => Math.abs(weights[k]) > 1e-3)).toEqual([]);
    expect(zeros.filter((k) => weights[k] === 0).length).toBeGreaterThan(zeros.length / 2);
    expect(weights.some((w) => Math.abs(w) > 0.05)).toBe(true);
  });

  test('the perceptron is the plain averaged one, for some order of visits', async () => {
    const few = { ...subject, costs: undefined, examples: subject.examples.slice(1, 3) };
    const { terms, examples } = enumerate(few);
    const { model } = await fit(few, { learner: 'perceptron', maxPasses: 2 });
    const weights = weightsOf(model, few, terms);
    // Each order of each pass, and each way to break a tie.
    const averages = (w: number[], total: number[], visits: number[], count: number): number[][] => {
      if (count === 2 * model.report.passes) return [total.map((item) => item / count)];
      if (visits.length === 0)
        return [
          [0, 1],
          [1, 0],
        ].flatMap((order) => averages(w, total, order, count));
      const { weight, rivals } = examples[visits[0]];
      const top = Math.max(...rivals.map((rival) => leadOf(rival, w)));
      return rivals
        .filter((rival) => leadOf(rival, w) > top - 1e-9)
        .flatMap(({ change }) => {
          const next = [...w];
          for (const [k, value] of change) next[k] -= weight * value;
          return averages(
            next,
            total.map((item, k) => item + next[k]),
            visits.slice(1),
            count + 1,
          );
        });
    };
    const zeros = terms.map(() => 0);
    const distances = averages(zeros, zeros, [], 0).map((average) =>
      sum(average.map((w, k) => Math.abs(w - weights[k]))),
    );
    expect(distances.reduce((a, b) => Math.min(a, b))).toBeLessThan(1e-4);
    expect(Math.hypot(...weights)).toBeGreaterThan(0.5);
    expect(model.report).toMatchObject({ primal: null, dual: null, gap: null, certificate: 'none' });
  });
});

test('the perceptron stops at a pass without a mistake, and only there', async () => {
  const stopOf = async (name: string) => (await fit(subjects[name], { learner: 'perceptron' })).model.report;
  expect(await stopOf('one example')).toMatchObject({ stop: 'converged' });
  expect(await stopOf('duplicate, contradictory and empty examples')).toMatchObject({
    stop: 'max-passes',
    passes: 20,
  });
});

describe.each([...Object.keys(structures), '40 labels', '36 transitions'])("pairs: 'seen', %s", (name) => {
  const subject = subjects[name];
  const taught = subject.examples.filter(({ weight }) => weight !== 0);
  const seen = new Set(taught.flatMap(({ input, output }) => subject.terms(input, output).map(keyOf)));
  // A dense vector keeps all of its weights.
  const hasWeight = (term) => seen.has(keyOf(term)) || term.attribute.includes('#');
  const problem = enumerate(subject, hasWeight);
  const unseen = enumerate(subject).terms.filter((term) => !hasWeight(term));

  test.each(['hinge', 'log'] as const)('%s loss', async (loss) => {
    const { value } = optimumOf(problem, { loss, C: 0.7, penalty: { l1: 0, l2: 1 } });
    for (const solver of SOLVERS[loss]) {
      const learner = loss === 'log' ? 'crf' : 'm3n';
      const { model, passes } = await fit(subject, {
        learner,
        solver,
        C: 0.7,
        pairs: 'seen',
        maxPasses: 300,
      });
      expectBrackets(passes, value);
      expect(model.report.primal, solver).toBeLessThan(1.03 * value);
      expect(Math.hypot(...weightsOf(model, subject, unseen))).toBeLessThan(1e-6);
    }
  });
});

test.each<TrainOptions>([
  ...SOLVERS.hinge.flatMap((solver) => [{ solver }, { solver, l1: 0.05 }]),
  ...SOLVERS.log.flatMap((solver) =>
    [{}, { l1: 0.3, l2: 0 }].map((l1) => ({ learner: 'crf' as const, solver, ...l1 })),
  ),
  { l1: 0.05, l2: 0 },
  { learner: 'maxendnet' },
  { learner: 'maxendnet', prior: { kind: 'laplace', method: 'variational' } },
  { learner: 'perceptron' },
])('negating features only negates their weights: %j', async (options) => {
  const signOf = (attribute: string) => (attribute === 'a' || attribute === 'v#0' ? -1 : 1);
  const examples = randomChains({ seed: 12, labels, lengths: [3, 2, 3, 3, 2, 3] });
  const negate = (node) => mapValues(node, (value, attribute) => signOf(attribute) * value);
  const subject = chainSubject({ labels }, examples);
  const mirror = chainSubject(
    { labels },
    examples.map((example) => ({ ...example, input: example.input.map(negate) })),
  );
  const plain = await learn(subject, { ...options, maxPasses: 20 });
  const negated = await learn(mirror, { ...options, maxPasses: 20 });
  const signs = enumerate(subject).terms.map(({ attribute }) => signOf(attribute));
  expect(negated.model.report).toEqual(plain.model.report);
  expectClose(
    negated.weights,
    plain.weights.map((w, k) => signs[k] * w),
    1e-6,
  );
});
