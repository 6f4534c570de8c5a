import { beforeEach, describe, expect, test, vi } from 'vitest';
import {
  chain,
  crossValidate,
  evaluate,
  graph,
  multiclass,
  multilabel,
  tagger,
  train,
} from '../../src/index';
import { inProcess } from '../parallel/in-process';
import { recipes } from '../structures/support';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const rows = (counts, input) =>
  Object.entries(counts).flatMap(([output, count]) => times(count, () => ({ input, output })));

describe('C', () => {
  const words = (width) =>
    times(30, (i) => ({ input: times(width, (k) => `${k} ${i % 6}`), output: `y${i % 3}` }));

  test('falls with the squared norm of the features, or of the kernel', async () => {
    const COf = async (width, options) =>
      (await train(multiclass({ bias: false }), words(width), options)).options.C;
    expect(await COf(4, { learner: 'm3n' })).toBe(0.5);
    expect(await COf(19, { learner: 'm3n' })).toBe(0.1);
    expect(await COf(60, { learner: 'm3n' })).toBe(0.05);
    expect(await COf(40, { learner: 'm3n', kernel: { kind: 'rbf' } })).toBe(2);
    expect(await COf(40, { learner: 'm3n', kernel: { kind: 'polynomial', degree: 3 } })).toBe(0.25);
    expect(await COf(40, { C: 3 })).toBe(3);
    expect(await COf(40, { learner: 'perceptron' })).toBeUndefined();
  });

  test('counts an example by its weight', async () => {
    const [light, heavy, ignored] = [words(2), words(9), words(50).map((row) => ({ ...row, weight: 0 }))];
    const weighed = await train(multiclass(), [
      ...light,
      ...heavy.map((row) => ({ ...row, weight: 2 })),
      ...ignored,
    ]);
    expect(weighed.options.C).toBe((await train(multiclass(), [...light, ...heavy, ...heavy])).options.C);
  });

  test.each(['m3n', 'crf', 'maxendnet'])('lets %s fit a tiny set', async (learner) => {
    const pairs = [...times(6, (i) => [`red ${i}`, 'warm']), ['blue', 'cold'], ['grey', 'plain']];
    const shapes = [
      [multiclass(), (word) => [word], (label) => label],
      [multilabel(), (word) => [word], (label) => [label]],
      [chain(), (word) => [[word]], (label) => [label]],
      [graph(), (word) => ({ nodes: [[word]], edges: [] }), (label) => [label]],
    ];
    for (const [structure, inputOf, outputOf] of shapes) {
      const examples = pairs.map(([word, label]) => ({ input: inputOf(word), output: outputOf(label) }));
      const model = await train(structure, examples, { learner });
      expect(examples.map(({ input }) => model.predict(input))).toEqual(examples.map(({ output }) => output));
    }
    const model = await train(tagger(), recipes, { learner });
    expect(evaluate(model, recipes).accuracy).toBe(1);
  });
});

test('a CRF on a few sentences has a larger C than one on many, unless it adapts', async () => {
  const sentences = (count) =>
    times(count, (i) => ({ input: [`a${i}`, `b${i}`, 'c'], output: ['X', 'Y', 'O'] }));
  const fit = (count, options = {}) =>
    train(tagger(), sentences(count), { learner: 'crf', maxPasses: 1, ...options });
  const [few, many] = [await fit(20), await fit(4000)];
  expect(few.options.C).toBeGreaterThan(10 * many.options.C);
  expect((await fit(20, { adapt: many })).options.C).toBeLessThanOrEqual(many.options.C);
});

test('a CRF on a few dense vectors keeps its C', async () => {
  const input = (i) => times(3, (at) => times(20, (k) => Math.sin(i + at * k)));
  const fit = (count) =>
    train(
      chain(),
      times(count, (i) => ({ input: input(i), output: ['X', 'Y', 'O'] })),
      { learner: 'crf', maxPasses: 1 },
    );
  expect((await fit(5)).options.C).toBeLessThan(2 * (await fit(60)).options.C);
});

