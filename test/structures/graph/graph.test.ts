import { describe, expect, test } from 'vitest';
import {
  chain,
  crossValidate,
  evaluate,
  graph,
  grid,
  load,
  multiclass,
  prune,
  train,
} from '../../../src/index';
import { labelsOf } from '../../train/conformance/subjects';
import { failureOf, times } from '../support';
import { complete, cycle, randomGraphs } from './subjects';

const labels = labelsOf(3);
const shapes = [
  cycle(3),
  cycle(5),
  complete(4),
  cycle(4),
  [
    [0, 1],
    [2, 1],
  ],
  cycle(6),
];
const examples = randomGraphs({ seed: 1, labels, shapes });
const model = await train(graph({ labels }), examples, { learner: 'crf' });
const withEdges = (change) =>
  examples.map((example) => ({
    ...example,
    input: { ...example.input, edges: change(example.input.edges) },
  }));

function expectSameOptimum({ report: one }, { report: other }) {
  expect(one.dual).toBeLessThanOrEqual(other.primal * (1 + 1e-5));
  expect(other.dual).toBeLessThanOrEqual(one.primal * (1 + 1e-5));
}

describe.each([
  {},
  { learner: 'crf', C: 1 },
  { kernel: { kind: 'rbf' } },
  { costs: { y0: 3 }, C: 0.2, scale: false },
  { pairs: 'seen', minCount: 2 },
])('with %j', (given) => {
  const options = { ...given, tolerance: 1e-4 };

  test('directed paths are chains', async () => {
    const paths = examples.map((example) => ({
      ...example,
      input: { ...example.input, edges: grid(example.output.length, 1) },
    }));
    const chains = examples.map((example) => ({ ...example, input: example.input.nodes }));
    expectSameOptimum(
      await train(graph({ directed: true }), paths, options),
      await train(chain(), chains, options),
    );
  });

  test('nodes without edges are classified one by one', async () => {
    const points = examples.flatMap(({ input, output, weight }) =>
      input.nodes.map((node, i) => ({ input: node, output: output[i], weight })),
    );
    expectSameOptimum(
      await train(
        graph(),
        withEdges(() => []),
        options,
      ),
      await train(multiclass(), points, { learner: 'm3n', ...options }),
    );
  });
});

describe('edges', () => {
  const saved = async (data, options = {}) => (await train(graph(options), data)).save();

  test('have no direction unless asked', async () => {
    const reversed = withEdges((edges) => edges.map(([u, v], i) => (i % 2 ? [v, u] : [u, v])));
    expect(await saved(reversed)).toEqual(await saved(examples));
    expect(await saved(reversed, { directed: true })).not.toEqual(await saved(examples, { directed: true }));
  });

  test('from a node to itself are ignored', async () => {
    expect(await saved(withEdges((edges) => [[1, 1, ['self']], ...edges]))).toEqual(await saved(examples));
  });

  test('add up when repeated', () => {
    const { input, output } = examples[1];
    const [none, once, twice] = times(3, (n) =>
      model.score({ ...input, edges: times(n, () => [0, 1]) }, output),
    );
    expect(twice - once).toBeCloseTo(once - none, 5);
    expect(once).not.toBe(none);
  });

  test('list each unordered pair once, under either label', () => {
    const pairs = (options) =>
      [...model.weights(options)]
        .filter(({ previous }) => previous)
        .map(({ previous, label }) => previous + label);
    expect(pairs()).toEqual(['y0y0', 'y0y1', 'y0y2', 'y1y1', 'y1y2', 'y2y2']);
    expect(pairs({ label: 'y1' })).toEqual(['y0y1', 'y1y1', 'y1y2']);
  });
});

