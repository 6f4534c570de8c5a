// Every method against enumeration, through the public API.

import { describe, expect, test } from 'vitest';
import { calibrate, grid, load, train } from '../../../src/index';
import { logSumExp, sum } from '../../train/conformance/objective';
import { labelsOf } from '../../train/conformance/subjects';
import { draws, times } from '../support';
import { complete, cycle, graphSubject, randomGraphs, ranked } from './subjects';

const pairsOf = (ends) => times(ends.length / 2, (i) => [ends[2 * i], ends[2 * i + 1]]);
const forests = [
  [
    [0, 1],
    [2, 1],
    [3, 1],
    [4, 5],
  ],
  [
    [0, 1],
    [1, 0],
    [2, 2],
    [2, 1],
  ],
  [[3, 0]],
  [],
];
const loopy = [cycle(3), cycle(5), complete(5), pairsOf(grid(3, 2)), [...cycle(4), [1, 0], [5, 4]]];
const kinds = { directed: { directed: true }, undirected: {}, associative: { associative: true } };

/** A model with strong weights that fit its inputs badly, and those inputs with and without constraints. */
async function setUp(options, labelCount, shapes) {
  const labels = labelsOf(labelCount);
  const examples = randomGraphs({
    seed: 1,
    labels,
    shapes: [...forests, ...forests, ...shapes],
    edgeFeatures: true,
  });
  const subject = graphSubject({ labels, ...options }, examples);
  const trained = await train(subject.structure, examples, { C: 3, maxPasses: 10, scale: false });
  const model = load(calibrate(trained, examples).save());
  const { below, pick } = draws(7);
  const cases = [2, 3].flatMap((seed) =>
    randomGraphs({ seed, labels, shapes, edgeFeatures: true }).flatMap(({ input }) => {
      const all = ranked(model, subject, input);
      const allowed = input.nodes.map(() => [null, null, pick(labels), labels.slice(1)][below(4)]);
      const obeys = ({ output }) => output.every((label, i) => [allowed[i] ?? label].flat().includes(label));
      return [
        { input, all },
        { input, all: all.filter(obeys), constraints: { allowed } },
      ];
    }),
  );
  return { model, cases };
}

function expectBest({ model, cases }) {
  for (const { input, all, constraints } of cases) {
    const output = model.predict(input, constraints);
    expect(all.find((each) => `${each.output}` === `${output}`).score).toBeCloseTo(all[0].score, 3);
    expect(model.score(input, output)).toBeCloseTo(all[0].score, 3);
  }
}

function expectMarginals({ model, cases }) {
  for (const { input, all, constraints } of cases) {
    const logZ = logSumExp(all.map(({ score }) => score / model.temperature));
    const share = (holds) =>
      sum(all.filter(holds).map(({ score }) => Math.exp(score / model.temperature - logZ)));
    for (const [node, record] of model.marginals(input, constraints).entries()) {
      for (const label of model.labels)
        expect(record[label]).toBeCloseTo(
          share(({ output }) => output[node] === label),
          3,
        );
    }
    expect(model.probability(input, all[0].output, constraints)).toBeCloseTo(
      share((each) => each === all[0]),
      3,
    );
  }
}

describe.each(Object.entries(kinds))('%s', (_, kind) => {
  test.each(['auto', 'junction-tree', 'branch-and-bound'])('%s is exact', async (inference) => {
    const fixture = await setUp({ ...kind, inference }, 3, [...forests, ...loopy]);
    expectBest(fixture);
    expectMarginals(fixture);
  });

  test.each(['forest', 'lp', 'loopy-bp'])('%s is exact on forests', async (inference) => {
    const fixture = await setUp({ ...kind, inference }, 3, forests);
    expectBest(fixture);
    expectMarginals(fixture);
  });

  test('nBest lists every output once, in order', async () => {
    const { model, cases } = await setUp(kind, 3, [forests[1], cycle(4), []]);
    for (const { input, all, constraints } of cases) {
      const listed = model.nBest(input, 100, constraints);
      expect(listed.map(({ output }) => `${output}`).sort()).toEqual(
        all.map(({ output }) => `${output}`).sort(),
      );
      for (const [rank, { score }] of listed.entries()) expect(score).toBeCloseTo(all[rank].score, 3);
      expect(model.nBest(input, 2, constraints)).toEqual(listed.slice(0, 2));
    }
  });

  test('explain accounts for the lead of each label', async () => {
    const { model, cases } = await setUp(kind, 3, loopy);
    for (const { input } of cases.filter(({ constraints }) => !constraints)) {
      const best = model.predict(input);
      const records = model.explain(input);
      for (const node of best.keys()) {
        const own = records.filter(({ position }) => position === node);
        const leads = model.labels
          .filter((label) => label !== best[node])
          .map((label) => model.score(input, best) - model.score(input, best.with(node, label)));
        expect(own[0].margin).toBeCloseTo(Math.min(...leads), 3);
        expect(sum(own.map(({ contribution }) => contribution))).toBeCloseTo(own[0].margin, 3);
      }
      expect(records.some(({ neighbour }) => neighbour !== undefined)).toBe(true);
    }
  });
});

test.each(['auto', 'min-cut', 'alpha-expansion', 'lp'])(
  '%s is exact on two associative labels',
  async (inference) => {
    expectBest(await setUp({ associative: true, inference }, 2, [...forests, ...loopy]));
  },
);

test('no expansion of one label improves on alpha-expansion', async () => {
  const { model, cases } = await setUp({ associative: true, inference: 'alpha-expansion' }, 3, loopy);
  for (const { input, all, constraints } of cases) {
    const found = model.predict(input, constraints);
    const moves = all.filter(
      ({ output }) => new Set(output.filter((label, i) => label !== found[i])).size <= 1,
    );
    expect(moves.find(({ output }) => `${output}` === `${found}`).score).toBeCloseTo(moves[0].score, 3);
  }
});

test.each([2, 3])(
  'a sample with negative weights on %i associative labels still finds its best',
  async (labelCount) => {
    const labels = labelsOf(labelCount);
    const examples = randomGraphs({ seed: 1, labels, shapes: loopy, edgeFeatures: true });
    const subject = graphSubject(
      { labels, associative: true, inference: labelCount === 2 ? 'min-cut' : 'branch-and-bound' },
      examples,
    );
    const { posterior } = await train(subject.structure, examples, {
      learner: 'maxendnet',
      maxPasses: 3,
      scale: false,
    });
    const model = posterior.sample(1);
    expect([...model.weights()].some(({ previous, weight }) => previous && weight < 0)).toBe(true);
    expectBest({
      model,
      cases: examples.map(({ input }) => ({ input, all: ranked(model, subject, input) })),
    });
  },
);
