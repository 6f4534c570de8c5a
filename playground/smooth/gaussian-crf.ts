// A Gaussian CRF with the features and the freedom of the Laplacian one, tuned on the same error: a node's estimate
// is slope·reading + offset, and an edge's weight is β·features.
import { type DepthExample, type DepthInput, meanError } from './depth-example';
import { gaussianMap } from './gaussian-map';

export interface GaussianCrf {
  readonly slope: number;
  readonly offset: number;
  readonly beta: readonly number[];
}

const LARGEST_BETA = 4096;
const REWEIGHTINGS = 6;

export function predictGaussian(
  { slope, offset, beta }: GaussianCrf,
  { nodes, edges, edgeFeatures }: DepthInput,
): Float64Array {
  const weights = new Float64Array(edges.length / 2);
  for (let edge = 0, cell = 0; edge < weights.length; edge++)
    for (const factor of beta) weights[edge] += factor * edgeFeatures.data[cell++];
  return gaussianMap(nodes.data, edges, weights).map((depth) => slope * depth + offset);
}

/** The line of least absolute error, by reweighted least squares. */
function fitLine(xs: Float64Array, ys: Float64Array): { slope: number; offset: number } {
  let [slope, offset] = [1, 0];
  for (let round = 0; round < REWEIGHTINGS; round++) {
    let [total, x, y, xx, xy] = [0, 0, 0, 0, 0];
    for (let i = 0; i < xs.length; i++) {
      const weight = 1 / Math.max(0.1, Math.abs(slope * xs[i] + offset - ys[i]));
      total += weight;
      x += weight * xs[i];
      y += weight * ys[i];
      xx += weight * xs[i] * xs[i];
      xy += weight * xs[i] * ys[i];
    }
    slope = (total * xy - x * y) / (total * xx - x * x);
    offset = (y - slope * x) / total;
  }
  return { slope, offset };
}

const joined = (parts: readonly Float64Array[]): Float64Array =>
  Float64Array.from(parts.flatMap((part) => [...part]));

/** Searches β one factor at a time, in steps of 4 and then 2, until no step lowers the training error. */
export function tuneGaussian(examples: readonly DepthExample[]): GaussianCrf {
  const truth = joined(examples.map(({ output }) => output));
  // Smoothing is linear and keeps constants, so the line can be fitted after it.
  const trial = (beta: readonly number[]): GaussianCrf & { error: number } => {
    const smoothed = joined(
      examples.map(({ input }) => predictGaussian({ slope: 1, offset: 0, beta }, input)),
    );
    const { slope, offset } = fitLine(smoothed, truth);
    const guesses = smoothed.map((depth) => slope * depth + offset);
    return { slope, offset, beta, error: meanError(guesses, truth) };
  };
  let best = trial(new Array(examples[0].input.edgeFeatures.columns).fill(1));
  for (const step of [4, 2]) {
    for (let before = Infinity; best.error < 0.999 * before; ) {
      before = best.error;
      for (const column of best.beta.keys()) {
        for (const factor of [step, 1 / step]) {
          const next = trial(best.beta.with(column, Math.min(LARGEST_BETA, factor * best.beta[column])));
          if (next.error >= best.error) continue;
          best = next;
          break;
        }
      }
    }
  }
  return best;
}
