import { describe, expect, expectTypeOf, test } from 'vitest';
import {
  calibrate,
  chain,
  compactQp,
  crossValidate,
  custom,
  evaluate,
  InputError,
  load,
  ModelError,
  prune,
  type TrainOptions,
  train,
} from '../../src/index';
import { conforms } from '../train/conformance/conformance';
import { keyOf } from '../train/conformance/objective';
import { labelsOf, randomSentences, type Subject, subjects } from '../train/conformance/subjects';
import { customChain } from './custom-chain';
import { times } from './support';

/** The same problem, searched by enumeration. */
function asCustom(subject: Subject): Subject {
  function features(input, output) {
    const sums = {};
    for (const term of subject.terms(input, output))
      sums[keyOf(term)] = (sums[keyOf(term)] ?? 0) + term.value;
    return sums;
  }
  const lists = new Map(
    subject.examples.map(({ input }) => [
      input,
      subject.outputs(input).map((output) => [output, features(input, output)] as const),
    ]),
  );
  function argmax(input, score, truth) {
    const totals = lists
      .get(input)
      .map(([output, own]) => score(own) + (truth ? subject.loss(truth, output) : 0));
    return lists.get(input)[totals.indexOf(Math.max(...totals))][0];
  }
  return {
    ...subject,
    structure: custom({
      name: 'enumerated',
      features: (input, output) => lists.get(input).find(([own]) => String(own) === String(output))[1],
      loss: subject.loss,
      argmax,
    }) as never,
    costs: undefined,
    termOf({ attribute: key }) {
      const [attribute, ...labels] = JSON.parse(key);
      return { attribute, labels };
    },
  };
}

describe.each(['multiclass', 'no features', 'mistakes that cost nothing'])('%s', (name) =>
  conforms(asCustom(subjects[name])),
);

const labels = labelsOf(3);
const structure = customChain(labels);
const sentences = (seed: number, count: number) =>
  randomSentences({
    seed,
    labels,
    lengths: times(count, (i) => 2 + (i % 6)),
    attributes: ['a', 'b', 'c', 'd'],
  }).map(({ input, output }, i) => ({
    input: input.map((word, at) => [word, `rare${(7 * i + at) % 23}`]),
    output,
  }));
const [examples, held] = [sentences(1, 20), sentences(2, 12)];
const model = await train(structure, examples, { tolerance: 1e-4 });
const builtIn = await train(chain({ labels }), examples, { C: model.options.C, tolerance: 1e-4 });
const altered = (changes: object) => custom({ ...structure.options, ...changes } as never);

