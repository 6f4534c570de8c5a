import { expect, test } from 'vitest';
import { crossValidate, evaluate, load, multiclass, type TrainOptions, train } from '../../../src/index';
import { inProcess } from '../../parallel/in-process';
import { tickets } from './tickets';

const asRows = (count: number, seed: number) =>
  tickets(count, seed).map(({ input, output }, at) => ({
    input: { note: input, size: 1000 * (at % 7) },
    output,
  }));
const [examples, held] = [asRows(120, 1), asRows(60, 2)];

test.each<[string, TrainOptions]>([
  ['a CRF', { learner: 'crf' }],
  ['a perceptron', { learner: 'perceptron' }],
  ['MaxEnDNet', { learner: 'maxendnet' }],
  ['a kernel', { kernel: { kind: 'rbf' } }],
  ['hidden states', { hiddenStates: 2 }],
  ['minCount', { minCount: 3 }],
  ['validation', { validation: held }],
  ['shards', { shards: 2, executor: inProcess() }],
])('text is learned with %s, and the saved model answers alike', async (_, options) => {
  const model = await train(multiclass(), examples, options);
  const opened = load(model.save(), 'multiclass');
  expect(evaluate(opened, held).accuracy).toBeGreaterThan(0.85);
  for (const { input, output } of held) expect(opened.score(input, output)).toBe(model.score(input, output));
  expect(opened.save()).toEqual(model.save());
});

test('shards reach the optimum that one thread does', async () => {
  const options = { learner: 'm3n', tolerance: 1e-4 } as const;
  const alone = await train(multiclass(), examples, options);
  const sharded = await train(multiclass(), examples, { ...options, shards: 3, executor: inProcess() });
  expect((sharded.report?.primal as number) / (alone.report?.primal as number)).toBeCloseTo(1, 3);
});

test('shards take a number that comes before the first text', async () => {
  const rows = [{ input: { note: 404, size: 0 }, output: 'bug' }, ...examples];
  const model = await train(multiclass(), rows, { shards: 2, executor: inProcess() });
  expect(evaluate(model, held).accuracy).toBeGreaterThan(0.85);
});

test('workers predict as the caller does', async () => {
  const model = await train(multiclass(), examples);
  const inputs = held.map(({ input }) => input);
  expect(await model.predictMany(inputs, { executor: inProcess() })).toEqual(
    inputs.map((input) => model.predict(input)),
  );
  expect(
    (await crossValidate(multiclass(), examples, { folds: 3, executor: inProcess() })).best.mean,
  ).toBeGreaterThan(0.9);
});

test('an example of weight 0 changes nothing', async () => {
  const ignored = { input: 'refund refund banana', output: 'bug', weight: 0 };
  const [plain, padded] = await Promise.all(
    [tickets(20), [...tickets(20), ignored]].map((rows) => train(multiclass(), rows)),
  );
  expect(padded.attributes('a refund')).toEqual(plain.attributes('a refund'));
});

test('adapt keeps the fields and their idf, and learns new words', async () => {
  const old = await train(multiclass(), examples);
  const fresh = ['parcel', 'late parcel', 'parcel lost'].map((note) => ({
    input: { note, size: 0.5 },
    output: 'post',
  }));
  const model = await train(multiclass({ text: ['note'] }), [...fresh, ...examples.slice(0, 6)], {
    adapt: load(old.save()),
  });
  expect(model.attributes(held[0].input)).toEqual(old.attributes(held[0].input));
  expect(load(model.save()).predict({ note: 'parcel?', size: 0.5 })).toBe('post');
  expect(evaluate(model, held).accuracy).toBeGreaterThan(0.85);
  await expect(train(multiclass({ text: [] }), fresh, { adapt: old })).rejects.toThrow(/leave text out/);
});

test('a checkpoint resumes to the same model, and knows other texts', async () => {
  let saved: Uint8Array | undefined;
  const checkpoint = {
    read: () => saved,
    write(bytes: Uint8Array) {
      saved ??= bytes;
    },
  };
  const options = { tolerance: 1e-6, maxPasses: 4 };
  await train(multiclass(), examples, { ...options, checkpoint });
  const resumed = await train(multiclass(), examples, { ...options, checkpoint });
  expect(resumed.save()).toEqual((await train(multiclass(), examples, options)).save());
  await expect(train(multiclass(), asRows(120, 3), { ...options, checkpoint })).rejects.toThrow(
    /another run/,
  );
});
