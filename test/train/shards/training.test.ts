import { describe, expect, test, vi } from 'vitest';
import { crossValidate, graph, grid, tagger, train } from '../../../src';
import { inProcess } from '../../parallel/in-process';
import { examples, structure } from '../../parallel/support';
import { cycle } from '../../structures/graph/subjects';
import { settings } from '../conformance/conformance';
import { enumerate, valueAt, weightsOf } from '../conformance/objective';
import { subjects } from '../conformance/subjects';
import { sameBytes, workloads } from '../conformance/workloads';
import { expectBrackets, fit, optimumOf, roundingOf } from '../support';

// Batches must be right for every structure, also where they would not pay.
vi.mock('../../../src/train/loop/batched-engine', async (original) => ({
  ...(await original<object>()),
  batchingOf: (_, { shards }) => shards && 'all',
}));

const TOLERANCE = 2e-3;
const executor = inProcess(2);

function expectRisingDual(passes) {
  const fall = passes.slice(1).find(({ dual }, i) => dual < passes[i].dual - roundingOf(dual));
  expect(fall, 'a pass at which the dual fell').toBeUndefined();
}

/** Both are certified, so each one's bracket must meet the other's. */
function expectSameOptimum({ report }, { report: expected }) {
  expect(report).toMatchObject({ stop: 'converged', certificate: expected.certificate });
  expect(report.replaced).toBe(expected.replaced);
  expect(report.dual).toBeLessThanOrEqual(expected.primal + roundingOf(expected.primal));
  expect(report.primal).toBeGreaterThanOrEqual(expected.dual - roundingOf(expected.primal));
}

describe.each(Object.entries(settings).filter(([, { isSequence }]) => !isSequence))(
  'the optimum over enumerated outputs: %s',
  (_, { options, objective }) => {
    const subject = subjects.chain;
    const problem = enumerate(subject);
    const solvers = [...(objective.loss === 'hinge' ? ['smo'] : []), 'frank-wolfe', 'eg'];
    let optimum: number | undefined;

    test.each(solvers.flatMap((solver, i) => (i === 0 ? [1, 2, 5] : [2]).map((shards) => [solver, shards])))(
      '%s over %d shards',
      async (solver, shards) => {
        optimum ??= optimumOf(problem, objective).value;
        const sharded = { solver, shards, executor, tolerance: TOLERANCE, maxPasses: 20_000 };
        const { model, passes } = await fit(subject, { ...options, ...sharded });
        expectBrackets(passes, optimum);
        expectRisingDual(passes);
        expect(model.report).toMatchObject({ stop: 'converged', certificate: 'exact' });
        expect(model.report.gap).toBeLessThanOrEqual(TOLERANCE);
        const recomputed = valueAt(problem, objective, weightsOf(model, subject, problem.terms));
        expect(Math.abs(model.report.primal - recomputed)).toBeLessThanOrEqual(roundingOf(optimum));
      },
    );
  },
);

describe.each(Object.entries(workloads))('%s', (_, [structure, examples, options]) => {
  test('ends at the optimum of one thread', async () => {
    const tight = { scale: false, tolerance: TOLERANCE, ...options };
    const { model, passes } = await fit({ structure, examples }, { ...tight, shards: 2, executor });
    expectSameOptimum(model, await train(structure, examples, tight));
    expectRisingDual(passes);
  });

  test('gives the same bytes when every job is done twice, by any worker', async () => {
    const run = (executor) => train(structure, examples, { ...options, shards: 2, maxPasses: 4, executor });
    expect(sameBytes(await run(inProcess(3, { isErratic: true })), await run(executor))).toBe(true);
  });
});

test.each(['tagger', 'tagger, seen pairs', 'graph, associative', 'trees'])('adapt: %s', async (name) => {
  const [structure, examples, options] = workloads[name];
  const adapt = await train(structure, examples.slice(0, 3), options);
  const rest = (more) =>
    train(structure, examples.slice(3), { ...options, adapt, tolerance: TOLERANCE, ...more });
  expectSameOptimum(await rest({ shards: 2, executor }), await rest({}));
});

test('the share of integral solutions is that of all examples', async () => {
  // Neighbours are taught to differ, which a triangle's relaxation can have and no labelling can.
  const path = { input: { nodes: [['a'], [], [], [], [], []], edges: grid(6, 1) }, output: [...'xyxyxy'] };
  const triangle = { input: { nodes: [[], [], []], edges: cycle(3) }, output: [...'xyx'], weight: 1e-3 };
  const options = { C: 100, shards: 3, executor };
  const { report } = await train(graph({ inference: 'lp' }), [path, path, path, triangle], options);
  expect(report.integral).toBe(0.75);
});

test('the model depends on the count of shards, which may exceed that of the examples', async () => {
  const weightsOver = async (shards) => [
    ...(await train(tagger(), examples, { shards, executor })).weights(),
  ];
  expect(await weightsOver(500)).not.toEqual(await weightsOver(2));
});

test('without shards, an executor changes nothing', async () => {
  expect(sameBytes(await train(structure, examples, { executor }), await train(structure, examples))).toBe(
    true,
  );
});

test('a run can be stopped with a model, or aborted', async () => {
  const options = { shards: 2, executor, tolerance: 0 };
  const stopped = await train(structure, examples, {
    ...options,
    onProgress: ({ pass }) => pass === 2 && 'stop',
  });
  const limited = await train(structure, examples, { ...options, maxPasses: 2 });
  expect(stopped.report).toEqual({ ...limited.report, stop: 'stopped' });
  const halt = new AbortController();
  const aborted = train(structure, examples, {
    ...options,
    signal: halt.signal,
    onProgress: () => halt.abort('no'),
  });
  await expect(aborted).rejects.toBe('no');
});

test('a bad example keeps its place among all', async () => {
  const bad = examples.with(41, { input: [7], output: ['L0'] });
  await expect(train(structure, bad, { shards: 3, executor })).rejects.toMatchObject({
    place: { example: 41 },
  });
});

test.each([
  [{ learner: 'perceptron' }, 'shards cannot go with the learner perceptron'],
  [{ learner: 'crf', solver: 'lbfgs' }, 'the solver lbfgs cannot go with shards'],
  [{ solver: 'cutting-plane' }, 'the solver cutting-plane'],
  [{ l1: 1, l2: 0 }, 'l2: 0'],
  [{ learner: 'maxendnet', prior: { kind: 'laplace', method: 'variational' } }, 'variational'],
  [{ kernel: { kind: 'rbf' } }, 'a kernel'],
  [{ partial: true }, 'partial'],
  [{ executor: undefined }, 'shards need an executor'],
  [{ shards: 0 }, 'shards'],
])('refuses %o', async (options, message) => {
  await expect(train(structure, examples, { shards: 2, executor, ...options })).rejects.toThrow(message);
});

test('cross-validation refuses shards', async () => {
  await expect(crossValidate(structure, examples, { shards: 2, executor })).rejects.toThrow('whole fits');
});