describe('a chain written as custom', () => {
  test.each(['smo', 'frank-wolfe', 'cutting-plane'] as const)(
    "reaches the chain's optimum by %s",
    async (solver) => {
      const { report } = await train(structure, examples, { solver, tolerance: 1e-3 });
      expect(report).toMatchObject({ stop: 'converged', certificate: 'exact' });
      expect(report.primal).toBeGreaterThanOrEqual(builtIn.report.dual);
      expect(report.dual).toBeLessThanOrEqual(builtIn.report.primal);
    },
  );

  test('has its scores, and its evaluation', () => {
    for (const { input, output } of held)
      expect(model.score(input, output)).toBeCloseTo(builtIn.score(input, output), 1);
    const wrong = held.map(
      ({ input, output }) => model.predict(input).filter((label, i) => label !== output[i]).length,
    );
    expect(evaluate(model, held)).toEqual({
      examples: 12,
      accuracy: wrong.filter((count) => count === 0).length / 12,
      loss: wrong.reduce((sum, count) => sum + count) / 12,
    });
    expectTypeOf(model.predict([['a']])).toEqualTypeOf<string[]>();
  });

  test('the perceptron separates what can be separated', async () => {
    const plain = examples.map(({ output }) => ({ input: output.map((label) => [label]), output }));
    const perceptron = await train(structure, plain, { learner: 'perceptron' });
    expect(perceptron.report.stop).toBe('converged');
    expect(evaluate(perceptron, plain).loss).toBe(0);
  });

  test('adapts as the chain does', async () => {
    const options = { tolerance: 1e-4, C: 0.3 };
    const { primal } = (await train(chain(), held, { ...options, adapt: builtIn })).report;
    const adapted = await train(customChain(labels), held, { ...options, adapt: model });
    expect(adapted.report.primal / primal).toBeCloseTo(1, 2);
  });

  test('explains, prunes and samples', async () => {
    const { input } = held[3];
    const total = model.explain(input).reduce((sum, { contribution }) => sum + contribution, 0);
    expect(total).toBeCloseTo(model.score(input, model.predict(input)), 5);
    const pruned = prune(model, { threshold: 0.1 });
    expect([...pruned.weights()]).toEqual(
      [...model.weights()].filter(({ weight }) => Math.abs(weight) >= 0.1),
    );
    expect(pruned.predict(input)).toHaveLength(input.length);
    const { posterior } = await train(structure, examples, { learner: 'maxendnet' });
    expect(posterior.sample().predict(input)).toHaveLength(input.length);
  });

  test('validates and cross-validates by loss', async () => {
    const scores = [];
    const kept = await train(structure, examples, {
      validation: held,
      keepBest: true,
      onProgress: ({ validation }) => scores.push(validation),
    });
    expect(evaluate(kept, held).loss).toBe(Math.min(...scores));
    const grid = { C: [1e-6, 0.1] };
    expect((await crossValidate(structure, examples, { folds: 2, grid })).metric).toBe('loss');
    const { best } = await crossValidate(structure, examples, {
      folds: 2,
      grid,
      metric: ({ loss }) => -loss,
    });
    expect(best.mean).toBeLessThan(0);
  });

  test('opens only with a structure of its name', () => {
    const bytes = model.save();
    const opened = load(bytes, customChain(labels));
    expect(opened.save()).toEqual(bytes);
    expect(opened.predict(held[4].input)).toEqual(model.predict(held[4].input));
    for (const open of [() => load(bytes), () => load(bytes, 'custom'), () => load(bytes, chain())])
      expect(open).toThrow(/custom structure "chain".*load\(bytes, structure\)/);
    expect(() => load(bytes, altered({ name: 'other' }))).toThrow(/"chain", not "other"/);
    expect(() => load(builtIn.save(), structure)).toThrow(ModelError);
  });
});

test('vectors may come and go with the output', async () => {
  const points = [
    [1, 0],
    [0, 1],
    [-1, -1],
  ].map((input, output) => ({ input, output }));
  const nearest = custom({
    name: 'vectors',
    features: (input: number[], output: number) => ({ [output]: input }),
    loss: (truth, guess) => Number(truth !== guess),
    argmax(input, score, truth) {
      const totals = [0, 1, 2].map((k) => score({ [k]: input }) + Number(truth !== undefined && k !== truth));
      return totals.indexOf(Math.max(...totals));
    },
  });
  const learned = await train(nearest, points, { C: 10 });
  expect(await learned.predictMany(points.map(({ input }) => input))).toEqual([0, 1, 2]);
  expect([...learned.weights()].map(({ attribute }) => attribute)).toContain('2[1]');
});

