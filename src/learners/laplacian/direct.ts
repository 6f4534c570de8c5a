// The default learner, which fits the error of the MAP itself:
//   1. θ by L1 regression;
//   2. β by the convex problem in edge-cuts.ts;
//   3. a search along each β_j on the training error;
//   4. descent of θ on that error, kept only if images left out of the descent gain by it too;
//   5. if it was kept, 3 and 4 once more.

import { makeFolds } from '../folds';
import { EdgeCuts, weightedNodes } from './edge-cuts';
import type { Settings } from './options';
import { dot, evenBeta, gapOf, type Parameters, type Pass, plus } from './problem';
import type { Workspace } from './workspace';

const REG = 1e-4;
const MAX_CUTS = 100;
const MAX_SWEEPS = 6;
const SMALLEST_SWEEP_GAIN = 1e-3;
const DESCENT_STEPS = 40;
const HELD_OUT_FOLDS = 3;

/** A smaller gain is rounding, which would make the result depend on the data's units. */
const improves = (error: number, before: number): boolean => error < before - 1e-9;

interface Measured extends Parameters {
  /** The mean over some images of their mean absolute errors, and its gradient by θ. */
  readonly error: number;
  readonly gradient: Float64Array;
}

async function measure(
  workspace: Workspace,
  { theta, beta }: Parameters,
  indices: readonly number[] = [...workspace.images.keys()],
): Promise<Measured> {
  const totalWeight = indices.reduce((sum, t) => sum + workspace.images[t].weight, 0);
  let error = 0;
  let gradient: Float64Array = new Float64Array(theta.length);
  for (const t of indices) {
    const { weight, truth } = workspace.images[t];
    const share = weight / totalWeight / truth.length;
    const prediction = await workspace.predict(t, { theta, beta });
    error += share * prediction.error;
    gradient = plus(gradient, share, prediction.gradient);
  }
  return { theta, beta, error, gradient };
}

async function regress(workspace: Workspace): Promise<Pass> {
  const { images } = workspace;
  const nodeCount = weightedNodes(images);
  const terms = images.map(({ weight }) => ({
    negatives: [],
    C: weight / nodeCount,
    C1: weight / nodeCount,
    C2: 0,
  }));
  const { p, objective, bound } = await workspace.solve({ mode: 'fixed', terms, rho: REG });
  return { theta: p, beta: evenBeta(images[0]), primal: objective, dual: bound };
}

/** Tries to scale all of β, and then each of `columns`. Each has the mean 1, so β_j is its share of the weight. */
async function sweep(workspace: Workspace, start: Measured, columns: readonly number[]): Promise<Measured> {
  let best = start;
  const takeFirstGain = async (trials: readonly Float64Array[]): Promise<void> => {
    for (const beta of trials) {
      const trial = await measure(workspace, { theta: best.theta, beta });
      if (!improves(trial.error, best.error)) continue;
      best = trial;
      return;
    }
  };
  await takeFirstGain([2, 0.5].map((factor) => best.beta.map((value) => factor * value)));
  for (const j of columns) {
    const { beta } = best;
    const meanWeight = columns.reduce((sum, column) => sum + beta[column], 0);
    const isIdle = beta[j] <= 1e-3 * Math.max(meanWeight, 0.1);
    const values = isIdle ? [Math.max(meanWeight, 0.1) / 4] : [0, 2 * beta[j], beta[j] / 2];
    await takeFirstGain(values.map((value) => beta.with(j, value)));
  }
  return best;
}

/** Subgradient steps in the metric of the features, whose length follows the error. Returns the best θ seen. */
async function descend(
  workspace: Workspace,
  start: Parameters,
  indices: readonly number[],
  precondition: (gradient: Float64Array) => Float64Array,
): Promise<Parameters> {
  let point = await measure(workspace, start, indices);
  let best = point;
  for (let t = 1; t <= DESCENT_STEPS; t++) {
    const direction = precondition(point.gradient);
    const slope = dot(point.gradient, direction);
    if (!(slope > 0)) break;
    const theta = plus(point.theta, (-0.5 * best.error) / Math.sqrt(t * slope), direction);
    point = await measure(workspace, { theta, beta: start.beta }, indices);
    if (improves(point.error, best.error)) best = point;
  }
  return best;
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
  workspace: Workspace,
  { groups, edgeColumns }: Layout,
  { tolerance, seed }: Settings,
): AsyncGenerator<Pass, Pass> {
  let pass = await regress(workspace);
  if (edgeColumns.length === 0) return pass;
  const cuts = new EdgeCuts(workspace, pass.theta, REG);
  for (let cut = 0; cut < MAX_CUTS && (cut === 0 || gapOf(pass) > tolerance); cut++) {
    yield pass;
    await cuts.addCut();
    pass = cuts.best;
  }
  const foldCount = Math.min(HELD_OUT_FOLDS, new Set(groups).size);
  const examples = groups.map((group) => ({ input: null, output: null, group }));
  const folds = foldCount > 1 ? [...makeFolds(examples, foldCount, seed)] : [];
  let precondition: ((gradient: Float64Array) => Float64Array) | undefined;
  for (const fold of [folds.at(0), folds.at(1)]) {
    let best: Measured | undefined;
    for (let sweeps = 0; sweeps < MAX_SWEEPS; sweeps++) {
      yield pass;
      const before: Measured = best ?? (await measure(workspace, pass));
      best = await sweep(workspace, before, edgeColumns);
      pass = { ...pass, beta: best.beta };
      if (best.error >= (1 - SMALLEST_SWEEP_GAIN) * before.error) break;
    }
    if (fold === undefined) break;
    yield pass;
    precondition ??= await workspace.invertMetric(REG);
    const moved = await descend(workspace, pass, fold.train, precondition);
    const { error } = await measure(workspace, moved, fold.test);
    if (!improves(error, (await measure(workspace, pass, fold.test)).error)) break;
    pass = { ...pass, theta: moved.theta };
  }
  return pass;
}
