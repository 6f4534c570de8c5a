import fc from 'fast-check';
import { h } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { expect, test } from 'vitest';
import { Chart } from '../../../src/cli/report/page/chart';

function draw(values, isLog) {
  const points = values.map((y, index) => ({ x: index + 1, y }));
  return renderToString(
    h(Chart, { title: 'T', xName: 'x', isWhole: true, isLog, series: [{ look: 'first', points }] }),
  );
}

test.each([
  [[100, 10, 1, 0.1], true, '10'],
  [[4e-9, 3e-9, 2e-9, 1e-9], false, '3e-9'],
])('%j lies on a straight line, with its second point level with the right tick', (values, isLog, tick) => {
  const svg = draw(values, isLog);
  const heights = Array.from(/ d="(.*?)"/.exec(svg)[1].matchAll(/,([\d.]+)/g), ([, y]) => Number(y));
  expect(heights[1] - heights[0]).toBeCloseTo(heights[3] - heights[2], 1);
  const [, y] = new RegExp(`y="([\\d.]+)">${tick}</tspan>`).exec(svg);
  expect(Math.abs(Number(y) - heights[1])).toBeLessThan(3);
});

test('any values give a small chart without NaN', () => {
  const scaled = fc.tuple(
    fc.integer({ min: -30, max: 30 }),
    fc.integer({ min: -12, max: 2 }),
    fc.constantFrom(0, 1, -7),
  );
  const steps = fc.array(fc.integer({ min: -3, max: 3 }), { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(scaled, steps, fc.boolean(), ([size, spread, centre], list, isLog) => {
      const svg = draw(
        list.map((step) => 10 ** size * (centre + step * 10 ** spread)),
        isLog,
      );
      expect(svg).not.toMatch(/NaN|Infinity/);
      expect(svg.length).toBeLessThan(10_000);
    }),
    { seed: 1, numRuns: 150 },
  );
  expect(
    draw(
      Array.from({ length: 50_000 }, (_, pass) => 1 / (1 + pass)),
      true,
    ).length,
  ).toBeLessThan(10_000);
});
