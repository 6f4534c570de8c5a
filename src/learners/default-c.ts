// The default of C. Only C·‖x‖² matters to a linear model, and C·K(x, x) to a kernel, so that is what is held fixed.

import type { Kernel } from '../model/kernel';
import type { Settings } from './settings';
import type { Sizes } from './sizes';

/** C·‖x‖², by learner. The smoother the loss, the less it pulls near the margin. */
const STRENGTHS: Readonly<Record<string, number>> = { m3n: 2, maxendnet: 2, sparsemax: 4, crf: 20 };
/** Assumed where it cannot be measured: that of a token with the usual templates. */
const USUAL_SQUARED_NORM = 20;
/** Below so many nodes, the strength of a CRF grows in inverse proportion to them, up to a limit. */
const MANY_NODES = 70_000;
const MOST_GROWTH = 300;

/** About the mean of K(x, x). A histogram is taken to be even. */
function selfSimilarity(kernel: Kernel, { siteSquaredNorm, siteAttributes }: Sizes): number {
  if (kernel.kind === 'rbf') return 1;
  if (kernel.kind === 'polynomial') {
    const { gamma, offset = 1, degree } = kernel;
    const base = (gamma === undefined ? 1 : gamma * siteSquaredNorm) + offset;
    return base ** degree;
  }
  const { q = 1 } = kernel;
  return q === 1 ? Math.LN2 : ((1 - 2 ** (1 - q)) / (q - 1)) * siteAttributes ** (1 - q);
}

/**
 * Where attributes outnumber nodes, the data can be fitted exactly. The hinge then has the widest margin at any C above
 * its default, but the log loss only nears that as C grows, and with few nodes it favours the common labels until then.
 */
function growthOf({ nodes, attributes }: Sizes): number {
  const richness = Math.min(1, attributes / nodes);
  return Math.max(1, Math.min(MOST_GROWTH, MANY_NODES / nodes) * richness * richness);
}

/** It has two digits, so that rounding in the features does not reach it. Costs multiply C, so their unit is taken out. */
export function defaultC(
  { learner, kernel }: Settings,
  sizes: Sizes,
  isAdapting: boolean,
  meanCost = 1,
): number {
  const squaredNorm = (kernel ? selfSimilarity(kernel, sizes) : sizes.siteSquaredNorm) || USUAL_SQUARED_NORM;
  // An adapted model has its old data behind it too.
  const strength = STRENGTHS[learner] * (learner === 'crf' && !isAdapting ? growthOf(sizes) : 1);
  return Math.max(1e-12, Math.min(1e9, Number((strength / squaredNorm / meanCost).toPrecision(2))));
}
