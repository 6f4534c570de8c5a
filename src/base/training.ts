// What every trainer takes and tells, whatever it learns.

import type { OptionSpecs } from './option-specs';

/** The state of training after a pass. The optimum lies between `dual` and `primal`. */
export interface Progress {
  /** How many passes over the examples are done. */
  readonly pass: number;
  /** Since `train` was called. */
  readonly seconds: number;
  /** The objective at the present weights. It is `null` for the perceptron. */
  readonly primal: number | null;
  /** A lower bound on the objective, or `null` if the solver has none. */
  readonly dual: number | null;
  /** `(primal − dual) / primal`, which training brings down to `tolerance`; `null` without a `dual`. */
  readonly gap: number | null;
  /** With unknown labels or hidden states: which inner problem the figures are of. 0 is the start-up. */
  readonly round?: number;
  /** The `f1` of `evaluate` on any `validation` examples; for `laplacian()` the `mae`, and for `custom()` the `loss`. */
  readonly validation?: number;
}

/** How training ended. The optimum lies between `dual` and `primal`. */
export interface Report {
  /** Why it ended: the `tolerance` was met, the passes ran out, or `onProgress` answered `'stop'`. */
  readonly stop: 'converged' | 'max-passes' | 'stopped';
  /** How many passes over the examples led to this model. */
  readonly passes: number;
  /** The objective at this model's weights. */
  readonly primal: number | null;
  /** A lower bound on the objective, or `null` if the solver has none. */
  readonly dual: number | null;
  /** `(primal − dual) / primal`. */
  readonly gap: number | null;
  /**
   * What the gap proves: the distance from the optimum of the stated problem (`'exact'`), of its LP relaxation
   * (`'relaxed'`) or of the last convex problem of an alternation (`'inner'`), or nothing (`'none'`).
   */
  readonly certificate: 'exact' | 'relaxed' | 'inner' | 'none';
  /**
   * Only with unknown labels, hidden states or `laplacian()`: the objective is not convex, so another seed may do better.
   * The gap certifies the last inner problem, in which the guesses at what is unknown stand still.
   */
  readonly convex?: false;
  /** With unknown labels or hidden states, how many inner problems followed the start-up. */
  readonly rounds?: number;
  /** Where inference is an LP relaxation: the share of examples whose solution was integral at these weights. */
  readonly integral?: number;
  /** Where a true output can be infeasible: how many were trained on as the nearest feasible one. */
  readonly replaced?: number;
  /** With `skipLongerThan`: how many examples training passed over. */
  readonly skipped?: number;
  /** The model errs on its own training data at least as often as the commonest label does. */
  readonly uninformative?: true;
  /** From `prune` with `examples`: the main `figure` of `evaluate` on them, such as `'f1'`, `before` and `after`. */
  readonly pruning?: { readonly figure: string; readonly before: number; readonly after: number };
}

/** How to watch training, and to end it early. */
export interface RunOptions {
  /** Keeps the pass that did best on `validation`, rather than the last. */
  readonly keepBest?: boolean;
  /** Called after each pass. If it returns `'stop'`, training resolves with the model so far. */
  readonly onProgress?: (progress: Progress) => unknown;
  /** When it aborts, training rejects with its reason. */
  readonly signal?: AbortSignal;
}

export interface RunSettings extends Pick<RunOptions, 'keepBest'> {
  readonly tolerance: number;
  readonly maxPasses: number;
  readonly seed: number;
}

export const runOptions = {
  maxPasses: { type: 'integer', min: 1, max: 1e9, usual: 1000, help: 'stop after this many passes' },
  seed: {
    type: 'integer',
    min: 0,
    max: Number.MAX_SAFE_INTEGER,
    default: 0,
    help: 'seed of the order of examples',
  },
  keepBest: { type: 'boolean', help: 'keep the pass that did best on the validation examples' },
} as const satisfies OptionSpecs;
