// What a Laplacian CRF is compared with: regression alone, and smoothing whose strength is found by search.
import { laplacian, train } from 'maxmargin';
import { totalVariation } from 'maxmargin/inference';
import { COLOUR_SCALES, type DepthExample } from '../../data/depth/stereo';

export type Predictor = (example: DepthExample) => ArrayLike<number>;
type Smoother = (
  estimates: ArrayLike<number>,
  edges: Uint32Array,
  weights: Float64Array,
) => ArrayLike<number>;

/** The mean over scenes of their mean absolute errors. */
export function meanError(predict: Predictor, examples: readonly DepthExample[]): number {
  const errors = examples.map((example) => {
    const guesses = predict(example);
    const known = example.output.flatMap((truth, u) =>
      truth === null ? [] : [Math.abs(guesses[u] - truth)],
    );
    return known.reduce((sum, error) => sum + error) / known.length;
  });
  return errors.reduce((sum, error) => sum + error) / errors.length;
}

function dot(x: Float64Array, y: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < x.length; i++) sum += x[i] * y[i];
  return sum;
}

/** Solves A x = b by conjugate gradients. */
function solve(times: (x: Float64Array) => Float64Array, b: Float64Array, tolerance: number): Float64Array {
  const [x, residual, direction] = [new Float64Array(b.length), b.slice(), b.slice()];
  const goal = tolerance * tolerance * dot(b, b);
  for (let size = dot(b, b); size > goal; ) {
    const image = times(direction);
    const step = size / dot(direction, image);
    for (let i = 0; i < x.length; i++) {
      x[i] += step * direction[i];
      residual[i] -= step * image[i];
    }
    const next = dot(residual, residual);
    for (let i = 0; i < x.length; i++) direction[i] = residual[i] + (next / size) * direction[i];
    size = next;
  }
  return x;
}

const rowOf = ({ input: { nodes } }: DepthExample, u: number): Float64Array => {
  const row = new Float64Array(1 + nodes.columns).fill(1);
  row.set(nodes.data.subarray(u * nodes.columns, (u + 1) * nodes.columns), 1);
  return row;
};

/** Minimises |y − Xθ|² + |θ|². */
export function ridgeRegression(examples: readonly DepthExample[]): Predictor {
  const moments = new Float64Array(1 + examples[0].input.nodes.columns);
  const gram = Array.from(moments, (_, i) => moments.map((_, j) => Number(i === j)));
  for (const example of examples) {
    for (const [u, truth] of example.output.entries()) {
      if (truth === null) continue;
      const row = rowOf(example, u);
      for (let i = 0; i < row.length; i++) {
        moments[i] += truth * row[i];
        for (let j = 0; j < row.length; j++) gram[i][j] += row[i] * row[j];
      }
    }
  }
  const theta = solve((x) => Float64Array.from(gram, (line) => dot(line, x)), moments, 1e-10);
  return remembered((example) => example.output.map((_, u) => dot(theta, rowOf(example, u))));
}

/** A Laplacian CRF without edges. */
export async function l1Regression(examples: readonly DepthExample[]): Promise<Predictor> {
  const alone = ({ input }: DepthExample): { nodes: typeof input.nodes; edges: [] } => ({
    nodes: input.nodes,
    edges: [],
  });
  const model = await train(
    laplacian(),
    examples.map((example) => ({ ...example, input: alone(example) })),
  );
  return remembered((example) => model.predict(alone(example)));
}

function remembered(predict: Predictor): Predictor {
  const answers = new Map<DepthExample, ArrayLike<number>>();
  return (example) =>
    answers.get(example) ?? (answers.set(example, predict(example)).get(example) as number[]);
}

/** The MAP of a Gaussian CRF: minimises |y − a|² + Σ w_uv·(y_u − y_v)². */
const gaussianSmoother: Smoother = (estimates, edges, weights) =>
  solve(
    (y) => {
      const image = y.slice();
      for (let edge = 0; edge < weights.length; edge++) {
        const pull = weights[edge] * (y[edges[2 * edge]] - y[edges[2 * edge + 1]]);
        image[edges[2 * edge]] += pull;
        image[edges[2 * edge + 1]] -= pull;
      }
      return image;
    },
    Float64Array.from(estimates),
    1e-3,
  );

const laplacianSmoother: Smoother = (...problem) => totalVariation(...problem).output;

export interface Tuned {
  readonly predict: Predictor;
  weightsOf(example: DepthExample): Float64Array;
}

/** For the constant and each edge feature, doubles its scale from 1/2 until the training error rises. */
function tune(smooth: Smoother, estimate: Predictor, examples: readonly DepthExample[]): Tuned {
  const trials: (Tuned & { error: number })[] = [];
  for (let column = -1; column < COLOUR_SCALES.length; column++) {
    for (let scale = 0.5, before = Infinity; scale <= 4096; scale *= 2) {
      const weightsOf = ({ input: { edgeFeatures: F } }: DepthExample): Float64Array =>
        new Float64Array(F.data.length / F.columns).map(
          (_, edge) => scale * (column < 0 ? 1 : F.data[edge * F.columns + column]),
        );
      const predict: Predictor = (example) =>
        smooth(estimate(example), example.input.edges, weightsOf(example));
      const error = meanError(predict, examples);
      if (error > before) break;
      trials.push({ predict, weightsOf, error });
      before = error;
    }
  }
  return trials.reduce((best, trial) => (trial.error < best.error ? trial : best));
}

export const tuneGaussian = (estimate: Predictor, examples: readonly DepthExample[]): Tuned =>
  tune(gaussianSmoother, estimate, examples);

export const tuneLaplacian = (estimate: Predictor, examples: readonly DepthExample[]): Tuned =>
  tune(laplacianSmoother, estimate, examples);
