// The default learner, which fits the error of the MAP itself:
//   1. θ by L1 regression;
//   2. β by the convex problem in edge-cuts.ts;
//   3. a search of β on the training error;
//   4. descent of θ on that error, but only if cross-validation shows that images left out of a descent gain by it;
//   5. if so, 3 and the descent once more.

import { deal, type Fold, foldsOf } from '../../../base/folds';
import { EdgeCuts, weightedNodes } from './edge-cuts';
import type { ImageSet } from './image-set';
import type { Settings } from './options';
import { dot, evenBeta, gapOf, type Parameters, type Pass, plus } from './problem';

const REG = 1e-4;
const MAX_CUTS = 100;
const MAX_SWEEPS = 6;
const SMALLEST_SWEEP_GAIN = 1e-3;
const DESCENT_STEPS = 30;
const TRIAL_STEPS = 15;
const HELD_OUT_FOLDS = 3;

/** A smaller gain is rounding, which would make the result depend on the data's units. */
const improves = (error: number, before: number): boolean => error < before - 1e-9;

interface Measured extends Parameters {
  /** The mean over some images of their mean absolute errors, and its gradient by θ. */
  readonly error: number;
  readonly gradient: Float64Array;
}

const weightOf = ({ images }: ImageSet, indices: readonly number[]): number =>
  indices.reduce((sum, t) => sum + images[t].weight, 0);

async function measure(
  imageSet: ImageSet,
  { theta, beta }: Parameters,
  indices: readonly number[] = [...imageSet.images.keys()],
): Promise<Measured> {
  const totalWeight = weightOf(imageSet, indices);
  let error = 0;
  let gradient: Float64Array = new Float64Array(theta.length);
  for (const t of indices) {
    const { weight, truth } = imageSet.images[t];
    const share = weight / totalWeight / truth.length;
    const prediction = await imageSet.predict(t, { theta, beta });
    error += share * prediction.error;
    gradient = plus(gradient, share, prediction.gradient);
  }
  return { theta, beta, error, gradient };
}

async function regress(imageSet: ImageSet): Promise<Pass> {
  const { images } = imageSet;
  const nodeCount = weightedNodes(images);
  const terms = images.map(({ weight }) => ({
    negatives: [],
    C: weight / nodeCount,
    C1: weight / nodeCount,
    C2: 0,
  }));
  const { p, objective, bound } = await imageSet.solve({ mode: 'fixed', terms, rho: REG });
  return { theta: p, beta: evenBeta(images[0]), primal: objective, dual: bound };
}

/**
 * Tries to scale all of β, to shift half of it to each of `columns`, and to scale each. A column has the mean 1, so
 * β_j is its share of the mean weight.
 */
async function sweep(imageSet: ImageSet, start: Measured, columns: readonly number[]): Promise<Measured> {
  const meanWeightOf = (beta: Float64Array): number => columns.reduce((sum, j) => sum + beta[j], 0);
  let best = start;
  const takeFirstGain = async (trials: readonly Float64Array[]): Promise<void> => {
    for (const beta of trials) {
      const trial = await measure(imageSet, { theta: best.theta, beta });
      if (!improves(trial.error, best.error)) continue;
      best = trial;
      return;
    }
  };
  await takeFirstGain([2, 0.5].map((factor) => best.beta.map((value) => factor * value)));
  for (const j of columns) {
    const { beta } = best;
    // Much lighter edges change no prediction, so small steps would never leave them.
    const weight = Math.max(meanWeightOf(beta), 1);
    if (beta[j] >= 0.99 * weight) continue;
    await takeFirstGain([beta.map((value, column) => (value + (column === j ? weight : 0)) / 2)]);
  }
  for (const j of columns) {
    const { beta } = best;
    const meanWeight = meanWeightOf(beta);
    const isIdle = beta[j] <= 1e-3 * Math.max(meanWeight, 0.1);
    const values = isIdle ? [Math.max(meanWeight, 0.1) / 4] : [0, 2 * beta[j], beta[j] / 2];
    await takeFirstGain(values.map((value) => beta.with(j, value)));
  }
  return best;
}

