import { grid, type Matrix } from 'maxmargin';
import { likenesses } from '../images/picture';
import type { Scene } from './scene';

/** What both CRFs are given. */
export interface DepthInput {
  readonly nodes: Matrix<Float64Array>;
  readonly edges: Uint32Array;
  readonly edgeFeatures: Matrix<Float32Array>;
}

export interface DepthExample {
  readonly input: DepthInput;
  readonly output: Float64Array;
}

/** The last makes a constant, so that the Gaussian CRF has one too. */
const COLOUR_SCALES = [8, 24, Infinity];

/** A node has its pixel's reading, and an edge the likeness of two neighbours' colours. */
export function exampleOf({ picture, readings, truth }: Scene): DepthExample {
  const edges = grid(picture.width, picture.height);
  const edgeFeatures = likenesses(picture, edges, COLOUR_SCALES);
  return { input: { nodes: { data: readings, columns: 1 }, edges, edgeFeatures }, output: truth };
}

export function meanError(guesses: ArrayLike<number>, truth: Float64Array): number {
  return truth.reduce((sum, depth, pixel) => sum + Math.abs(guesses[pixel] - depth), 0) / truth.length;
}
