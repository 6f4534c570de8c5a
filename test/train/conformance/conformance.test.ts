import { describe, expect, test } from 'vitest';
import { conforms, settings } from './conformance';
import { solveByHighs } from './highs';
import { solveByNewton } from './newton';
import { enumerate, valueAt } from './objective';
import { subjects } from './subjects';

describe.each(Object.entries(subjects))('%s', (_, subject) => conforms(subject));

test.each(['hinge, L2', 'hinge, elastic net', 'hinge, L1'])('the two references agree: %s', (name) => {
  const problem = enumerate(subjects.chain);
  const { objective } = settings[name];
  const [highs, newton] = [solveByHighs, solveByNewton].map((solve) =>
    valueAt(problem, objective, solve(problem, objective)),
  );
  expect(newton).toBeCloseTo(highs, 4);
});
