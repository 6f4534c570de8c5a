import { expect, onTestFinished, test } from 'vitest';
import { dependencyTree, grammar, graph, grid, train } from '../../src';
import { threads } from '../../src/parallel/threads';
import { memory, sameBytes, workloads } from '../train/conformance/workloads';
import { inProcess } from './in-process';

const many = (name: string, count = 64) => {
  const [, examples] = workloads[name];
  return Array.from({ length: count }, (_, i) => ({ ...examples[i % examples.length], weight: i % 9 }));
};
const graphs = many('graph, relaxed');
const strips = Array.from({ length: 6 }, (_, seed) => {
  const output = Array.from({ length: 180 }, (_, node) => `y${(((node + seed) ** 2) >> 7) % 3}`);
  const nodes = output.map((label, node) => [(node + seed) % 3 === 0 ? 'blank' : label]);
  return { input: { nodes, edges: grid(6, 30) }, output };
});
const relaxed = graph({ inference: 'lp' });
const erratic = () => inProcess(3, { isErratic: true });

test.each([
  ['smo', relaxed, graphs, {}],
  ['frank-wolfe', relaxed, graphs, { solver: 'frank-wolfe' }],
  ['cutting-plane', relaxed, graphs, { solver: 'cutting-plane' }],
  ['subgradient', relaxed, graphs, { solver: 'subgradient' }],
  ['min-max', relaxed, graphs, { solver: 'min-max' }],
  ['costs and rare attributes', relaxed, graphs, { costs: { y0: 2 }, minCount: 12 }],
  ['a Laplace prior', relaxed, graphs, { learner: 'maxendnet' }],
  ['large junction trees', graph(), strips, {}],
  ['a CRF on them', graph(), strips, { learner: 'crf' }],
  ['a second-order parser', dependencyTree({ order: 2 }), many('trees, second order'), {}],
  ['a grammar', grammar(), many('grammar'), {}],
  ['a CRF of a grammar', grammar(), many('grammar'), { learner: 'crf', solver: 'frank-wolfe' }],
])('workers do the inference, and the model is the same: %s', async (_, structure, examples, given) => {
  const options = { tolerance: 0, maxPasses: 6, ...given };
  const executor = erratic();
  const model = await train(structure, examples.values(), { ...options, executor });
  expect(executor.jobs()).toBeGreaterThan(50);
  expect(sameBytes(model, await train(structure, examples, options))).toBe(true);
});

test.each([
  ['the LP', { inference: 'lp' }, {}],
  ['the LP, with costs and l1', { inference: 'lp' }, { costs: { y0: 2 }, l1: 0.1 }],
  ['seen pairs', {}, { pairs: 'seen' }],
  ['a kernel map', {}, { kernel: { kind: 'rbf', rank: 3 } }],
])('so it is for planes of large graphs, on jobs and on threads: %s', async (_, inference, given) => {
  const options = { solver: 'cutting-plane', C: 1, tolerance: 0, maxPasses: 8, ...given };
  const alone = await train(graph(inference), strips, options);
  for (const executor of [erratic(), threads(2)]) {
    onTestFinished(executor.close);
    expect(sameBytes(await train(graph(inference), strips, { ...options, executor }), alone)).toBe(true);
  }
});

test('the query of a large graph is smaller than its scores', async () => {
  const executor = inProcess(3);
  await train(graph(), strips, { solver: 'cutting-plane', maxPasses: 2, executor });
  expect(executor.largestJob()).toBeGreaterThan(0);
  expect(executor.largestJob()).toBeLessThan(4 * 3 * 180);
});

test('the model is the same on real threads, and for a run that resumes without them', async () => {
  const executor = threads(2);
  onTestFinished(executor.close);
  const checkpoint = memory();
  const options = { solver: 'cutting-plane', C: 100, tolerance: 0, maxPasses: 5 } as const;
  await train(relaxed, graphs, {
    ...options,
    executor,
    checkpoint,
    onProgress: ({ pass }) => pass === 3 && 'stop',
  });
  const resumed = await train(relaxed, graphs, { ...options, checkpoint });
  expect(sameBytes(resumed, await train(relaxed, graphs, options))).toBe(true);
});

test.each([
  ['graph, associative', {}],
  ['tagger', { shards: 2 }],
  ['graph, relaxed', { learner: 'perceptron' }],
])('the caller works alone on %s with %o', async (name, given) => {
  const [structure, examples] = workloads[name];
  const executor = erratic();
  await train(structure, examples, { ...given, maxPasses: 3, executor });
  expect(executor.jobs()).toBe(0);
});
