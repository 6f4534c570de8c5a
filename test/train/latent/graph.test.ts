import { expect, test } from 'vitest';
import { chain, evaluate, graph, grid, train } from '../../../src/index';
import { draws, times } from '../../structures/support';
import { labelsOf, randomChains } from '../conformance/subjects';
import { blur } from './reference';

const labels = labelsOf(3);
const chains = blur(randomChains({ seed: 7, labels, lengths: times(12, (i) => 1 + (i % 3)) }), labels, 1);
const asPath = (nodes) => ({ nodes, edges: times(nodes.length - 1, (i) => [i, i + 1]) });

test.each([{ learner: 'crf' }, { learner: 'm3n' }, { learner: 'crf', hiddenStates: 2 }])(
  'a path learns what a chain does: %j',
  async (given) => {
    const options = { ...given, partial: true, C: 0.7, tolerance: 1e-5 } as const;
    const expected = await train(chain({ labels }), chains, options);
    const paths = chains.map((example) => ({ ...example, input: asPath(example.input) }));
    const model = await train(graph({ labels, directed: true }), paths, options);
    expect(model.report.primal / expected.report.primal).toBeCloseTo(1, 2);
    const { input } = paths[2];
    const records = given.learner === 'crf' ? model.marginals(input) : [];
    for (const [node, record] of records.entries()) {
      expect(record.y1).toBeCloseTo(expected.marginals(input.nodes)[node].y1, 1);
      expect(model.marginals(input, { as: 'matrix' }).data[3 * node + 1]).toBeCloseTo(record.y1, 6);
    }
    expect(Array.from(model.predict(input, { as: 'indices' }), (id) => labels[id])).toEqual(
      model.predict(input),
    );
  },
);

/** A noisy picture of two halves, of which one pixel in four is labelled. */
function halves(seed) {
  const { uniform } = draws(seed);
  const truth = Int32Array.from({ length: 16 * 16 }, (_, cell) => Number(cell % 16 >= 8));
  const data = Float32Array.from(truth, (label) => label - 1.7 + 2.4 * uniform());
  const scribbles = truth.map((label) => (uniform() < 0.25 ? label : -1));
  return { input: { nodes: { data, columns: 1 }, edges: grid(16, 16) }, truth, scribbles };
}

test.each([
  [{ associative: true }, {}],
  [{ inference: 'lp' }, { solver: 'min-max' }],
  [{ associative: true }, { hiddenStates: 2 }],
])('scribbles teach a grid %j with %j', async (shape, options) => {
  const examples = [1, 2].map(halves).map(({ input, scribbles }) => ({ input, output: scribbles }));
  const model = await train(graph({ labels: ['a', 'b'], ...shape }), examples, { partial: true, ...options });
  const { input, truth, scribbles } = halves(3);
  expect(model.report).toMatchObject({ stop: 'converged', certificate: 'inner', convex: false });
  // A pixel alone is right 71% of the time at best.
  expect(evaluate(model, [{ input, output: truth }]).accuracy).toBeGreaterThan(0.75);
  expect(evaluate(model, [{ input, output: scribbles }]).nodes).toBe(
    scribbles.filter((id) => id >= 0).length,
  );
});

test('with adapt, indices are into the labels as declared', async () => {
  const input = { nodes: [['x'], ['y']], edges: [] };
  const old = await train(graph({ labels: ['a', 'b'] }), [{ input, output: ['a', 'b'] }]);
  const swapped = graph({ labels: ['b', 'a'] });
  const model = await train(swapped, [{ input, output: Int32Array.of(1, 0) }], { adapt: old, C: 10 });
  expect(model.predict(input)).toEqual(['a', 'b']);
});

test('an output of null is no output', async () => {
  const paths = chains.map((example) => ({ ...example, input: asPath(example.input) }));
  const withOutput = (output) => train(graph(), [...paths, { ...paths[2], output }], { partial: true });
  expect((await withOutput(null)).save()).toEqual((await withOutput(undefined)).save());
});
