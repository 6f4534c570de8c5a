import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { dependencyTree, graph, train } from '../../src';
import { inProcess } from '../../src/parallel/in-process';
import { threads } from '../../src/threads';
import { memory, sameBytes, workloads } from '../learners/workloads';
import { metered } from './support';

const many = (name: string, count = 64) => {
  const [, examples] = workloads[name];
  return Array.from({ length: count }, (_, i) => ({ ...examples[i % examples.length], weight: i % 9 }));
};
const graphs = many('graph, relaxed');
const relaxed = graph({ inference: 'lp' });
const erratic = () => inProcess(3, { isErratic: true, isNear: true });

// By this clock each example takes a millisecond, so that these small ones are worth handing over.
const realNow = performance.now;
beforeEach(() => {
  let time = 0;
  performance.now = () => time++;
});
afterEach(() => {
  performance.now = realNow;
});

test.each([
  ['smo', relaxed, graphs, {}],
  ['frank-wolfe', relaxed, graphs, { solver: 'frank-wolfe' }],
  ['cutting-plane', relaxed, graphs, { solver: 'cutting-plane' }],
  ['subgradient', relaxed, graphs, { solver: 'subgradient' }],
  ['exact inference, costs and rare attributes', graph(), graphs, { costs: { y0: 2 }, minCount: 12 }],
  ['a Laplace prior', graph({ associative: true }), many('graph, associative'), { learner: 'maxendnet' }],
  ['a second-order parser', dependencyTree({ order: 2 }), many('trees, second order'), {}],
])('workers share the inference, and the model is the same: %s', async (_, structure, examples, given) => {
  const options = { tolerance: 0, maxPasses: 6, ...given };
  const { executor, received } = metered(erratic());
  const model = await train(structure, examples.values(), { ...options, executor });
  expect(received()).toBeGreaterThan(5000);
  expect(sameBytes(model, await train(structure, examples, options))).toBe(true);
});

test('so it is on real threads, and for a run that resumes without them', async () => {
  const { executor, received } = metered(threads(2));
  onTestFinished(executor.close);
  const checkpoint = memory();
  const options = { solver: 'cutting-plane', C: 100, tolerance: 0, maxPasses: 1e6 } as const;
  async function onProgress() {
    if (received() > 5000) return 'stop';
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  const { report } = await train(relaxed, graphs, { ...options, executor, checkpoint, onProgress });
  expect(report.stop).toBe('stopped');
  const further = { ...options, maxPasses: report.passes + 2 };
  const resumed = await train(relaxed, graphs, { ...further, checkpoint });
  expect(sameBytes(resumed, await train(relaxed, graphs, further))).toBe(true);
});

test('the caller works alone on examples that cannot travel, and with a solver that cannot share', async () => {
  const proxies = graphs.map((example) => ({ ...example, input: new Proxy(example.input, {}) }));
  for (const [examples, options] of [
    [proxies, { maxPasses: 3 }],
    [graphs, { maxPasses: 3, solver: 'min-max' }],
  ]) {
    const { executor, received } = metered(erratic());
    const model = await train(relaxed, examples, { ...options, executor });
    expect(received()).toBe(0);
    expect(sameBytes(model, await train(relaxed, graphs, options))).toBe(true);
  }
});
