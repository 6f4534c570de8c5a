import { describe, expect, test } from 'vitest';
import { calibrate, evaluate, type TrainOptions, train } from '../../src/index';
import { failureOf, times } from '../structures/support';
import { chainSubject, labelsOf, randomChains } from './conformance/subjects';
import { fit, SOLVERS } from './support';

const labels = labelsOf(3);
const subject = chainSubject({ labels }, randomChains({ seed: 41, labels, lengths: times(10, () => 3) }));
const validation = randomChains({ seed: 42, labels, lengths: times(30, () => 3) });

const settings: TrainOptions[] = [
  ...SOLVERS.hinge.map((solver) => ({ solver, C: 5 })),
  ...SOLVERS.log.map((solver) => ({ learner: 'crf' as const, solver, C: 5 })),
  { l1: 0.1, l2: 0, C: 5 },
  { kernel: { kind: 'rbf' }, C: 5 },
  { learner: 'perceptron' },
];

const scoresOf = (model) => validation.map(({ input, output }) => model.score(input, output));

describe.each(settings)('%j', (setting) => {
  const options = { ...setting, tolerance: 0, maxPasses: 8 };

  test('validation scores each pass, and changes no weight', async () => {
    const { model, passes } = await fit(subject, { ...options, validation });
    expect(scoresOf(model)).toEqual(scoresOf((await fit(subject, options)).model));
    for (const maxPasses of [3, 8]) {
      const soFar = (await fit(subject, { ...options, maxPasses })).model;
      expect(passes[maxPasses - 1].validation).toBe(evaluate(soFar, validation).f1);
    }
  });

  test('keepBest gives the last of the best passes, with its own report', async () => {
    const { model, passes } = await fit(subject, { ...options, validation, keepBest: true });
    const top = Math.max(...passes.map((pass) => pass.validation));
    const { pass, primal, dual } = passes.findLast((pass) => pass.validation === top);
    expect(evaluate(model, validation).f1).toBe(top);
    expect(model.report).toMatchObject({
      passes: pass,
      primal,
      dual,
      stop: pass < 8 ? 'stopped' : 'max-passes',
    });
  });
});

test('keepBest can go back to the first pass', async () => {
  const early = (await fit(subject, { C: 5, maxPasses: 1 })).model;
  const agreeing = validation.map(({ input }) => ({ input, output: early.predict(input) }));
  const { model, passes } = await fit(subject, { C: 5, validation: agreeing, keepBest: true });
  expect(passes.at(-1).validation).toBeLessThan(1);
  expect([model.report.passes, evaluate(model, agreeing).f1]).toEqual([1, 1]);
});

test('validation, from any iterable, calibrates a model that is no CRF', async () => {
  async function* stream() {
    yield* validation;
  }
  const plain = (await fit(subject, {})).model;
  const { model } = await fit(subject, { validation: stream() });
  expect(model.temperature).toBe(calibrate(plain, validation).temperature);
  expect((await fit(subject, { learner: 'crf', validation })).model.temperature).toBe(1);
});

test('a fault in the validation examples says that it is there', async () => {
  const failure = (held) => failureOf(() => train(subject.structure, subject.examples, { validation: held }));
  expect((await failure([])).message).toMatch(/validation: there are no examples/);
  expect((await failure(3)).message).toMatch(/validation/);
  expect((await failure([validation[0], { ...validation[1], output: [] }])).message).toMatch(
    /example 1: validation/,
  );
});

test('labels that training never saw do not cost the model', async () => {
  const strange = validation.map(({ input }) => ({ input, output: input.map(() => 'other') }));
  const { model, passes } = await fit(subject, { validation: [validation[0], ...strange] });
  expect(passes.at(-1).validation).toBeLessThan(0.1);
  expect(model.temperature).toBeGreaterThan(0);
});
