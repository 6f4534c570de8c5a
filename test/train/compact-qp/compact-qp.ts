import loadHighs from 'highs';
import { expect } from 'vitest';
import { compactQp, type TrainOptions } from '../../../src/index';
import { COST_MARGIN } from '../conformance/objective';
import type { Subject } from '../conformance/subjects';
import { expectBrackets, fit } from '../support';

const highs = await loadHighs();
const TOLERANCE = 2e-4;

export function solveText(text: string) {
  const solution = highs.solve(text, { output_flag: false, time_limit: 20 });
  expect(solution.Status).toBe('Optimal');
  return solution;
}

/** `min-max` and `smo` both close in on the optimum that HiGHS finds for the exported QP, which is returned. */
export async function expectCompactOptimum(
  subject: Pick<Subject, 'structure' | 'examples' | 'costs'>,
  options: TrainOptions = {},
): Promise<number> {
  const { structure, examples, costs } = subject;
  const optimum = solveText(
    await compactQp(structure, examples, {
      costs,
      costMargin: costs && COST_MARGIN,
      scale: false,
      ...options,
    }),
  ).ObjectiveValue;
  for (const solver of ['min-max', 'smo'] as const) {
    const { model, passes } = await fit(subject, {
      ...options,
      solver,
      tolerance: TOLERANCE,
      maxPasses: 5000,
    });
    expect(model.report.stop, solver).toBe('converged');
    expectBrackets(passes, optimum);
  }
  return optimum;
}
