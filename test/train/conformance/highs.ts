import loadHighs from 'highs';
import { type Enumeration, leadOf, type Objective } from './objective';

const highs = await loadHighs();

const signed = (value: number, name: string) => `${value < 0 ? '-' : '+'} ${Math.abs(value)} ${name}`;

/** The weights that minimise a hinge objective with l1 and l2: a QP or an LP with a row for every output. */
export function solveByHighs({ terms, examples }: Enumeration, { C, penalty, mean }: Objective): number[] {
  const { l1, l2 } = penalty as { l1: number; l2: number };
  const start = mean ?? terms.map(() => 0);
  // w − mean is the free p, or under L1 the difference of p and n, which are not negative.
  const halves = l1 > 0 ? { p: 1, n: -1 } : { p: 1 };
  const names = terms.flatMap((_, k) => Object.keys(halves).map((half) => half + k));
  const rows = examples.flatMap(({ weight, rivals }, i) =>
    (weight > 0 ? rivals : []).map((rival) => {
      const left = rival.change.flatMap(([k, value]) =>
        Object.entries(halves).map(([half, sign]) => signed(-sign * value, half + k)),
      );
      return `slack${i} ${left.join(' ')} >= ${rival.loss + leadOf(rival, start)}`;
    }),
  );
  const text = [
    'Minimize',
    ...examples.map(({ weight }, i) => signed(C * weight, `slack${i}`)),
    ...names.map((name) => signed(l1, name)),
    l2 > 0 && names.length > 0 ? `+ [ ${names.map((name) => `${l2} ${name}^2`).join(' + ')} ] / 2` : '',
    'Subject To',
    ...rows,
    'Bounds',
    ...terms.flatMap(({ isNonNegative }, k) => {
      if (isNonNegative) return l1 > 0 ? [`n${k} = 0`] : [`p${k} >= ${-start[k]}`];
      return l1 > 0 ? [] : [`p${k} free`];
    }),
    'End',
  ].join('\n');
  const { Status, Columns } = highs.solve(text, { output_flag: false, time_limit: 30 });
  if (Status !== 'Optimal') throw new Error(`HiGHS ended with the status ${Status}`);
  return start.map((centre, k) => centre + Columns[`p${k}`].Primal - (Columns[`n${k}`]?.Primal ?? 0));
}
