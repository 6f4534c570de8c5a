import { expect, test } from 'vitest';
import { totalVariation } from '../../src/inference';
import { draws, times } from '../structures/support';

// Values are sorted by their first 32 bits, and then each run of equals by the rest.
test.each([2, 3, 5, 70])(
  'total variation tells apart runs of %d values that differ only in their last bits',
  (size) => {
    const { below } = draws(size);
    for (let round = 0; round < 20; round++) {
      const values = times(3 * size, (i) => [-2, 1, 3][i % 3] * (1 + below(1000) * 2 ** -40));
      const path = times(values.length - 1, (i) => [i, i + 1]);
      const upperMedian = values.toSorted((x, y) => x - y)[values.length >> 1];
      expect(totalVariation(values, path, 1e6).output).toEqual(values.map(() => upperMedian));
    }
  },
);