test.each([
  [40, 'cutting-plane'],
  [1, 'smo'],
])('a long series whose labels come in runs of %i takes %s', async (run, solver) => {
  const output = times(600, (i) => `y${Math.floor(i / run) % 3}`);
  const input = output.map((label, i) => [Number(label[1]) + Math.sin(i), Math.cos(i)]);
  const model = await train(
    chain(),
    times(2, () => ({ input, output })),
  );
  expect([model.options.solver, model.report.stop]).toEqual([solver, 'converged']);
});

describe('multiclass with no learner named', () => {
  const examples = [...rows({ a: 22, b: 24, c: 31, d: 23 }, ['here']), ...rows({ e: 150 }, ['there'])];

  test.each([0, 1, 2])(
    'gives the commonest label where none has a majority, with the seed %i',
    async (seed) => {
      const model = await train(multiclass(), examples, { seed });
      expect([model.predict(['here']), model.predict(['there'])]).toEqual(['c', 'e']);
    },
  );

  test.each([
    [{ l1: 0, hiddenStates: 1, partial: false, solver: 'smo', costs: { a: 2 } }, 'sparsemax'],
    [{ solver: 'cutting-plane' }, 'm3n'],
    [{ kernel: { kind: 'rbf' } }, 'm3n'],
    [{ l1: 0.1 }, 'm3n'],
    [{ partial: true }, 'm3n'],
    [{ hiddenStates: 2 }, 'm3n'],
    [{ shards: 2, executor: inProcess() }, 'm3n'],
  ])('takes %j as %s, when it adapts too', async (options, learner) => {
    const some = { ...options, maxPasses: 3 };
    expect((await train(multiclass(), examples, some)).options.learner).toBe(learner);
    if (options.kernel || options.l1 || options.hiddenStates > 1) return;
    const adapt = await train(multiclass(), examples);
    expect((await train(multiclass(), examples, { ...some, adapt })).options.learner).toBe(learner);
  });
});

test.each([1, 1e-2, 1e-6])('a perceptron that has converged is right on features near %d', async (size) => {
  let converged = 0;
  for (let seed = 0; seed < 6; seed++) {
    const examples = times(100, (i) => ({
      input: { x: (i % 2 ? 1 : -1) * (1 + (i % 7) / 7) * size, y: ((i % 5) / 5) * size },
      output: i % 2 ? 'above' : 'below',
    }));
    const model = await train(multiclass(), examples, { learner: 'perceptron', seed, scale: false });
    if (model.report.stop !== 'converged') continue;
    converged++;
    expect(evaluate(model, examples).accuracy).toBe(1);
  }
  expect(converged).toBeGreaterThan(0);
});

describe('a warning', () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  beforeEach(() => {
    warn.mockClear();
  });
  const blank = rows({ a: 70, b: 30 }, ['same']);
  const noisy = times(60, (i) => ({
    input: [[`u${i % 7}`, `v${i % 5}`, `w${i % 4}`]],
    output: [`y${(i * i) % 11}`],
  }));

  test.each(['sparsemax', 'm3n', 'crf'])(
    'tells of %s that does no better than the commonest label',
    async (learner) => {
      const { report } = await train(multiclass(), blank, { learner });
      expect(report.uninformative).toBe(true);
      expect(warn.mock.calls).toEqual([
        [expect.stringMatching(/^maxmargin: .*commonest label; give it features/)],
      ]);
    },
  );

  test('tells of a wide gap', async () => {
    await train(chain(), noisy, { C: 1e6, solver: 'frank-wolfe' });
    expect(warn.mock.calls).toEqual([
      [expect.stringMatching(/limit of passes, 1000, with a gap of .*lower C/)],
    ]);
  });

  test('comes once for a cross-validation', async () => {
    await crossValidate(multiclass(), blank, { folds: 3, grid: { C: [1, 2] } });
    expect(warn.mock.calls).toEqual([[expect.stringContaining('3 of 6 fits')]]);
  });

  test('is not given for a useful model, a single label, or a stop that was asked for', async () => {
    await train(multiclass(), [...rows({ a: 2000 }, ['same']), ...rows({ b: 3 }, ['other'])]);
    await train(multiclass(), rows({ a: 5 }, ['same']));
    await train(chain(), noisy, { C: 1e6, maxPasses: 2 });
    await train(chain(), noisy, { C: 1e6, onProgress: () => 'stop' });
    expect(warn).not.toHaveBeenCalled();
  });
});
