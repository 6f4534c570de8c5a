import { describe, expect, test } from 'vitest';
import { calibrate, dependencyTree, evaluate, load, multiclass, prune, tagger, train } from '../../src';
import { CASES, madeUp, seeded, withTraining } from '../model/made-up';

const LAMBDA = 9;
const PRIORS = {
  gaussian: { kind: 'gaussian', variance: 0.3 },
  exact: { kind: 'laplace', lambda: LAMBDA, method: 'exact' },
  variational: { kind: 'laplace', lambda: LAMBDA, method: 'variational' },
};

const sum = (values) => values.reduce((total, value) => total + value, 0);
const logNormal = (w, mean, variance) =>
  -((w - mean) ** 2) / (2 * variance) - Math.log(2 * Math.PI * variance) / 2;
const logLaplace = (w) => Math.log(Math.sqrt(LAMBDA) / 2) - Math.sqrt(LAMBDA) * Math.abs(w);

/** Simpson's rule, with the kink at 0 on a panel's edge. */
function integrate(f) {
  const [reach, steps] = [40, 8000];
  let total = 0;
  for (let i = -steps; i <= steps; i++) total += (i % 2 === 0 ? 2 : 4) * f((i * reach) / steps);
  return (total * reach) / steps / 3;
}

/** The log density with this mean, from the definitions: p ∝ p0·exp(ηw), or the variational fixed point. */
function logPosterior(name, mean) {
  if (name === 'gaussian') return (w) => logNormal(w, mean, PRIORS.gaussian.variance);
  if (name === 'variational') {
    let variance = 1;
    for (let round = 0; round < 100; round++) variance = Math.sqrt((variance + mean ** 2) / LAMBDA);
    return (w) => logNormal(w, mean, variance);
  }
  let [low, high] = [-Math.sqrt(LAMBDA), Math.sqrt(LAMBDA)];
  for (let step = 0; step < 30; step++) {
    const eta = (low + high) / 2;
    if (integrate((w) => (w - mean) * Math.exp(logLaplace(w) + eta * w)) > 0) high = eta;
    else low = eta;
  }
  const logZ = Math.log(integrate((w) => Math.exp(logLaplace(w) + low * w)));
  return (w) => logLaplace(w) + low * w - logZ;
}

/** Its attribute `idle` has weights whose means are exactly zero. */
const tinyModel = (prior) =>
  train(
    multiclass({ bias: false }),
    [
      { input: { a: 1 }, output: 'X' },
      { input: { b: 3 }, output: 'Y' },
      { input: { idle: 1 }, output: 'Y', weight: 0 },
    ],
    { learner: 'maxendnet', prior, C: 5, scale: false },
  );

describe.each(Object.keys(PRIORS))('%s', (name) => {
  const logPrior = name === 'gaussian' ? (w) => logNormal(w, 0, PRIORS.gaussian.variance) : logLaplace;

  test('variances and the divergence equal numerical integrals', async () => {
    const { posterior } = load((await tinyModel(PRIORS[name])).save());
    const weights = [...posterior.weights()];
    expect(weights.map(({ attribute, mean }) => [attribute, Math.sign(mean)]).join(' ')).toBe(
      'a,1 a,-1 b,-1 b,1 idle,0 idle,0',
    );
    let divergence = 0;
    for (const { mean, variance } of weights) {
      const logP = logPosterior(name, mean);
      expect(variance).toBeCloseTo(
        integrate((w) => (w - mean) ** 2 * Math.exp(logP(w))),
        6,
      );
      divergence += integrate((w) => Math.exp(logP(w)) * (logP(w) - logPrior(w)));
    }
    expect(posterior.divergence()).toBeCloseTo(divergence, 6);
  });

  test('samples have the first four moments, and their weights are uncorrelated', async () => {
    const { posterior } = await tinyModel(PRIORS[name]);
    const draws = Array.from({ length: 1500 }, (_, seed) => [...posterior.sample(seed).weights()]);
    const means = [...posterior.weights()].map(({ mean }) => mean);
    const expectMean = (values, mean, meanSquare) =>
      expect(Math.abs(sum(values) / values.length - mean)).toBeLessThan(
        4.5 * Math.sqrt((meanSquare - mean ** 2) / values.length),
      );
    const moments = means.map((mean) => {
      const logP = logPosterior(name, mean);
      return (power) => integrate((w) => (w - mean) ** power * Math.exp(logP(w)));
    });
    const errors = means.map((mean, k) => draws.map((draw) => draw[k].weight - mean));
    moments.forEach((moment, k) => {
      for (const power of [1, 2, 3, 4])
        expectMean(
          errors[k].map((error) => error ** power),
          moment(power),
          moment(2 * power),
        );
      if (k > 0)
        expectMean(
          errors[k].map((error, i) => error * errors[k - 1][i]),
          0,
          moment(2) * moments[k - 1](2),
        );
    });
  });
});

