import { expect, test, vi } from 'vitest';
import { exampleOf, meanError } from '../../playground/smooth/depth-example';
import { predictGaussian, tuneGaussian } from '../../playground/smooth/gaussian-crf';
import { gaussianMap } from '../../playground/smooth/gaussian-map';
import { makeScene } from '../../playground/smooth/scene';

vi.mock('maxmargin', () => import('../../src/index'));

test('the MAP solves the equations of a path', () => {
  // (I + L)·(1, 2, 4) = (0, −1, 8), with the weights 1 and 2.
  const y = gaussianMap(Float64Array.of(0, -1, 8), Uint32Array.of(0, 1, 1, 2), Float64Array.of(1, 2));
  expect([...y]).toEqual([1, 2, 4].map((value) => expect.closeTo(value, 3)));
});

test.each([0, 0.2])('with a share of %d wild, no point of a grid beats the tuning by 3 percent', (wild) => {
  const example = exampleOf(makeScene(1, 32, { noise: 15, wild }));
  const errorOf = (crf) => meanError(predictGaussian(crf, example.input), example.output);
  const sizes = [0, 0.25, 1, 4, 16, 64, 256];
  // Wild readings average 300, so this line undoes their pull.
  const line = { slope: 1 / (1 - wild), offset: (-300 * wild) / (1 - wild) };
  const betas = sizes.flatMap((a) => sizes.flatMap((b) => [0, 0.25, 1].map((c) => [a, b, c])));
  const least = Math.min(...betas.map((beta) => errorOf({ ...line, beta })));
  expect(errorOf(tuneGaussian([example]))).toBeLessThan(1.03 * least);
});
