// Batra and Saxena's learner: cutting planes over the max-margin program, with a margin of 1. It starts from L1
// regression, adds each image's MAP as a negative if that violates its margin most, and solves again.

import { Decomposition } from './decomposition';
import { ImageSet } from './image-set';
import { type RoundRunner, runInTurn } from './image-tasks';
import { requireGuarantee, type Settings } from './options';
import {
  ACCURACY,
  dot,
  type EdgeMode,
  evenBeta,
  gapOf,
  type Image,
  type Negative,
  type Parameters,
  type Pass,
  parametersOf,
  reducedForm,
  type Term,
} from './problem';

/** Every negative adds to the cost, so the rounds need not end by themselves. */
const MAX_ROUNDS = 8;
const SMALLEST_CHANGE = 1e-6;

export type Costs = Settings & { readonly C: number; readonly C2: number };

/** Fills in the defaults that depend on the data. */
export function withCosts(settings: Settings, images: readonly Image[]): Costs {
  const nodeCount = images.reduce((sum, { truth }) => sum + truth.length, 0);
  const { C = (1e4 * images.length) / nodeCount, C2 = 1.1 * C } = settings;
  requireGuarantee(C, C2, ', its default for these examples');
  return { ...settings, C, C2 };
}

function termsOf(images: readonly Image[], negatives: readonly Negative[][], costs: Costs): Term[] {
  const most = negatives.reduce((K, { length }) => Math.max(K, length), 1);
  // Each negative pulls the estimates toward itself with C2, so C1 must exceed the sum of those pulls.
  const { C, C2, C1 = 10 * most * C2 } = costs;
  // A lighter image would change nothing that the solver resolves, and its slacks would swamp the Newton system.
  const lightest = ACCURACY * images.reduce((most, { weight }) => Math.max(most, weight), 0);
  return images.map(({ weight }, t) => {
    const share = Math.max(weight, lightest) / images.length;
    return { negatives: [...negatives[t]], C: share * C, C1: share * C1, C2: share * C2 };
  });
}

/** Returns whether any image got one. */
async function addNegatives(
  imageSet: ImageSet,
  terms: readonly Term[],
  parameters: Parameters,
  negatives: Negative[][],
): Promise<boolean> {
  let hasAdded = false;
  for (const [t, image] of imageSet.images.entries()) {
    const { values, lead, roughness } = await imageSet.predict(t, parameters);
    if (values.every((value, u) => Math.abs(value - image.truth[u]) <= SMALLEST_CHANGE)) continue;
    const { hinge } = reducedForm(image, terms[t], imageSet.estimate(t, parameters.theta), parameters.beta);
    if (1 + lead - dot(parameters.beta, roughness) <= hinge + SMALLEST_CHANGE * (1 + hinge)) continue;
    negatives[t].push({ values, margin: 1, roughness });
    hasAdded = true;
  }
  return hasAdded;
}

/** A pass is one joint solution, or one round of the decomposition. The last is returned, not yielded. */
export async function* learnMmqp(
  imageSet: ImageSet,
  costs: Costs,
  runRound?: RoundRunner,
): AsyncGenerator<Pass, Pass> {
  const { images, pacer } = imageSet;
  const { solver, accelerated, edgeWeights, tolerance } = costs;
  const mode: EdgeMode = edgeWeights === 'fixed' ? 'fixed' : 'nonneg';
  const method = solver === 'admm' ? solver : accelerated ? 'accelerated' : 'plain';
  const parts =
    solver === 'interior-point'
      ? undefined
      : new Decomposition(imageSet, mode, method, runRound ?? runInTurn(new ImageSet(pacer)));
  const negatives = images.map((): Negative[] => []);
  for (let round = 0; ; round++) {
    const terms = termsOf(images, negatives, costs);
    const passAt = (p: Float64Array, primal: number, dual: number): Pass => ({
      ...parametersOf(p, images[0], mode),
      // Regression says nothing about β.
      ...(round === 0 && { beta: evenBeta(images[0]) }),
      primal,
      dual,
    });
    let pass: Pass;
    if (parts === undefined) {
      const { p, objective, bound } = await imageSet.solve({ mode, terms, rho: 1 });
      pass = passAt(p, objective, bound);
    } else {
      for (parts.begin(terms); ; yield pass) {
        await parts.round();
        pass = passAt(parts.p, parts.primal, parts.dual);
        if (gapOf(pass) <= tolerance) break;
      }
    }
    if (round === MAX_ROUNDS || !(await addNegatives(imageSet, terms, pass, negatives))) return pass;
    yield pass;
  }
}