describe('mistakes', () => {
  const { argmax, loss } = structure.options as Record<string, (...values: unknown[]) => never>;
  const minimise = (input, score) => argmax(input, (features) => -score(features));
  const ofWrong = (value: unknown) => (truth, guess) => (loss(truth, guess) === 0 ? 0 : value);

  test.each<[string, object, RegExp]>([
    [
      'a minimum',
      { argmax: minimise },
      /^example \d+: argmax returned an output that is worse than the true one/,
    ],
    ['no output', { argmax: () => {} }, /^example \d+: argmax must return an output/],
    ['a negative loss', { loss: ofWrong(-1) }, /^example \d+: loss must return a number from 0.*not -1/],
    ['a loss of NaN', { loss: ofWrong(Number.NaN) }, /not NaN/],
    ['an infinite loss', { loss: ofWrong(Number.POSITIVE_INFINITY) }, /not Infinity/],
    ['a loss of the truth', { loss: () => 1 }, /^example 0: the loss of the true output .* not 1/],
    ['no features', { features: () => {} }, /^example 0: features returned undefined/],
    ['bad features', { features: () => ({ x: Infinity }) }, /^example 0: feature "x" must be a finite/],
    ['bad features to score', { argmax: (_, score) => score('x') }, /^example \d+: features must be/],
    ...['features', 'loss', 'argmax'].map((name): [string, object, RegExp] => [
      `an async ${name}`,
      { [name]: () => Promise.reject(new Error('late')) },
      new RegExp(`${name} returned a promise`),
    ]),
  ])('%s', async (_, changes, message) => {
    const error = await train(altered(changes), examples).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });

  test('an argmax that turns to the truth cannot pass for converged', async () => {
    let isLazy = false;
    const lazy = altered({ argmax: (input, score, truth) => (isLazy ? truth : argmax(input, score, truth)) });
    const onProgress = () => {
      isLazy = true;
    };
    await expect(train(lazy, examples, { tolerance: 1e-6, onProgress })).rejects.toThrow(
      /missed a better output/,
    );
  });

  test.each([
    new Error('mine'),
    new InputError('mine', { example: 1 }),
    new WebAssembly.RuntimeError('unreachable'),
    'a string',
  ])('%o reaches the caller as it is', async (thrown) => {
    const fail = () => {
      throw thrown;
    };
    for (const name of ['features', 'loss', 'argmax']) {
      await expect(train(altered({ [name]: fail }), examples)).rejects.toBe(thrown);
      await expect(crossValidate(altered({ [name]: fail }), examples, { folds: 2 })).rejects.toBe(thrown);
    }
    const shy = altered({ argmax: (input, score, truth) => (truth ? argmax(input, score, truth) : fail()) });
    await expect(train(shy, examples, { validation: held })).rejects.toBe(thrown);
    const opened = load(model.save(), shy);
    await expect(opened.predictMany([[['a']]])).rejects.toBe(thrown);
    await expect((async () => evaluate(opened, held))()).rejects.toBe(thrown);
  });

  test.each<TrainOptions>([
    { learner: 'crf' },
    { solver: 'eg' },
    { solver: 'min-max' },
    { kernel: { kind: 'rbf' } },
    { costs: { y0: 2 } },
    { pairs: 'seen' },
    { minCount: 2 },
  ])('%j is refused by name', (options) =>
    expect(train(structure, examples, options)).rejects.toThrow(/^custom\(\) cannot do/),
  );

  test('so is whatever else needs more than an argmax', async () => {
    await expect(compactQp(structure, examples)).rejects.toThrow(/^custom\(\) cannot do the compact QP/);
    expect(() => calibrate(model as never, held as never)).toThrow(/^custom\(\) cannot do/);
    expect(() => model.predict([['a']], { allowed: ['y0'] } as never)).toThrow(/no constraints/);
    expect(() => altered({ loss: undefined })).toThrow(/lacks loss/);
    expect(() => altered({ loss: 1 })).toThrow(/loss must be a function/);
  });
});

test.each([
  ['ignores the truth', () => undefined],
  ['returns the truth', (truth) => truth],
])('an argmax that %s is reported, and gets no certificate', async (_, shortcut) => {
  const features = (input, output) => [`${input}:${output}`];
  const careless = custom({
    name: 'careless',
    features,
    loss: (truth, guess) => Number(truth !== guess),
    argmax(input, score, truth) {
      const scores = [0, 1, 2].map((output) => score(features(input, output)));
      return shortcut(truth) ?? scores.indexOf(Math.max(...scores));
    },
  });
  const examples = times(3, (output) => ({ input: `x${output}`, output }));
  await expect(train(careless, examples, { C: 10 })).rejects.toThrow(
    /example 1: argmax does not seem to add the loss/,
  );
  expect((await train(careless, examples, { learner: 'perceptron' })).predict('x2')).toBe(2);
});
