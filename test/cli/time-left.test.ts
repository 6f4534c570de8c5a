import { expect, test } from 'vitest';
import { secondsLeft } from '../../src/cli/terminal/time-left';

const history = (...gaps) => gaps.map((gap, index) => ({ pass: index + 1, seconds: 5 + 2 * index, gap }));
const goal = { tolerance: 0.01, maxPasses: 100 };

test('a gap that halves each pass needs one pass for each halving left', () => {
  expect(secondsLeft(history(0.99, 0.32, 0.16, 0.08), goal)).toBeCloseTo(6);
});

test('the limit on passes bounds the estimate, and is the estimate without a gap', () => {
  expect(secondsLeft(history(0.5, 0.499), { ...goal, maxPasses: 5 })).toBe(6);
  expect(secondsLeft(history(null, null), goal)).toBe(196);
});

test('there is no estimate from one pass or a rising gap', () => {
  expect(secondsLeft(history(0.5), goal)).toBeUndefined();
  expect(secondsLeft(history(0.5, 0.6), goal)).toBeUndefined();
});
