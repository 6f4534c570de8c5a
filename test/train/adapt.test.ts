import { describe, expect, test } from 'vitest';
import { chain, load, multiclass, tagger, train } from '../../src/index';
import { recipes, tagged } from '../structures/support';
import { enumerate, valueAt, weightsOf } from './conformance/objective';
import { labelsOf, structures } from './conformance/subjects';
import { expectBrackets, expectClose, fit, optimumOf, roundingOf, SOLVERS } from './support';

const SHIFTS = {
  'the same labels': [3, 3],
  'new labels': [3, 5],
};

describe.each(Object.entries(structures))('%s', (name, make) => {
  // Rows of more than 32 states are lists.
  const shifts = { ...SHIFTS, ...(name === 'multiclass' && { 'rows that become lists': [30, 40] }) };

  describe.each(Object.entries(shifts))('new attributes and %s', async (_, [oldCount, newCount]) => {
    const before = make({ seed: 31, labels: labelsOf(oldCount), attributes: ['a', 'b', 'old'] });
    const whole = make({ seed: 32, labels: labelsOf(newCount), attributes: ['new', 'b', 'a'] });
    const after = { ...whole, examples: whole.examples.slice(0, 5) };
    const problem = enumerate(after);
    const adapt = load((await fit(before, { C: 1 })).model.save());
    const mean = weightsOf(adapt, after, problem.terms);
    const oldTerms = enumerate(before).terms;
    const untouched = oldTerms.filter(({ attribute }) => attribute === 'old');

    test.each(['hinge', 'log'] as const)('every solver of the %s loss finds the optimum', async (loss) => {
      for (const l2 of [1, 2.5]) {
        const objective = { loss, C: 0.4, penalty: { l1: 0, l2 }, mean };
        const { value } = optimumOf(problem, objective);
        for (const solver of SOLVERS[loss]) {
          const learner = loss === 'log' ? 'crf' : 'm3n';
          const { model, passes } = await fit(after, { adapt, learner, solver, C: 0.4, l2, maxPasses: 400 });
          expectBrackets(passes, value);
          expect(model.report.primal, solver).toBeLessThan(1.02 * value);
          const recomputed = valueAt(problem, objective, weightsOf(model, after, problem.terms));
          expect(Math.abs(model.report.primal - recomputed), solver).toBeLessThan(roundingOf(value));
          expectClose(weightsOf(model, before, untouched), weightsOf(adapt, before, untouched), 1e-5);
        }
      }
    });

    test.each([
      ...SOLVERS.hinge.map((solver) => ({ solver })),
      ...SOLVERS.log.map((solver) => ({ learner: 'crf' as const, solver })),
      { l2: 0.3 },
      { learner: 'maxendnet' as const },
    ])('a tiny C keeps the old model: %j', async (options) => {
      const { model } = await fit(after, { ...options, adapt, C: 1e-5 });
      expectClose(weightsOf(model, before, oldTerms), weightsOf(adapt, before, oldTerms), 1e-3);
      expect(model.report.stop).toBe(model.report.gap === null ? 'max-passes' : 'converged');
    });

    test.each([{ pairs: 'seen' }, { minCount: 100 }, { learner: 'perceptron' }] as const)(
      'the weights of attributes that the new data lacks survive %j',
      async (options) => {
        const { model } = await fit(after, { ...options, adapt });
        expectClose(weightsOf(model, before, untouched), weightsOf(adapt, before, untouched), 1e-5);
      },
    );
  });
});

test('labels, templates and the learner carry over, and the old model is unchanged', async () => {
  const old = await train(tagger({ templates: 'U:%x[0,0]\nB' }), recipes, { learner: 'crf' });
  const bytes = old.save();
  const model = await train(tagger(), [tagged('salt/NAME finely/COMMENT')], { adapt: old, C: 10 });
  expect(model.labels).toEqual([...old.labels, 'COMMENT']);
  expect(model.options).toMatchObject({ learner: 'crf', templates: old.options.templates });
  expect(load(model.save()).predict(['2', 'cups', 'flour', 'finely'])).toEqual([
    'QTY',
    'UNIT',
    'NAME',
    'COMMENT',
  ]);
  expect(old.save()).toEqual(bytes);
});

test('the built-in templates and a missing bias carry over', async () => {
  const words = await train(tagger(), recipes);
  const adapted = await train(tagger(), [tagged('5/QTY figs/NAME')], { adapt: words, C: 1e-9, maxPasses: 3 });
  for (const { input, output } of recipes)
    expect(adapted.score(input, output)).toBeCloseTo(words.score(input, output), 5);
  const examples = [
    { input: ['a'], output: 'x' },
    { input: ['b'], output: 'y' },
  ];
  const adapt = await train(multiclass({ bias: false }), examples);
  expect((await train(multiclass(), examples.slice(1), { adapt })).score([], 'y')).toBe(0);
});

test('a scheme stays only while old and new data both obey it', async () => {
  const [chunks, broken] = ['a/B-X b/I-X c/O', 'a/O b/I-X c/B-X'].map((text) => [tagged(text)]);
  const schemeAfter = async (old, next) =>
    (await train(tagger(), next, { adapt: await train(tagger(), old) })).options.scheme;
  expect(await schemeAfter(chunks, chunks)).toBe('bio');
  expect(await schemeAfter(broken, chunks)).toBe('none');
  expect(await schemeAfter(chunks, broken)).toBe('none');
});

test('inputs must keep their shape', async () => {
  const vectors = await train(chain(), [
    {
      input: [
        [1, 2],
        [2, 1],
      ],
      output: ['x', 'y'],
    },
  ]);
  await expect(train(chain(), [{ input: [[1, 2, 3]], output: ['x'] }], { adapt: vectors })).rejects.toThrow(
    /example 0/,
  );
  const words = await train(tagger(), recipes);
  await expect(train(tagger(), [{ input: [['a', 'b']], output: ['x'] }], { adapt: words })).rejects.toThrow(
    /column/,
  );
});

test('adapting to examples that the model already separates ends at once', async () => {
  const examples = Array.from({ length: 10 }, (_, i) => ({
    input: [`a${i % 4}`, `b${i % 3}`],
    output: [`A${i % 4}`, 'B'],
  }));
  const { report } = await train(tagger(), examples, { adapt: await train(tagger(), examples, { C: 10 }) });
  expect(report.stop).toBe('converged');
  expect(report.passes).toBeLessThan(10);
});
