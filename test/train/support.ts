import { expect } from 'vitest';
import { type Progress, type TrainOptions, train } from '../../src/index';
import { solveByHighs } from './conformance/highs';
import { solveByNewton } from './conformance/newton';
import { COST_MARGIN, type Enumeration, type Objective, problemFor, valueAt } from './conformance/objective';
import type { Subject } from './conformance/subjects';

export const EXACT = { tolerance: 1e-6, maxPasses: 20_000 };

export const SOLVERS = {
  hinge: ['smo', 'frank-wolfe', 'cutting-plane', 'subgradient', 'eg', 'min-max'],
  log: ['frank-wolfe', 'eg', 'lbfgs'],
} as const;

/** The optimum, from HiGHS where it can state the problem. */
export function optimumOf(problem: Enumeration, objective: Objective) {
  const suitsHighs = objective.loss === 'hinge' && 'l1' in objective.penalty;
  const weights = (suitsHighs ? solveByHighs : solveByNewton)(problemFor(problem, objective.loss), objective);
  return { weights, value: valueAt(problem, objective, weights) };
}

/** Trains on a subject's numbers as they are, with its costs if the learner takes them, and records every pass. */
export async function fit(
  { structure, examples, costs }: Pick<Subject, 'structure' | 'examples' | 'costs'>,
  options: TrainOptions,
) {
  const passes: Progress[] = [];
  const model = await train(structure, examples, {
    scale: false,
    ...(options.learner !== 'crf' &&
      options.learner !== 'perceptron' &&
      costs && { costs, costMargin: COST_MARGIN }),
    ...options,
    onProgress: (progress) => passes.push(progress),
  });
  return { model, passes };
}

/** What f32 weights leave uncertain in an objective. */
export const roundingOf = (value: number) => 1e-5 * Math.abs(value) + 1e-6;

/** Every pass's bounds hold the optimum. */
export function expectBrackets(passes: Progress[], optimum: number): void {
  const slack = roundingOf(optimum);
  const wrong = passes.find(({ primal, dual }) => !(primal >= optimum - slack && dual <= optimum + slack));
  expect(wrong, `a pass that leaves out the optimum, ${optimum}`).toBeUndefined();
}

export function expectClose(actual: number[], expected: number[], distance: number): void {
  expect(actual).toHaveLength(expected.length);
  expect(Math.max(0, ...actual.map((value, k) => Math.abs(value - expected[k])))).toBeLessThanOrEqual(
    distance,
  );
}