/** Sweeps until one gains little. It yields the pass before each, and returns the last. */
async function* search(
  imageSet: ImageSet,
  start: Pass,
  columns: readonly number[],
): AsyncGenerator<Pass, Pass> {
  let pass = start;
  let best: Measured | undefined;
  for (let sweeps = 0; sweeps < MAX_SWEEPS; sweeps++) {
    yield pass;
    const before: Measured = best ?? (await measure(imageSet, pass));
    best = await sweep(imageSet, before, columns);
    pass = { ...pass, beta: best.beta };
    if (best.error >= (1 - SMALLEST_SWEEP_GAIN) * before.error) break;
  }
  return pass;
}

type Preconditioner = (gradient: Float64Array) => Float64Array;

/** Subgradient steps in the metric of the features, whose length follows the error. Returns the best θ seen. */
async function descend(
  imageSet: ImageSet,
  start: Parameters,
  precondition: Preconditioner,
  steps: number,
  indices?: readonly number[],
): Promise<Parameters> {
  let point = await measure(imageSet, start, indices);
  let best = point;
  for (let t = 1; t <= steps; t++) {
    const direction = precondition(point.gradient);
    const slope = dot(point.gradient, direction);
    if (!(slope > 0)) break;
    const theta = plus(point.theta, (-0.5 * best.error) / Math.sqrt(t * slope), direction);
    point = await measure(imageSet, { theta, beta: start.beta }, indices);
    if (improves(point.error, best.error)) best = point;
  }
  return best;
}

/** Whether a short descent lowers the error of the images left out of it, when each fold is left out in turn. */
async function confirmsDescent(
  imageSet: ImageSet,
  start: Parameters,
  precondition: Preconditioner,
  folds: Iterable<Fold>,
): Promise<boolean> {
  const totalWeight = weightOf(imageSet, [...imageSet.images.keys()]);
  let [before, after] = [0, 0];
  for (const { train, test } of folds) {
    const moved = await descend(imageSet, start, precondition, TRIAL_STEPS, train);
    const share = weightOf(imageSet, test) / totalWeight;
    before += share * (await measure(imageSet, start, test)).error;
    after += share * (await measure(imageSet, moved, test)).error;
  }
  return improves(after, before);
}

/** What `learnDirect` needs to know of the examples, besides the images. */
export interface Layout {
  /** The group of each image, numbered from 0 without gaps. */
  readonly groups: readonly number[];
  /** The columns of F that are not all 0. */
  readonly edgeColumns: readonly number[];
}

/** A pass is the regression, a cut, a sweep or a descent. The last is returned, not yielded. */
export async function* learnDirect(
  imageSet: ImageSet,
  { groups, edgeColumns }: Layout,
  { tolerance, seed }: Settings,
): AsyncGenerator<Pass, Pass> {
  let pass = await regress(imageSet);
  if (edgeColumns.length === 0) return pass;
  const cuts = new EdgeCuts(imageSet, pass.theta, REG);
  for (let cut = 0; cut < MAX_CUTS && (cut === 0 || gapOf(pass) > tolerance); cut++) {
    yield pass;
    await cuts.addCut();
    pass = cuts.best;
  }
  pass = yield* search(imageSet, pass, edgeColumns);
  const foldCount = Math.min(HELD_OUT_FOLDS, new Set(groups).size);
  if (foldCount === 1) return pass;
  yield pass;
  const precondition = await imageSet.invertMetric(REG);
  const members = groups.map((group) => ({ group }));
  const folds = foldsOf(deal(members, foldCount, seed), foldCount);
  if (!(await confirmsDescent(imageSet, pass, precondition, folds))) return pass;
  const descended = async (start: Pass): Promise<Pass> => ({
    ...start,
    theta: (await descend(imageSet, start, precondition, DESCENT_STEPS)).theta,
  });
  pass = yield* search(imageSet, await descended(pass), edgeColumns);
  yield pass;
  return descended(pass);
}
