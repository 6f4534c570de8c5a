import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { chain, crossValidate, custom, graph, InputError, laplacian, tagger, train } from '../../src';
import { readCheckpointFile } from '../../src/train/checkpoint/file';
import { inProcess } from '../parallel/in-process';
import { examples, sentences, structure } from '../parallel/support';
import { complete, randomGraphs } from '../structures/graph/subjects';
import { settings } from './conformance/conformance';
import { labelsOf, subjects } from './conformance/subjects';
import { memory, sameBytes, workloads } from './conformance/workloads';

const TIGHT = { tolerance: 1e-4, maxPasses: 7 };

/** Stops after every second pass and starts again, with nothing but the checkpoint. */
async function stopAndGo(structure, examples, options) {
  const checkpoint = memory();
  const passes = [];
  const onProgress = ({ pass }) =>
    passes.push(pass) % 2 === 0 && pass < TIGHT.maxPasses ? 'stop' : undefined;
  for (;;) {
    const model = await train(structure, examples, { ...options, checkpoint, onProgress });
    if (model.report.stop !== 'stopped') return { model, passes };
  }
}

async function expectSameEnd(structure, examples, options) {
  const whole = await train(structure, examples, { ...options, ...TIGHT });
  const { model, passes } = await stopAndGo(structure, examples, { ...options, ...TIGHT });
  expect(passes.length).toBeGreaterThan(2);
  expect(passes).toEqual(passes.map((_, index) => index + 1));
  expect(model.report).toEqual(whole.report);
  expect(sameBytes(model, whole)).toBe(true);
}

describe('a resumed run gives the bytes of an unbroken one', () => {
  test.each(Object.entries(workloads))('%s', (_, [structure, examples, options]) =>
    expectSameEnd(structure, examples, options),
  );

  const solvers = {
    hinge: ['smo', 'frank-wolfe', 'eg', 'cutting-plane'],
    log: ['frank-wolfe', 'eg', 'lbfgs'],
  };
  test.each(
    Object.entries(settings).flatMap(([name, { options, objective }]) =>
      solvers[objective.loss].map((solver) => [name, solver, options]),
    ),
  )('%s by %s', (_, solver, options) => expectSameEnd(structure, examples, { ...options, solver }));

  test('with loopy belief propagation', () => {
    const graphs = randomGraphs({ seed: 1, labels: labelsOf(3), shapes: [complete(4), complete(5)] });
    return expectSameEnd(graph({ inference: 'loopy-bp' }), graphs, { learner: 'crf' });
  });

  test('with shortlists of labels, which a prior that is not Gaussian needs', () => {
    const [structure, examples] = workloads['multilabel, shortlists'];
    return expectSameEnd(structure, examples.slice(0, 120), { C: 1, l1: 0.01 });
  });

  test('with adapt', async () =>
    expectSameEnd(tagger(), sentences(30, 2), { adapt: await train(tagger(), sentences(10, 3)) }));

  test('with keepBest, whose best pass came before the break', async () => {
    const options = { C: 10, validation: sentences(8, 5), keepBest: true, ...TIGHT };
    const whole = await train(tagger(), examples, options);
    expect(whole.report.passes).toBeLessThan(6);
    const checkpoint = memory();
    await train(tagger(), examples, {
      ...options,
      checkpoint,
      onProgress: ({ pass }) => pass === 6 && 'stop',
    });
    expect(sameBytes(await train(tagger(), examples, { ...options, checkpoint }), whole)).toBe(true);
  });

  test.each([
    ['trees, second order', { tolerance: 0.002 }],
    ['graph, relaxed', { tolerance: 0.002 }],
  ])('over shards: %s', (name, options) => {
    const [structure, examples, given] = workloads[name];
    return expectSameEnd(structure, examples, { ...given, ...options, shards: 3, executor: inProcess() });
  });
});

test('a kernel model resumes from its dual variables, to the same optimum', async () => {
  const { structure, examples } = subjects.chain;
  const options = { kernel: { kind: 'rbf' }, C: 5, tolerance: 1e-4 };
  const whole = await train(structure, examples, options);
  const checkpoint = memory();
  const first = await train(structure, examples, { ...options, checkpoint, maxPasses: 3 });
  const duals = [];
  const onProgress = ({ dual }) => duals.push(dual);
  const { report } = await train(structure, examples, { ...options, checkpoint, onProgress });
  expect(duals[0]).toBeGreaterThanOrEqual(first.report.dual);
  expect(report.stop).toBe('converged');
  expect(report.dual).toBeLessThanOrEqual(whole.report.primal);
  expect(report.primal).toBeGreaterThanOrEqual(whole.report.dual);
});

test('state of many blocks comes back whole', async () => {
  const many = Array.from({ length: 400 }, (_, i) => ({
    input: Array.from({ length: 30 }, (_, j) => Array.from({ length: 3 }, (_, k) => `${i} ${j} ${k}`)),
    output: Array.from({ length: 30 }, (_, j) => `L${(i + j * j) % 32}`),
  }));
  const options = { learner: 'crf', solver: 'frank-wolfe', maxPasses: 2, tolerance: 0 };
  const checkpoint = memory();
  await train(chain(), many, { ...options, checkpoint, onProgress: () => 'stop' });
  expect(readCheckpointFile(checkpoint.bytes).blocks.length).toBeGreaterThan(1);
  const resumed = await train(chain(), many, { ...options, checkpoint });
  expect(sameBytes(resumed, await train(chain(), many, options))).toBe(true);
});

