// Turns settings into a prior and a solver in the core.

import type { Core } from '../../bindings/core';
import { PRIORS, SOLVERS } from '../../bindings/exports';
import type { ModelFile } from '../model/file';
import { setKernel } from '../model/kernel';
import type { Settings } from './settings';

/** A dual CRF solver keeps a number for every part of every example; past this size L-BFGS takes over. */
const MAX_MARGINAL_BYTES = 1500 * 2 ** 20;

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

/** Call once the examples and their targets are in the core. Returns the settings with the solver decided. */
export function setUpTraining(core: Core, given: Settings, base: ModelFile | undefined): Settings {
  const marginalBytes = core.call.closeExamples(given.minCount, given.pairs === 'seen');
  const isLog = given.learner === 'crf';
  const fits = marginalBytes <= MAX_MARGINAL_BYTES || given.kernel !== undefined;
  const settings: Settings = isLog
    ? { ...given, solver: given.solver ?? (fits ? 'frank-wolfe' : 'lbfgs') }
    : given;
  const [kind, sparsity, precision] = priorOf(settings);
  core.call.setPrior(PRIORS.indexOf(kind), sparsity, precision);
  base?.sections.forEach((section, table) => {
    core.packet.bytes(section);
    core.send().loadMean(table, base.header.schema.labels.length, section.length);
  });
  if (settings.kernel !== undefined) setKernel(core, settings.kernel);
  const { solver = 'perceptron', C = 1, seed, tolerance } = settings;
  core.call.startTraining(SOLVERS.indexOf(solver), isLog, C, seed, tolerance);
  return settings;
}
