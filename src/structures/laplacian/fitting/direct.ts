// The default learner, which fits the error of the MAP itself:
//   1. θ by L1 regression;
//   2. β by the convex problem in edge-cuts.ts, on one batch;
//   3. descent of β on the training error;
//   4. descent of θ and β together, but only if cross-validation shows that images left out of a descent of θ do not lose by it.
// With given estimates, step 1 is followed by a descent of β and γ alone.

import { MAX_LOG_TRUST } from '../../../../bindings/exports';
import { deal, type Fold, foldsOf } from '../../../base/folds';
import type { Pacer } from '../../../base/pacer';
import { Descent, type Plan, type Preconditioner } from './descent';
import { EdgeCuts } from './edge-cuts';
import { ImageSet } from './image-set';
import type { Measure } from './measure';
import type { Settings } from './options';
import { gapOf, type Parameters, type Pass } from './problem';
import { regress } from './regression';
import type { TrainingSet } from './training-set';

const REG = 1e-4;
const MAX_CUTS = 100;
const EDGE_STEPS = 12;
const TRIAL_STEPS = 10;
const JOINT_STEPS = 110;
const TRUST_STEPS = 120;
/** The first steps of log β alone, and of log β and γ together. */
const EDGE_RATE = 0.4;
const TRUST_RATE = 0.12;
/** So short a descent ends with about this much noise in its error, which a full one loses. */
const TRIAL_NOISE = 1.06;
/** At first a node's edges outweigh its estimates, so that every estimate has a say in its neighbours' values. */
const FIRST_EDGE_WEIGHT = 3;
const SMALLEST_EDGE_SHARE = 0.3;
const MAX_DOUBLINGS = 8;
/** A descent with given estimates is made again if one of these shares of β leaves under this share of its error. */
const [LIGHTER_EDGES, MUCH_LESS] = [[1 / 2, 1 / 4, 1 / 8, 1 / 16], 0.9];
const HELD_OUT_FOLDS = 3;

/** A smaller gain is rounding, which would make the result depend on the data's units. */
const improves = (error: number, before: number): boolean => error < before * (1 - 1e-9) - 1e-12;

/** Whether a short descent of θ does no harm to the images left out of it, when each fold is left out in turn. */
async function confirmsDescent(
  descent: Descent,
  start: Scored,
  precondition: Preconditioner,
  folds: Iterable<Fold>,
): Promise<boolean> {
  let after = 0;
  for (const { train, test } of folds)
    after += await descent.errorOf(
      await descent.run(start, { steps: TRIAL_STEPS, precondition }, train),
      test,
    );
  return improves(after, TRIAL_NOISE * start.error);
}

interface Scored extends Pass {
  /** On all images. */
  readonly error: number;
}

/** Where a descent from `start` ends, unless `best` has less error. */
async function tryDescent(descent: Descent, best: Scored, start: Parameters, plan: Plan): Promise<Scored> {
  const end = await descent.run(start, plan);
  const error = await descent.errorOf(end);
  return improves(error, best.error) ? { ...best, ...end, error } : best;
}

/** A weight of 0 has no logarithm, and much lighter edges change no prediction, so small steps would never leave them. */
function lifted(beta: Float64Array, columns: readonly number[]): Float64Array {
  const least =
    (Math.max(
      1,
      columns.reduce((sum, j) => sum + beta[j], 0),
    ) /
      columns.length) *
    SMALLEST_EDGE_SHARE;
  return beta.map((value, j) => (columns.includes(j) ? Math.max(value, least) : 0));
}

/** Doubles β for as long as that lowers the error. The convex step often leaves it many times too small. */
async function doubled(descent: Descent, start: Scored, beta: Float64Array): Promise<Scored> {
  let best = start;
  for (let times = 0, trial = beta; times < MAX_DOUBLINGS; times++) {
    trial = trial.map((value) => 2 * value);
    const error = await descent.errorOf({ ...best, beta: trial });
    if (!improves(error, best.error)) break;
    best = { ...best, beta: trial, error };
  }
  return best;
}

/** Edges that are far too heavy flatten small regions, and leave the error with no slope to say so. */
async function descendTrusts(descent: Descent, start: Parameters, plan: Plan): Promise<Parameters> {
  const end = await descent.run(start, plan);
  const batch = descent.batches().next().value;
  let [best, least] = [end, MUCH_LESS * (await descent.errorOf(end, batch))];
  for (const share of LIGHTER_EDGES) {
    const trial = { ...end, beta: end.beta.map((value) => share * value) };
    const error = await descent.errorOf(trial, batch);
    if (improves(error, least)) [best, least] = [trial, error];
  }
  return best === end ? end : descent.run(best, plan);
}

/** A pass is the regression, a cut or a descent. The last is returned, not yielded. */
export async function* learnDirect(
  data: TrainingSet,
  { tolerance, seed }: Settings,
  pacer: Pacer,
  measure: Measure,
): AsyncGenerator<Pass, Pass> {
  const { images, groups, edgeColumns, hasNodeFeatures } = data;
  const { sources = [] } = images[0];
  const descent = new Descent(data, measure, seed);
  const scored = async (pass: Pass): Promise<Scored> => ({ ...pass, error: await descent.errorOf(pass) });
  const isAll = edgeColumns.length === 0 && sources.length === 0;
  let pass = await regress(images, REG, !isAll, pacer);
  if (isAll) return pass;
  const freeEdges = pass.beta.map((_, j) => Number(edgeColumns.includes(j)));

  if (sources.length > 0) {
    // Without features, a node's own estimate is only the last resort of one that nothing else reaches.
    const gamma = new Float64Array(sources.reduce((sum, { columns }) => sum + columns, 1));
    gamma[0] = hasNodeFeatures ? 0 : -MAX_LOG_TRUST;
    const isFree = Float64Array.of(...freeEdges, Number(hasNodeFeatures), ...gamma.slice(1).fill(1));
    const rates = isFree.map((flag) => flag * TRUST_RATE);
    pass = { ...pass, gamma, beta: pass.beta.map((value) => value * sources.length * FIRST_EDGE_WEIGHT) };
    yield pass;
    return { ...pass, ...(await descendTrusts(descent, pass, { steps: TRUST_STEPS, rates })) };
  }

  const batch = descent
    .batches()
    .next()
    .value.map((t) => images[t]);
  const cuts = new EdgeCuts(batch, measure, pass.theta, REG, pacer);
  for (let cut = 0; cut < MAX_CUTS && (cut === 0 || gapOf(pass) > tolerance); cut++) {
    yield pass;
    await cuts.addCut();
    pass = cuts.best;
  }
  yield pass;
  const rates = Float64Array.of(...freeEdges, 0).map((flag) => flag * EDGE_RATE);
  const scaled = await doubled(descent, await scored(pass), lifted(pass.beta, edgeColumns));
  const start = { ...scaled, beta: lifted(scaled.beta, edgeColumns) };
  const best = await tryDescent(descent, scaled, start, { steps: EDGE_STEPS, rates });
  const foldCount = Math.min(HELD_OUT_FOLDS, new Set(groups).size);
  if (foldCount === 1) return best;
  yield best;
  const precondition = await new ImageSet(pacer).invertMetric(images, REG);
  const members = groups.map((group) => ({ group }));
  const folds = foldsOf(deal(members, foldCount, seed), foldCount);
  if (!(await confirmsDescent(descent, best, precondition, folds))) return best;
  return tryDescent(descent, best, best, { steps: JOINT_STEPS, precondition, rates });
}
