import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  chain,
  evaluate,
  extractor,
  graph,
  matching,
  multiclass,
  multilabel,
  tagger,
  train,
} from '../../src/index';
import { layersOf } from '../../src/train/problem/cost-layers';
import { inProcess } from '../parallel/in-process';
import { draws, times } from '../structures/support';
import { COST_MARGIN, enumerate, leadOf, logSumExp, sum, weightsOf } from './conformance/objective';
import { subjects } from './conformance/subjects';
import { fit, SOLVERS } from './support';

const [RARE, SHIFT, COST] = [0.1, 1.5, 9];

/** The rare class is shifted, and at a cost of 9 the Bayes decision cuts halfway. */
function rowsOf(seed: number, count: number) {
  const { uniform } = draws(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
  return times(count, () =>
    times(4, () => {
      const isRare = uniform() < RARE;
      return { label: isRare ? 'rare' : 'usual', x: { a: normal() + (isRare ? SHIFT : 0) } };
    }),
  );
}

const labelsOf = (row) => row.map(({ label }) => label);
const raresOf = (row) => [...row.keys()].filter((at) => row[at].label === 'rare');
const featuresOf = (row) => row.map(({ x }) => x);
const wordOf = ({ x }) => 'abcdefghij'[Math.max(0, Math.min(9, Math.floor(2 * x.a + 2.5)))];
const [byLabel, byKind] = [{ rare: COST }, { missed: COST }];

/** For each kind: the structure, its costs and the examples of a row. */
const kinds = {
  multiclass: [multiclass(), byLabel, (row) => row.map(({ x, label }) => ({ input: x, output: label }))],
  'multiclass, by pair': [
    multiclass(),
    { rare: { usual: COST } },
    (row) => row.map(({ x, label }) => ({ input: x, output: label })),
  ],
  chain: [chain(), byLabel, (row) => ({ input: featuresOf(row), output: labelsOf(row) })],
  tagger: [
    tagger({ templates: 'U:%x[0,0]\nB' }),
    byLabel,
    (row) => ({ input: row.map(wordOf), output: labelsOf(row) }),
  ],
  graph: [
    graph(),
    byLabel,
    (row) => ({
      input: {
        nodes: featuresOf(row),
        edges: [
          [0, 1],
          [1, 2],
          [2, 0],
        ],
      },
      output: labelsOf(row),
    }),
  ],
  extractor: [
    extractor({ templates: 'U:%x[0,0]' }),
    byLabel,
    (row) => ({
      input: row.map(wordOf).join(' '),
      output: raresOf(row).map((at) => ({ start: 2 * at, end: 2 * at + 1, label: 'rare' })),
    }),
  ],
  multilabel: [
    multilabel(),
    byKind,
    (row) => ({ input: row.map(({ x }) => x.a), output: raresOf(row).map(String) }),
  ],
  'multilabel with edges': [
    multilabel({ edges: 'all' }),
    byKind,
    (row) => ({ input: row.map(({ x }) => x.a), output: raresOf(row).map(String) }),
  ],
  matching: [
    matching(),
    byKind,
    (row) => ({
      input: { pairs: row.map(({ x }, at) => [at, at, x]) },
      output: raresOf(row).map((at) => [at, at]),
    }),
  ],
};

const [known, fresh] = [rowsOf(1, 500), rowsOf(2, 1500)];
const bayes = fresh
  .flat()
  .reduce(
    (sum, { label, x }) =>
      sum + (label === 'rare' ? COST * Number(x.a < SHIFT / 2) : Number(x.a >= SHIFT / 2)),
    0,
  );

describe.each(Object.entries(kinds))('%s', (name, [structure, costs, examplesOf]) => {
  const costUnder = async (options) => {
    const model = await train(structure, known.flatMap(examplesOf), options);
    return evaluate(model, fresh.flatMap(examplesOf))
      .perLabel.filter(({ label }) => label !== 'usual')
      .reduce(
        (sum, { support, predicted, correct }) => sum + COST * (support - correct) + predicted - correct,
        0,
      );
  };

  test.each([undefined, 'm3n'])('comes near the Bayes decision with the learner %s', async (learner) => {
    // Without costs it is about 2.2. A hinge over linked labels is not quite consistent.
    const isHinge = learner !== undefined || !/chain|tagger/.test(name);
    const limit = !/chain|tagger|graph|edges/.test(name) ? 1.2 : isHinge ? 1.4 : 1.25;
    expect(await costUnder({ costs, learner })).toBeLessThan(limit * bayes);
  });
});

const chains = known.slice(0, 100).map(kinds.chain[2]);

test('the unit of costs changes nothing', async () => {
  const fit = (unit) =>
    train(chain(), chains, { costs: { rare: COST * unit, usual: unit }, tolerance: 1e-4 });
  const [one, other] = [await fit(1), await fit(1000)];
  expect(other.report.primal / one.report.primal).toBeCloseTo(1, 1);
});

test('costs of 1 are no costs', async () => {
  const options = { C: 1, tolerance: 1e-5 };
  const [plain, priced] = [
    await train(chain(), chains, options),
    await train(chain(), chains, { ...options, costs: { rare: 1 } }),
  ];
  expect(priced.report.primal / plain.report.primal).toBeCloseTo(1, 4);
});

describe('where the training data can be fitted', () => {
  const { below } = draws(3);
  const textOf = (label) => ({
    input: times(6, () => `w${below(300) + (label === 'rare' ? 150 : 0)}`),
    output: label,
  });
  const [few, many] = [160, 2000].map((count) => times(count, (i) => textOf(i % 16 ? 'usual' : 'rare')));
  const rareUnder = async (options) =>
    evaluate(await train(multiclass(), few, { learner: 'm3n', ...options }), many).perLabel[0];

  test('a rare label gains recall that weights alone do not give', async () => {
    const costs = { rare: 10 };
    expect((await rareUnder({ costs })).recall).toBeGreaterThan(
      (await rareUnder({ costs, costMargin: 0 })).recall + 0.1,
    );
  });

  test('a common label gets next to no wider margin', async () => {
    const { options } = await train(multiclass(), few, { learner: 'm3n', costs: { usual: 3 } });
    expect(options.costMargin).toBeLessThan(0.05);
  });
});

test('shards, and a stream that uses its arrays again, reach the same optimum', async () => {
  const options = { learner: 'm3n', costs: byLabel, tolerance: 1e-3 };
  function* reusing() {
    const input = [];
    for (const example of chains) yield { ...example, input: Object.assign(input, example.input) };
  }
  const plain = await train(chain(), chains, options);
  // As under jsdom.
  vi.stubGlobal('structuredClone', undefined);
  onTestFinished(() => void vi.unstubAllGlobals());
  expect((await train(chain(), reusing(), options)).save()).toEqual(plain.save());
  const { report } = await train(chain(), chains, { ...options, shards: 3, executor: inProcess(2) });
  expect(report.primal / plain.report.primal).toBeCloseTo(1, 2);
});

describe.each(['multiclass', 'chain'])('the log loss of a %s with costs', (name) => {
  const subject = subjects[name];
  const problem = enumerate({
    ...subject,
    loss: (truth, guess, price = () => 1) =>
      subject.loss(truth, guess, (cost) => (price(cost) > 0 ? price(cost) - 1 : price(cost))),
  });
  const objectiveAt = (weights) =>
    sum(weights.map((weight) => weight ** 2 / 2)) +
    sum(
      problem.examples.map(
        ({ weight, rivals }) =>
          weight * logSumExp(rivals.map((rival) => rival.loss + leadOf(rival, weights))),
      ),
    );

  test.each(SOLVERS.log)('is certified by %s', async (solver) => {
    const options = { learner: 'crf', solver, C: 1, costs: subject.costs, costMargin: COST_MARGIN };
    const { model, passes } = await fit(subject, { ...options, tolerance: 1e-4, maxPasses: 5000 });
    const weights = weightsOf(model, subject, problem.terms);
    expect(model.report.stop).toBe('converged');
    expect(model.report.primal / objectiveAt(weights)).toBeCloseTo(1, 4);
    // Gradient descent by differences finds no point below any dual.
    let best = weights;
    for (let step = 0; step < 30; step++) {
      const value = objectiveAt(best);
      best = best.map(
        (weight, k, all) => weight - (0.01 * (objectiveAt(all.with(k, weight + 1e-6)) - value)) / 1e-6,
      );
    }
    expect(Math.max(...passes.map(({ dual }) => dual))).toBeLessThan(1.00001 * objectiveAt(best));
  });
});

test('minCount counts an example once', async () => {
  const examples = [{ input: [['once', 'twice'], ['twice']], output: ['rare', 'usual'] }];
  const model = await train(chain(), examples, { costs: byLabel, minCount: 2 });
  expect([...model.weights()].map(({ attribute }) => attribute)).not.toContain('once');
});

test("an extractor's costs name its fields", async () => {
  const examples = known.slice(0, 20).flatMap(kinds.extractor[2]);
  await train(extractor(), examples, { costs: { rare: { O: 2 }, O: 0.5 } });
  await expect(train(extractor(), examples, { costs: { 'B-rare': 2 } })).rejects.toThrow(
    'costs names the label "B-rare"',
  );
});

test('layers add up to each cost, and many costs are rounded', () => {
  expect(layersOf([5, 0, 1, 5])).toEqual([
    { level: 1, weight: 1 },
    { level: 5, weight: 4 },
  ]);
  expect(layersOf([1, 1.1, 1.2, 1.9, 2.1, 3.9, 4.2])).toEqual([
    { level: 1, weight: 1 },
    { level: 1.9, weight: 1 },
    { level: 3.9, weight: 2 },
  ]);
});
