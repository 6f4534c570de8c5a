import { expect, test } from 'vitest';
import { chain, type TrainOptions } from '../../src/index';
import { labelsOf, randomChains } from './subjects';
import { expectClose, fit } from './support';

// A wrong curvature still ends at the optimum, so only the way there shows that the line search is exact.
test.each<TrainOptions>([{ solver: 'smo' }, { learner: 'crf', solver: 'frank-wolfe' }])(
  'a quadratic kernel takes the steps of the linear model on all products: %j',
  async (options) => {
    const labels = labelsOf(3);
    const chains = randomChains({ seed: 32, labels, lengths: [6, 5, 7, 4] });
    const dualsOf = async (features: (vector: number[]) => number[], more: TrainOptions) => {
      const examples = chains.map((example) => ({
        ...example,
        input: example.input.map(({ v }) => features(v as number[])),
      }));
      const settings = { ...options, ...more, C: 0.7, tolerance: 0, maxPasses: 2 };
      const { passes } = await fit({ structure: chain({ labels }), examples }, settings);
      return passes.map(({ dual }) => dual);
    };
    const expected = await dualsOf((vector) => vector.flatMap((x) => vector.map((y) => x * y)), {});
    const kernel = { kind: 'polynomial', degree: 2, gamma: 1, offset: 0 } as const;
    expect(expected[0]).toBeGreaterThan(1);
    expectClose(await dualsOf((vector) => vector, { kernel }), expected, 1e-4);
  },
);
