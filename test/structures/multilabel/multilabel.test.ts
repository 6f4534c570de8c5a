import { describe, expect, test } from 'vitest';
import { TrainedModel } from '../../../src/analysis/model';
import {
  calibrate,
  crossValidate,
  evaluate,
  LimitError,
  load,
  multilabel,
  prune,
  train,
} from '../../../src/index';
import { checkHeader } from '../../../src/model/file/header';
import { definitionOf } from '../../../src/structures/kinds';
import { labelsOf } from '../../train/conformance/subjects';
import { draws, times } from '../support';
import { bestTree, randomSets, subsetsOf } from './subjects';

const labels = labelsOf(6);
const examples = randomSets(1, 120, 6);
const inputs = randomSets(2, 8, 6).map(({ input }) => input);
const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
const pairsOf = (model) =>
  [...model.weights()]
    .flatMap(({ previous, label }) => (previous ? [[previous, label].sort().join()] : []))
    .sort();

describe.each(['none', 'tree', 'all'] as const)('edges: %s', async (edges) => {
  const model = load(
    (await train(multilabel({ edges }), examples, { learner: 'crf', C: 1, scale: false })).save(),
    'multilabel',
  );
  const cases = [
    { constraints: undefined, outputs: subsetsOf(labels) },
    {
      constraints: { allowed: labels.slice(1), required: 'y2' },
      outputs: subsetsOf(labels.slice(1)).filter((set) => set.includes('y2')),
    },
    { constraints: { allowed: [] }, outputs: [[]] },
  ];

  test.each(cases)('answers as brute force does under $constraints', ({ constraints, outputs }) => {
    for (const input of inputs) {
      const ranked = outputs.map((output) => ({ output, score: model.score(input, output) }));
      ranked.sort((a, b) => b.score - a.score);
      const mass = (holds) =>
        sum(ranked.filter(({ output }) => holds(output)).map(({ score }) => Math.exp(score)));
      const chance = (holds) => mass(holds) / mass(() => true);
      expect(model.predict(input, constraints)).toEqual(ranked[0].output);
      const marginals = model.marginals(input, constraints);
      for (const label of labels)
        expect(marginals[label]).toBeCloseTo(
          chance((set) => set.includes(label)),
          5,
        );
      expect(model.probability(input, ranked[0].output, constraints)).toBeCloseTo(
        chance((set) => set === ranked[0].output),
        5,
      );
      expect(model.probability(input, { y1: true, y3: false }, constraints)).toBeCloseTo(
        chance((set) => set.includes('y1') && !set.includes('y3')),
        5,
      );
      if (edges !== 'none') expect(() => model.nBest(input, 2)).toThrow(/cannot do nBest/);
      else {
        const expected = ranked.map(({ output, score }) => ({ output, score: expect.closeTo(score, 4) }));
        expect(model.nBest(input, 100, constraints)).toEqual(expected);
        expect(model.nBest(input, 0, constraints)).toEqual([]);
      }
    }
  });

  test('explains each predicted label by what taking it out would cost', () => {
    const constraints = { required: ['y0', 'y1'] };
    const [output, records] = [model.predict(inputs[0], constraints), model.explain(inputs[0], constraints)];
    for (const label of output) {
      const own = records.filter((record) => record.label === label);
      const fall =
        model.score(inputs[0], output) -
        model.score(
          inputs[0],
          output.filter((other) => other !== label),
        );
      expect(own[0].margin).toBeCloseTo(fall, 4);
      expect(sum(own.map(({ contribution }) => contribution))).toBeCloseTo(fall, 4);
    }
    expect(records.some(({ partner }) => partner !== undefined)).toBe(edges !== 'none');
  });

  test('prunes, calibrates, samples, takes a kernel, and adapts to a new label', async () => {
    const structure = multilabel({ edges });
    const large = [...model.weights()].filter(({ weight }) => Math.abs(weight) >= 0.5);
    expect([...prune(model, { threshold: 0.5 }).weights()]).toEqual(large);
    expect(calibrate(model, randomSets(3, 400, 6)).temperature).toBeCloseTo(1, 0);
    const { posterior } = await train(structure, examples, { learner: 'maxendnet', scale: false });
    expect([...posterior.sample(1).weights()]).toHaveLength([...model.weights()].length);
    await expect(posterior.pacBayes(examples)).rejects.toThrow(/cannot do pacBayes/);
    for (const options of [
      { kernel: { kind: 'rbf' }, C: 1 },
      { learner: 'perceptron' },
      { pairs: 'seen' },
    ] as const)
      expect(evaluate(await train(structure, examples, options), examples).accuracy).toBeGreaterThan(0.7);
    const adapted = await train(structure, [{ input: inputs[0], output: ['new'] }], {
      adapt: model,
      C: 1e-6,
    });
    expect(adapted.labels).toEqual([...labels, 'new']);
    expect(load(adapted.save()).score(inputs[1], labels)).toBeCloseTo(model.score(inputs[1], labels), 3);
  });

  test('takes one label with any name, and the empty set', async () => {
    const data = [
      { input: ['a'], output: ['__proto__', '__proto__'] },
      { input: ['b'], output: [] },
    ];
    for (const solver of ['smo', 'min-max', 'eg'] as const) {
      const single = load((await train(multilabel({ edges }), data, { C: 10, solver })).save(), 'multilabel');
      expect(data.map(({ input }) => single.predict(input))).toEqual([['__proto__'], []]);
    }
  });
});