const MAXENDNET = { learner: 'maxendnet', prior: PRIORS.exact };

test.each([
  ['chain', (1 + 3 + 8) * 3 + 3 * 3],
  ['tagger', (7 + 8) * 5 + 5 * 5],
  ['tagger without transitions', 7 * 2],
])('a %s has a weight for every attribute and state, and a sample draws each', async (name, count) => {
  const { model } = await madeUp(name, MAXENDNET);
  const weights = [...model.posterior.weights()];
  expect(weights).toHaveLength(count);
  expect([...model.posterior.sample().weights()]).toHaveLength(count);
  expect(weights.filter(({ mean }) => mean !== 0).map(({ mean }) => mean)).toEqual(
    Array.from(model.weights(), ({ weight }) => weight),
  );
});

test('a sample depends on its seed alone, and claims nothing', async () => {
  const { model, examples } = await madeUp('chain', MAXENDNET);
  const sample = model.posterior.sample(7);
  expect(model.posterior.sample(8).save()).not.toEqual(sample.save());
  expect(calibrate(model, examples).posterior.sample(7).save()).toEqual(sample.save());
  expect(sample.report).toMatchObject({ primal: null, certificate: 'none' });
  expect(() => model.posterior.sample(0.5)).toThrow(/seed must be a whole number/);
});

test.each([
  [
    'common words',
    tagger(),
    ['We', 'met', 'Ada'],
    ['O', 'O', 'B-PER'],
    ['Ada', 'met', 'us'],
    ['B-PER', 'O', 'O'],
  ],
  ['idf', multiclass({ text: ['note'] }), { note: 'pay my bill' }, 'money', { note: 'fix my app' }, 'bug'],
  [
    'pruner',
    dependencyTree({ order: 2, projective: true }),
    ['a', 'b'],
    { heads: [2, 0] },
    ['b', 'c'],
    { heads: [0, 1] },
  ],
])('a sample keeps the %s of its model', async (_, structure, input, output, otherInput, otherOutput) => {
  const examples = [
    { input, output },
    { input: otherInput, output: otherOutput },
  ];
  const prior = { kind: 'gaussian', variance: 1e-6 };
  const model = await train(structure, examples, { learner: 'maxendnet', prior, C: 1e6 });
  const sample = load(model.posterior.sample(1).save());
  for (const example of examples) expect(sample.predict(example.input)).toEqual(example.output);
});

test('a model whose weights do not determine a posterior says why', async () => {
  const { model } = await madeUp('chain', MAXENDNET);
  const refusals = [
    [(await madeUp('chain')).model, /learner: 'maxendnet'/],
    [load(prune(model, { threshold: 0.01 }).save()), /pruned/],
    [load(model.posterior.sample().save()), /sample/],
    [(await madeUp('chain', { learner: 'maxendnet', adapt: model })).model, /adapted/],
    [(await madeUp('chain', { ...MAXENDNET, pairs: 'seen' })).model, /pairs: 'seen'/],
    [withTraining(model, { prior: { kind: 'laplace', lambda: -1, method: 'exact' } }), /prior is damaged/],
  ] as const;
  for (const [{ posterior }, reason] of refusals) {
    for (const method of ['weights', 'divergence', 'sample']) expect(posterior[method]).toThrow(reason);
    await expect(posterior.pacBayes([])).rejects.toThrow(reason);
  }
});

