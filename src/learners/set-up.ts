// Turns settings into a prior and a solver in the core.

import type { Core } from '../../bindings/core';
import { LimitError } from '../../bindings/errors';
import { PRIORS, SOLVERS } from '../../bindings/exports';
import type { ModelFile } from '../model/file';
import { shapesOf } from '../model/header';
import { setKernel } from '../model/kernel';
import type { Settings } from './settings';

const MAX_MARGINAL_BYTES = 1500 * 2 ** 20;
/** L-BFGS holds over twenty vectors of weights. */
const MAX_LBFGS_WEIGHT_BYTES = 100 * 2 ** 20;
/** A dual step shrinks as C·Σ‖x‖²/l2 grows. Sentences have a few hundred; documents and unscaled features, far more. */
const MAX_STIFFNESS = 4000;
/** As in assembly/structures/polytope.ts. */
const TOO_MANY_ENTRIES = -1;

/** The dual solver is the faster, unless its marginals do not fit or its steps would be tiny. */
function chooseLogSolver(
  core: Core,
  { C = 1, l1, l2, kernel }: Settings,
  isLatent: boolean,
): 'frank-wolfe' | 'lbfgs' {
  if (kernel !== undefined) return 'frank-wolfe';
  core.call.measureExamples();
  const [marginalBytes, weightBytes, squaredNorm] = core.doubles();
  // Only L-BFGS follows the marginal likelihood itself, rather than one bound on it after another.
  const isStiff = isLatent || (C * squaredNorm) / (l2 || l1 || 1) > MAX_STIFFNESS;
  return marginalBytes > MAX_MARGINAL_BYTES || (isStiff && weightBytes <= MAX_LBFGS_WEIGHT_BYTES)
    ? 'lbfgs'
    : 'frank-wolfe';
}

function priorOf({
  solver,
  l1 = 0,
  l2 = 1,
  prior,
}: Settings): [kind: (typeof PRIORS)[number], sparsity: number, precision: number] {
  if (prior?.kind === 'gaussian') return ['gaussian', 0, 1 / prior.variance];
  if (prior?.kind === 'laplace')
    return [prior.method === 'exact' ? 'laplace' : 'variational-laplace', prior.lambda, 1];
  if (solver === 'lbfgs') return ['elastic-net', l1, l2];
  // The proximal term has the size of the L1 term where a weight moves by about 1.
  if (l2 === 0) return ['proximal-l1', l1, l1];
  return [l1 === 0 ? 'gaussian' : 'elastic-net', l1, l2];
}

/** Adds the refusal that any structure's polytopes may meet to the structure's own. */
function limitPolytopes(core: Core): void {
  const { onRefusal } = core;
  core.onRefusal = (reason, example, figure): void => {
    if (reason === TOO_MANY_ENTRIES) {
      throw new LimitError(
        `the compact QP has more than the ${figure.toLocaleString('en-US')} entries that it may have here; ` +
          'use fewer labels or examples, or train with the solver smo',
      );
    }
    onRefusal?.(reason, example, figure);
  };
}

/** Call once the examples are closed. The weights of `base` become the mean. */
export function setUpPrior(core: Core, settings: Settings, base: ModelFile | undefined): void {
  const [kind, sparsity, precision] = priorOf(settings);
  core.call.setPrior(PRIORS.indexOf(kind), sparsity, precision);
  for (const [table, { labels, previous }] of base ? shapesOf(base.header).entries() : []) {
    const section = (base as ModelFile).sections[table];
    core.packet.bytes(section);
    core.send().loadMean(table, previous?.length ?? 1, labels.length, section.length);
  }
}

export function startSolver(core: Core, settings: Settings): void {
  const { learner, solver = 'perceptron', C = 1, kernel, seed, tolerance } = settings;
  if (kernel !== undefined) setKernel(core, kernel);
  if (solver === 'min-max') limitPolytopes(core);
  core.call.startTraining(SOLVERS.indexOf(solver), learner === 'crf', C, seed, tolerance);
}

/** Call once the examples and their targets are in the core. Returns the settings with the solver decided. */
export function setUpTraining(
  core: Core,
  given: Settings,
  base: ModelFile | undefined,
  isLatent = false,
): Settings {
  core.call.closeExamples(given.minCount, given.pairs === 'seen');
  const settings: Settings =
    given.learner === 'crf'
      ? { ...given, solver: given.solver ?? chooseLogSolver(core, given, isLatent) }
      : given;
  setUpPrior(core, settings, base);
  startSolver(core, settings);
  return settings;
}