test('the tree is that of most mutual information, and a damaged one is refused', async () => {
  const model = await train(multilabel({ edges: 'tree' }), examples, { learner: 'crf' });
  expect(pairsOf(model)).toEqual(bestTree(examples, labels).map(String).sort());
  expect([...model.weights({ label: 'y0' })].filter(({ previous }) => previous === 'y0')).not.toEqual([]);
  const header = TrainedModel.headerOf(model);
  for (const tree of ['[[0,1],[1,2],[2,0]]', '[[0,6]]', '[[1,1]]', '[[0]]', 'null']) {
    const schema = { ...header.schema, details: { tree: JSON.parse(tree) } };
    expect(() => checkHeader({ ...header, schema }, {}, definitionOf)).toThrow(/tree of labels/);
  }
});

describe('all pairs of too many labels for a junction tree', () => {
  const many = randomSets(4, 30, 17);
  const structure = multilabel({ edges: 'all' });

  test('train on the relaxation, where two solvers agree, and predict the best set', async () => {
    const model = await train(structure, many);
    const { report } = await train(structure, many, { solver: 'min-max' });
    for (const each of [model.report, report]) {
      expect(each).toMatchObject({ stop: 'converged', certificate: 'relaxed' });
      expect(each.integral).toBeGreaterThanOrEqual(0);
      expect(each.integral).toBeLessThan(1);
    }
    expect(Math.max(report.dual, model.report.dual)).toBeLessThanOrEqual(
      Math.min(report.primal, model.report.primal),
    );
    const { input } = many[0];
    const allowed = model.labels.slice(0, 10);
    const best = Math.max(...subsetsOf(allowed).map((output) => model.score(input, output)));
    expect(model.score(input, model.predict(input, { allowed }))).toBeCloseTo(best, 4);
    const marginals = calibrate(model, randomSets(6, 20, 17)).marginals(input, { allowed, required: 'y0' });
    expect([marginals.y0, marginals.y9]).toEqual([1, 0]);
  });

  test('refuse what needs exact marginals', async () => {
    await expect(train(structure, many, { learner: 'crf' })).rejects.toThrow(
      /up to 16 labels, and there are 17/,
    );
    await expect(train(structure, many, { solver: 'eg' })).rejects.toThrow(/this solver needs exact/);
  });
});

test('smo on shortlists of labels reaches the optimum that it reaches on all', async () => {
  const { below } = draws(1);
  const data = times(60, () => ({
    input: times(3, () => `w${below(20)}`),
    output: times(2, () => `y${below(90)}`),
  }));
  // Examples of weight 0 shorten the lists and change nothing else.
  const padding = times(33_000, () => ({ input: [], output: [], weight: 0 }));
  // Under a Gaussian prior, another solver would take smo's place.
  const fit = (examples) => train(multilabel(), examples, { l1: 0.001 });
  const [whole, short] = [await fit(data), await fit([...data, ...padding])];
  expect(short.report.stop).toBe('converged');
  expect(short.report.dual).not.toBe(whole.report.dual);
  expect(Math.max(short.report.dual, whole.report.dual)).toBeLessThanOrEqual(
    Math.min(short.report.primal, whole.report.primal),
  );
});

test('evaluate counts decisions, and leaves out the labels that are not allowed', async () => {
  const model = await train(
    multilabel(),
    ['a', 'b', 'c'].map((word) => ({ input: [word], output: [word] })),
    { C: 100 },
  );
  const result = evaluate(model, [
    { input: ['a'], output: ['a'] },
    { input: ['a'], output: ['b', 'unseen'] },
    { input: ['b'], output: ['b', 'c'], allowed: ['a', 'b'] },
  ]);
  expect(result).toMatchObject({
    examples: 3,
    accuracy: 6 / 9,
    exactMatch: 2 / 3,
    precision: 2 / 3,
    recall: 2 / 4,
    f1: 4 / 7,
  });
  expect(result.perLabel.map(({ label, support }) => [label, support])).toEqual([
    ['a', 1],
    ['b', 2],
    ['unseen', 1],
  ]);
  expect(
    (await crossValidate(multilabel(), examples, { folds: 2, metric: 'exactMatch' })).best.mean,
  ).toBeGreaterThan(0.1);
});

test('bad input is named', async () => {
  const fit = (output, options = {}, structure = {}) =>
    train(multilabel(structure), [{ input: ['a'], output }], options);
  await expect(fit('x')).rejects.toThrow(/example 0: output must be an array/);
  await expect(fit([1, 0])).rejects.toThrow(/a label must be a string, not 1/);
  await expect(fit([])).rejects.toThrow(/every output is empty/);
  await expect(fit(['x'], {}, { labels: ['y'] })).rejects.toThrow(/"x" is not one of/);
  await expect(fit(['x'], { costs: { x: 2 } })).rejects.toThrow(/unknown key 'x' in the costs/);
  await expect(fit(['x'], { costs: { missed: { z: 2 } } })).rejects.toThrow(/costs names the label "z"/);
  await expect(fit(['x'], { costs: { missed: -1 } })).rejects.toThrow(/from 0 to/);
  await expect(fit(labelsOf(101), {}, { edges: 'all' })).rejects.toThrow(LimitError);
  await expect(fit(labelsOf(1001), {}, { edges: 'tree' })).rejects.toThrow(/limited to 1,000 labels/);
  const model = await fit(['x', 'y'], { learner: 'crf' });
  expect(() => model.predict([], { allowed: 'x', required: 'y' })).toThrow(/required, but not allowed/);
  expect(() => model.predict([], { required: ['z'] })).toThrow(/"z" is not one of/);
  expect(() => model.probability([], 'x' as never)).toThrow(/the whole set/);
});