test('the passes go on from the checkpoint, and the limits on them may change', async () => {
  const checkpoint = memory();
  const first = await train(structure, examples, { checkpoint, tolerance: 0, maxPasses: 3 });
  const onProgress = vi.fn();
  const again = await train(structure, examples, { checkpoint, tolerance: 0, maxPasses: 2, onProgress });
  expect(onProgress).not.toHaveBeenCalled();
  expect(again.report).toMatchObject({ stop: 'max-passes', passes: 3 });
  expect(again.report.primal).toBeCloseTo(first.report.primal, 4);
  const { report } = await train(structure, examples, { checkpoint, tolerance: 1e-5, onProgress });
  expect(onProgress.mock.calls[0][0].pass).toBe(4);
  expect(report.stop).toBe('converged');
});

test('writes are spaced by what they cost', async () => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const written = [];
  let pass = 0;
  await train(structure, examples, {
    ...{ solver: 'frank-wolfe', tolerance: 0, maxPasses: 120 },
    onProgress: () => [pass++, now++],
    checkpoint: { read: () => null, write: async () => [written.push(pass), now++] },
  });
  expect(written).toEqual([1, 51, 101, 120]);
});

test('a failure to read or to write is the run’s', async () => {
  const failure = new Error('disk full');
  const fail = () => Promise.reject(failure);
  for (const broken of [{ read: fail }, { write: fail }])
    await expect(
      train(structure, examples, { checkpoint: { ...memory(), ...broken }, tolerance: 0 }),
    ).rejects.toBe(failure);
});

describe('refuses, and leaves as it is, the checkpoint', async () => {
  const saved = memory();
  await train(structure, examples, { checkpoint: saved, maxPasses: 1, tolerance: 0 });
  const changed = (change) => [{ ...examples[0], ...change }, ...examples.slice(1)];
  const others = /another run: it has other examples/;
  const flipped = saved.bytes.map((byte, at) => (at === 900 ? byte ^ 1 : byte));

  test.each([
    [
      'of another structure',
      { structure: chain(), examples: subjects.chain.examples },
      /structure: .tagger./,
    ],
    ['of other templates', { structure: tagger({ templates: 'U0:%x[0,0]\nB' }) }, /templates/],
    ['of another C', { options: { C: 7 } }, /it has C: 1, and this one has 7; remove it/],
    ['of another solver', { options: { solver: 'eg' } }, /solver/],
    ['of other costs', { options: { costs: { L0: 2 } } }, /differs in costs/],
    ['of other shards', { options: { shards: 2, executor: inProcess() } }, /shards: none/],
    ['of another word', { examples: changed({ input: examples[0].input.with(0, 'x') }) }, others],
    ['of another label', { examples: changed({ output: examples[0].output.map(() => 'L1') }) }, others],
    ['of another weight', { examples: changed({ weight: 2 }) }, others],
    ['of another order', { examples: examples.toReversed() }, others],
    ['with a flipped bit', { bytes: flipped }, /damaged/],
    ['that is cut short', { bytes: saved.bytes.subarray(0, 500) }, /cut short/],
    ['that is a model', { bytes: new TextEncoder().encode('MXMG') }, /something else/],
    ['that is text', { bytes: 'MXCP' }, /checkpoint.read must give bytes/],
  ])('%s', async (_, run, message) => {
    const checkpoint = memory(run.bytes ?? saved.bytes);
    const training = train(run.structure ?? structure, run.examples ?? examples, {
      ...run.options,
      checkpoint,
    });
    await expect(training).rejects.toThrow(message);
    await expect(training).rejects.toBeInstanceOf(InputError);
    expect(checkpoint.writes).toBe(0);
  });

  test('of graphs with other edges', async () => {
    const [, graphs] = workloads['graph, relaxed'];
    const linked = (edge) => [...graphs, { ...graphs[0], input: { ...graphs[0].input, edges: [edge] } }];
    const run = (edge) => train(graph(), linked([...edge, { d: [1] }]), { checkpoint, maxPasses: 1 });
    const checkpoint = memory();
    await run([0, 2]);
    await run([0, 2]);
    await expect(run([1, 2])).rejects.toThrow(others);
  });
});

test('what cannot be checkpointed is refused by name', async () => {
  const checkpoint = memory();
  const coded = custom({ name: 'mine', features: () => [], loss: () => 0, argmax: () => 0 });
  for (const [options, message, kind = structure] of [
    [{ learner: 'perceptron' }, 'cannot hold the learner perceptron'],
    [{ solver: 'subgradient' }, 'subgradient cannot go with a checkpoint'],
    [{ solver: 'min-max' }, 'min-max cannot go with a checkpoint'],
    [{ partial: true }, 'cannot hold the guesses of partial'],
    [{ hiddenStates: 2 }, 'hiddenStates'],
    [{}, 'cannot hold custom()', coded],
    [{}, 'checkpoint', laplacian()],
    [{ checkpoint: 'run.bin' }, 'must have the functions read and write'],
  ])
    await expect(train(kind, examples, { checkpoint, ...options })).rejects.toThrow(message);
  await expect(crossValidate(structure, examples, { checkpoint })).rejects.toThrow('leave out checkpoint');
});