test('flat arrays give the model and the answers that lists do', async () => {
  const lists = randomGraphs({ seed: 2, labels, shapes, edgeFeatures: true }).map(({ input, output }) => ({
    input: {
      nodes: input.nodes.map(({ v }) => v),
      edges: input.edges.map(([u, v, { d }]) => [u, v, [...d, 1]]),
    },
    output,
  }));
  const flat = lists.map(({ input: { nodes, edges }, output }) => ({
    input: {
      nodes: { data: Float32Array.from(nodes.flat()), columns: 2 },
      edges: Uint32Array.from(edges.flatMap((edge) => edge.slice(0, 2))),
      edgeFeatures: { data: edges.flatMap((edge) => edge[2]), columns: 2 },
    },
    output: Int32Array.from(output, (label) => labels.indexOf(label)),
  }));
  const fitted = await train(graph({ labels }), flat, { learner: 'crf' });
  expect(fitted.save()).toEqual((await train(graph({ labels }), lists, { learner: 'crf' })).save());
  expect(evaluate(fitted, flat)).toEqual(evaluate(fitted, lists));
  const [{ input, output }, listed] = [flat[1], lists[1]];
  const indices = fitted.predict(input, { as: 'indices' });
  expect(fitted.marginals(input, { as: 'matrix' })).toEqual({
    data: Float32Array.from(fitted.marginals(listed.input).flatMap(Object.values)),
    columns: 3,
  });
  expect(fitted.score(input, output)).toBe(fitted.score(listed.input, listed.output));
  expect(fitted.probability(input, output)).toBe(fitted.probability(listed.input, listed.output));
  expect(indices).toEqual(Int32Array.from(fitted.predict(listed.input), (label) => labels.indexOf(label)));
});

test.each(['auto', 'junction-tree', 'lp', 'branch-and-bound', 'loopy-bp', 'alpha-expansion'])(
  '%s takes empty graphs and a single label',
  async (inference) => {
    const empty = { nodes: [], edges: [] };
    for (const data of [examples, [{ input: examples[0].input, output: ['y0', 'y0', 'y0'] }]]) {
      const all = [...data, { input: empty, output: [] }];
      const fitted = await train(graph({ inference, associative: true }), all, { validation: all });
      expect([fitted.predict(empty), fitted.marginals(empty), fitted.explain(empty)]).toEqual([[], [], []]);
      expect(fitted.nBest(empty, 2)).toEqual([{ output: [], score: 0 }]);
      expect(fitted.predict(examples[1].input)).toHaveLength(5);
    }
  },
);

test('evaluate predicts under allowed, and does not score pinned nodes', () => {
  const { input, output } = examples[5];
  const allowed = output.map((label, node) => (node < 4 ? label : null));
  const right = model
    .predict(input, { allowed })
    .filter((label, node) => node >= 4 && label === output[node]);
  expect(evaluate(model, [{ input, output, allowed }])).toMatchObject({
    nodes: 2,
    accuracy: right.length / 2,
  });
});

test.each([{}, { directed: true }, { associative: true }])(
  '%j adapts, prunes and cross-validates',
  async (kind) => {
    const data = randomGraphs({ seed: 3, labels: labelsOf(2), shapes, edgeFeatures: true });
    const old = await train(graph(kind), data, { C: 1, scale: false });
    const { input, output } = data[1];
    const adapted = await train(graph(), [{ input, output: output.with(0, 'new') }], { adapt: old, C: 1e-6 });
    expect(adapted.labels).toEqual(['y0', 'y1', 'new']);
    expect(adapted.score(input, output)).toBeCloseTo(old.score(input, output), 3);
    const kept = [...old.weights()].filter(({ weight }) => Math.abs(weight) >= 0.2);
    expect([...load(prune(old, { threshold: 0.2 }).save(), 'graph').weights()]).toEqual(kept);
    const { results } = await crossValidate(graph(kind), data, { folds: 2, grid: { C: [0.1, 1] } });
    expect(results).toHaveLength(2);
  },
);

test('the perceptron separates what only edges can', async () => {
  const data = ['a', 'b'].map((first) => ({
    input: { nodes: [[first], [], [], []], edges: cycle(4) },
    output: first === 'a' ? ['a', 'b', 'a', 'b'] : ['b', 'a', 'b', 'a'],
  }));
  for (const inference of ['auto', 'lp']) {
    const fitted = await train(graph({ inference }), data, { learner: 'perceptron' });
    expect(fitted.report.stop).toBe('converged');
    expect(evaluate(fitted, data).accuracy).toBe(1);
  }
});