describe('pacBayes', () => {
  const outputsOf = (labels, length) =>
    length === 0 ? [[]] : outputsOf(labels, length - 1).flatMap((head) => labels.map((l) => [...head, l]));

  test('the margin share equals that of enumeration, and the loss that of the samples', async () => {
    const { model } = await madeUp('chain', MAXENDNET);
    const examples = CASES.chain[1].map(({ input, output }, i) => ({
      input,
      output: i % 4 ? model.predict(input) : output,
    }));
    const [N, gamma, delta] = [examples.length, 0.1, 0.01];
    const withEmpty = [...examples, { input: [], output: [] }];
    const figures = await model.posterior.pacBayes(withEmpty, { gamma, delta, samples: 3, seed: 5 });
    const narrow = examples.filter(({ input, output }) =>
      outputsOf(model.labels, input.length).some(
        (other) =>
          `${other}` !== `${output}` && model.score(input, output) - model.score(input, other) <= gamma,
      ),
    );
    expect(narrow.length % N).not.toBe(0);
    expect(figures).toMatchObject({ examples: N, marginShare: narrow.length / N });
    const accuracies = [5, 6, 7]
      .map((seed) => model.posterior.sample(seed))
      .flatMap((sample) => examples.map((example) => evaluate(sample, [example]).accuracy));
    expect(figures.sampledLoss).toBeCloseTo(1 - sum(accuracies) / (3 * N), 10);
    const capacity = (model.posterior.divergence() * Math.log(N * 3 ** 5)) / gamma ** 2;
    expect(figures.complexity).toBeCloseTo(Math.sqrt((capacity + Math.log(N) + Math.log(1 / delta)) / N), 8);
  });

  test('with few weights the bound is far from vacuous, holds on new data, and spends δ exactly', async () => {
    const below = seeded(3);
    const draw = (length) =>
      Array.from({ length }, () => {
        const side = below(2);
        return {
          input: [(2 * side - 1) * 4 + below(100) / 50 - 1],
          output: `${below(20) === 0 ? 1 - side : side}`,
        };
      });
    const [examples, N, samples, delta] = [draw(1000), 1000, 100, 0.05];
    const prior = { kind: 'gaussian', variance: 0.01 } as const;
    const { posterior } = await train(multiclass(), examples, { learner: 'maxendnet', prior, C: 1 });
    const { sampledLoss, sampledLossBound, divergence } = await posterior.pacBayes(examples);
    const fresh = Array.from(
      { length: 200 },
      (_, i) => evaluate(posterior.sample(1000 + i), draw(50)).accuracy,
    );
    expect(1 - sum(fresh) / fresh.length).toBeLessThan(sampledLossBound);
    expect(sampledLossBound).toBeLessThan(0.5);
    const kl = (p, q) => p * Math.log(p / q) + (1 - p) * Math.log((1 - p) / (1 - q));
    let trainingLoss = sampledLoss;
    while (kl(sampledLoss, trainingLoss) < Math.log(1 / (delta / 2)) / samples) trainingLoss += 1e-6;
    const budget = (divergence + Math.log((2 * Math.sqrt(N)) / (delta / 2))) / N;
    expect(kl(trainingLoss, sampledLossBound)).toBeCloseTo(budget, 5);
  });

  test('bad examples are refused with their place', async () => {
    const { model, examples } = await madeUp('tagger', MAXENDNET);
    await expect(model.posterior.pacBayes([])).rejects.toThrow(/there are none/);
    await expect(model.posterior.pacBayes([examples[0], { input: ['a'], output: [] }])).rejects.toThrow(
      /^example 1/,
    );
    await expect(model.posterior.pacBayes(examples, { delta: 0 })).rejects.toThrow(/delta must be/);
  });
});
