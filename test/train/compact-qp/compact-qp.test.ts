import { describe, expect, test } from 'vitest';
import { chain, compactQp, LimitError, multiclass, type TrainOptions, train } from '../../../src/index';
import { times } from '../../structures/support';
import { settings } from '../conformance/conformance';
import { enumerate } from '../conformance/objective';
import { chainSubject, labelsOf, randomChains, subjects } from '../conformance/subjects';
import { expectBrackets, fit, optimumOf } from '../support';
import { expectCompactOptimum, solveText } from './compact-qp';

describe.each([
  'multiclass',
  'chain',
  'tagger',
  'one label',
  'no features',
  'duplicate, contradictory and empty examples',
])('%s', (name) => {
  test.each(['hinge, L2', 'hinge, elastic net', 'hinge, L1', 'hinge, Gaussian'])(
    'has the optimum over enumerated outputs, and the solvers reach it: %s',
    async (setting) => {
      const { options, objective } = settings[setting];
      const expected = optimumOf(enumerate(subjects[name]), objective).value;
      expect(await expectCompactOptimum(subjects[name], { learner: 'm3n', ...options })).toBeCloseTo(
        expected,
        4,
      );
    },
  );
});

test.each<TrainOptions>([{}, { C: 5, l2: 2 }, { costs: subjects.multiclass.costs }])(
  'the sparsemax loss brackets the optimum that HiGHS finds, with %j',
  async (options) => {
    const subject = { ...subjects.multiclass, costs: undefined };
    const optimum = solveText(
      await compactQp(subject.structure, subject.examples, { scale: false, ...options }),
    ).ObjectiveValue;
    const { model, passes } = await fit(subject, { ...options, tolerance: 1e-5 });
    expect([model.options.learner, model.report.stop]).toEqual(['sparsemax', 'converged']);
    expectBrackets(passes, optimum);
  },
);

test('a chain too long to enumerate', async () => {
  const labels = labelsOf(3);
  await expectCompactOptimum(chainSubject({ labels }, randomChains({ seed: 3, labels, lengths: [25] })), {
    C: 0.5,
  });
});

test('pairs and minCount leave out the same weights as in training', async () => {
  const whole = await expectCompactOptimum(subjects.tagger, { C: 0.7 });
  for (const options of [{ pairs: 'seen' }, { minCount: 5 }] as const)
    expect(await expectCompactOptimum(subjects.tagger, { C: 0.7, ...options })).toBeGreaterThan(whole + 0.01);
});

test('any string is safe, and the comments lead from a solution to the weights', async () => {
  const names = ['End\nMinimize', '\\ >= 1e30\r', '__proto__', '😀 \ud800 [ x^2 ]'];
  const examples = names.map((name, i) => ({ input: [name], output: names[(i + 1) % 3] }));
  const text = await compactQp(multiclass(), examples, { C: 1 });
  const { Columns } = solveText(text);
  const solved = Array.from(text.matchAll(/^\\ (\S+) (.*)$/gm), ([, name, place]) => ({
    ...JSON.parse(place),
    weight: Columns[name].Primal,
  }));
  expect(solved).toHaveLength(15);
  const model = await train(multiclass(), examples, { C: 1, tolerance: 1e-6 });
  for (const { weight, ...place } of model.weights())
    expect(solved).toContainEqual({ ...place, weight: expect.closeTo(weight, 2) });
});

test.each<[TrainOptions, RegExp]>([
  [{ learner: 'crf' }, /the learner crf/],
  [{ learner: 'perceptron' }, /the learner perceptron/],
  [{ learner: 'maxendnet' }, /the laplace prior/],
  [{ kernel: { kind: 'rbf' } }, /a kernel/],
])('refuses %j', (options, message) =>
  expect(compactQp(subjects.chain.structure, subjects.chain.examples, options)).rejects.toThrow(message),
);

test('min-max refuses a kernel', () =>
  expect(
    train(subjects.chain.structure, subjects.chain.examples, { solver: 'min-max', kernel: { kind: 'rbf' } }),
  ).rejects.toThrow(/min-max cannot go with a kernel/));

test('polytopes that are too large are refused', async () => {
  const labels = labelsOf(300);
  const examples = times(2000, () => ({ input: [['a'], ['b']], output: ['y0', 'y1'] }));
  const error = await train(chain({ labels }), examples, { solver: 'min-max' }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(LimitError);
  expect(error.message).toMatch(/50,000,000 entries.*default solver/);
});

test('so is a text that would be too long', async () => {
  const examples = times(400, () => ({ input: times(50, (i) => `a${i}`), output: 'y0' }));
  await expect(compactQp(multiclass({ labels: labelsOf(600) }), examples)).rejects.toThrow(
    /10,000,000 entries/,
  );
});
