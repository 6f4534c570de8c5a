// The training objective, R(w − mean) + Σ cost_i · L_i(w), in f64 over enumerated outputs.

import type { Model } from '../../../src/index';
import type { Subject, Term } from './subjects';

/** An output z of an example, as its features less those of the true output, by weight index. */
export interface Rival {
  loss: number;
  change: [index: number, value: number][];
}

export interface Enumeration {
  /** What each weight is for. */
  terms: Term[];
  examples: { weight: number; rivals: Rival[] }[];
  /** The problem for a loss that takes no costs, if the subject has some. */
  withoutCosts?: Enumeration;
}

export type Penalty = { l1: number; l2: number } | { lambda: number };

export interface Objective {
  loss: 'hinge' | 'log';
  C: number;
  penalty: Penalty;
  mean?: number[];
}

export const keyOf = ({ attribute, labels }: Omit<Term, 'value'>) => JSON.stringify([attribute, ...labels]);
export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export function logSumExp(values: number[]): number {
  const top = Math.max(...values);
  return top + Math.log(sum(values.map((value) => Math.exp(value - top))));
}

export const COST_MARGIN = 0.5;

/** The integral over t of docs/mathematics.md, as a stretch for each cost: its length, and what a mistake adds in it. */
export function stretchesOf(costs: object) {
  const numbersIn = (value) =>
    typeof value === 'number' ? [value] : Object.values(value).flatMap(numbersIn);
  const steps = [...new Set([0, 1, ...numbersIn(costs)])].sort((a, b) => a - b);
  return steps.slice(1).map((t, below) => ({
    length: t - steps[below],
    price: (cost: number) => (cost >= t ? 1 + COST_MARGIN * Math.log(cost / steps[1]) : -10),
  }));
}

/** Only the weights that `hasWeight` accepts exist. */
export function enumerate(subject: Subject, hasWeight = (_: Term) => true): Enumeration {
  const terms: Term[] = [];
  const indices = new Map<string, number>();
  const examplesIn = (stretches) =>
    subject.examples.flatMap(({ input, output: truth, weight = 1 }) =>
      stretches.map(({ length, price }) => ({
        weight: weight * length,
        rivals: subject.outputs(input).map((output) => {
          const change = new Map<number, number>();
          for (const [sign, labelling] of [
            [1, output],
            [-1, truth],
          ] as const) {
            for (const term of subject.terms(input, labelling).filter(hasWeight)) {
              if (!indices.has(keyOf(term))) indices.set(keyOf(term), terms.push(term) - 1);
              const index = indices.get(keyOf(term));
              change.set(index, (change.get(index) ?? 0) + sign * term.value);
            }
          }
          return {
            loss: subject.loss(truth, output, price),
            change: [...change].filter(([, value]) => value !== 0),
          };
        }),
      })),
    );
  const plain = { terms, examples: examplesIn([{ length: 1 }]) };
  return subject.costs
    ? { terms, examples: examplesIn(stretchesOf(subject.costs)), withoutCosts: plain }
    : plain;
}

/** A model's weights, read through `score` alone if the subject can. */
export function weightsOf(model: Model, subject: Subject, terms: Term[]): number[] {
  if (subject.termOf) {
    const found = new Map(Array.from(model.weights(), (each) => [keyOf(subject.termOf(each)), each.weight]));
    return terms.map((term) => found.get(keyOf(term)) ?? 0);
  }
  const weightOf = (term: Term): number => {
    if (!term.labels.every((label) => model.labels.includes(label))) return 0;
    const { input, output } = subject.probe(term);
    const others = subject
      .terms(input, output)
      .filter((other) => other.value !== 0 && keyOf(other) !== keyOf(term));
    return model.score(input, output) - sum(others.map((other) => other.value * weightOf(other)));
  };
  return terms.map(weightOf);
}

export function leadOf({ change }: Rival, weights: number[]): number {
  let lead = 0;
  for (const [index, value] of change) lead += value * weights[index];
  return lead;
}

export function penaltyOf(penalty: Penalty, weight: number): number {
  if ('l1' in penalty) return penalty.l1 * Math.abs(weight) + (penalty.l2 * weight ** 2) / 2;
  const s = Math.sqrt(penalty.lambda * weight ** 2 + 1);
  return s - 1 - Math.log((s + 1) / 2);
}

export const problemFor = (problem: Enumeration, loss: Objective['loss']): Enumeration =>
  (loss === 'log' && problem.withoutCosts) || problem;

export function valueAt(problem: Enumeration, { loss, C, penalty, mean }: Objective, weights: number[]) {
  const { examples } = problemFor(problem, loss);
  const losses = examples.map(({ weight, rivals }) =>
    loss === 'hinge'
      ? weight * Math.max(...rivals.map((rival) => rival.loss + leadOf(rival, weights)))
      : weight * logSumExp(rivals.map((rival) => leadOf(rival, weights))),
  );
  return sum(weights.map((weight, k) => penaltyOf(penalty, weight - (mean?.[k] ?? 0)))) + C * sum(losses);
}