describe('bad input', () => {
  const nodes = [['a'], ['b']];
  const output = ['y0', 'y1'];
  const attempt = (options, input, given = output, training = {}) =>
    train(graph(options), [{ input: { nodes, edges: [[0, 1]], ...input }, output: given }], training);

  test.each([
    [
      () =>
        attempt(
          {},
          {
            edges: [
              [0, 1],
              [1, 2],
            ],
          },
        ),
      'example 0: edge 1 has the end 2, but nodes are numbered from 0 to 1',
    ],
    [
      () =>
        attempt(
          { associative: true },
          {
            edges: [
              [0, 0],
              [0, 1, { far: -0.1 }],
            ],
          },
        ),
      'example 0: edge 1 has a feature of -0.1',
    ],
    [
      () =>
        attempt({ associative: true }, { edges: grid(2, 1), edgeFeatures: { data: [1, -2], columns: 2 } }),
      'edge 0 has a feature of -2',
    ],
    [
      () =>
        attempt(
          {},
          {
            edges: [
              [0, 1, [1, 2]],
              [1, 0],
            ],
          },
        ),
      'edge 1: the dense vector of width 2 is missing',
    ],
    [() => attempt({}, { edges: [[0, 1, { x: Infinity }]] }), 'edge 0: feature "x" must be a finite number'],
    [() => attempt({}, { edge_features: { data: [1], columns: 1 } }), "did you mean 'edgeFeatures'"],
    [() => attempt({}, { nodes: 2 }), 'nodes must be a list'],
    [() => attempt({}, { nodes: { data: [1, Infinity], columns: 1 } }), 'column 0 of node 1 in nodes'],
    [() => attempt({}, {}, Int32Array.of(0, 1)), 'needs declared labels'],
    [
      () => attempt({ labels }, {}, Int32Array.of(0, 3)),
      'position 1: labels are numbered from 0 to 2, not 3',
    ],
    [() => attempt({ labels }, {}, Int32Array.of(0)), '2 nodes but the output has 1 label'],
    [() => attempt({ inference: 'min-cut' }, {}), 'needs associative: true'],
    [
      () => attempt({ inference: 'min-cut', associative: true, labels }, {}),
      'takes two labels, and there are 3',
    ],
    [
      () => attempt({ associative: true }, {}, output, { learner: 'crf', solver: 'lbfgs' }),
      'lbfgs cannot go with an associative',
    ],
    [
      () => attempt({ inference: 'lp' }, {}, output, { solver: 'eg' }),
      "inference is 'lp', but this solver needs exact inference",
    ],
    [() => model.predict(nodes), 'input must be a graph'],
    [
      () => model.predict({ nodes: { data: [1, 2, 3], columns: 3 }, edges: [] }),
      'dense vector "v" of width 2 is missing',
    ],
    [() => model.predict(examples[0].input, { as: 'matrix' }), "as can be 'indices' here"],
    [() => model.predict(examples[0].input, { forbidden: [] }), "unknown key 'forbidden'"],
    [() => model.predict(examples[0].input, { allowed: ['y0'] }), 'allowed has 1 item'],
    [
      () => model.nBest({ nodes: times(3000, () => ({ v: [0, 0] })), edges: [] }, 50),
      'nBest returns at most',
    ],
  ])('%#: names the cause', async (work, message) => {
    expect((await failureOf(work)).message).toContain(message);
  });

  test('leaves the model as it was', async () => {
    const fitted = await attempt({ associative: true }, {});
    await failureOf(() =>
      fitted.predict({
        nodes,
        edges: [
          [0, 1],
          [0, 1, { x: -1 }],
        ],
      }),
    );
    expect(fitted.predict({ nodes, edges: [] })).toEqual(output);
  });
});
