import { expect, onTestFinished, test } from 'vitest';
import { madeUpImage } from '../../bench/data/depth/made-up';
import { crossValidate, laplacian, train } from '../../src';
import { threads } from '../../src/parallel/threads';
import { inProcess } from './in-process';

const images = [0, 1, 2, 3].map((seed) => madeUpImage(8, 6, 3, seed));

test.each([
  ['dual-ascent', 'erratic workers', () => inProcess(3, { isErratic: true })],
  ['admm', 'threads', () => threads(2)],
] as const)('%s saves the same bytes on %s', async (solver, _, make) => {
  const executor = make();
  onTestFinished(executor.close);
  const options = { learner: 'mmqp', solver, tolerance: 0.05, maxPasses: 40 } as const;
  const model = await train(laplacian(), images, options);
  expect((await train(laplacian(), images, { ...options, executor })).save()).toEqual(model.save());
  const inputs = images.map(({ input }) => input);
  expect(await model.predictMany(inputs, { executor })).toEqual(await model.predictMany(inputs));
  expect(await crossValidate(laplacian(), images, { folds: 2, executor })).toEqual(
    await crossValidate(laplacian(), images, { folds: 2 }),
  );
});

test.each([{}, { learner: 'mmqp' }] as const)('%j has no rounds to spread, and says so', async (options) => {
  await expect(train(laplacian(), images, { ...options, executor: inProcess() })).rejects.toThrow(
    'dual-ascent or admm',
  );
});
