import { expect, test } from 'vitest';
import { matching } from '../../../src/index';
import { expectBrackets, fit } from '../../train/support';
import { draws, times } from '../support';

// The iterates of min-max give the wanted item too much at first, and its dual must not count that.
test.each(['left', 'right'])(
  'min-max brackets the optimum where all pairs want one %s item',
  async (side) => {
    const C = 0.01;
    for (const count of [10, 40, 200]) {
      const { uniform } = draws(count);
      const values = times(count, () => 1 + uniform());
      const pairs = values.map((x, i) => (side === 'left' ? [0, i, { x }] : [i, 0, { x }]));
      const examples = [{ input: { pairs }, output: [] }];
      const { passes } = await fit(
        { structure: matching({ bias: false }), examples },
        { solver: 'min-max', C, tolerance: 1e-4, maxPasses: 50 },
      );
      // No pair is right and a matching has one at most, so w < 0 and the objective is w²/2 + C·(1 + w·min x).
      const optimum = C - (C * Math.min(...values)) ** 2 / 2;
      expectBrackets(passes, optimum);
      expect(passes.at(-1).dual / optimum).toBeCloseTo(1, 3);
    }
  },
);
