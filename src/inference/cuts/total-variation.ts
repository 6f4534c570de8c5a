import type { Scored } from '../shared/types';
import { checkSize, energyOf, minimise } from './denoise';
import { readEnds } from './edges';
import { readNumbers, readPins } from './numbers';

/** The options of `totalVariation`. */
export interface TotalVariationOptions {
  /** For each node: a value to pin it to, or `null` to leave it free. */
  readonly allowed?: ArrayLike<number | null>;
}

/**
 * L1 total-variation denoising on any graph, solved exactly: the y that minimises
 * Σ |y_u − values_u| + Σ |weights_uv|·|y_u − y_v|, and the largest such y if there are several. Each number in
 * `output` is a copy of one in `values` or `allowed`, and `score` is minus that sum.
 *
 * `edges` is a list of `[u, v]`, or the two ends of each in one flat array, as `grid` makes them. `weights` has a
 * number for each edge, or is one number for all.
 */
export function totalVariation(
  values: ArrayLike<number>,
  edges: readonly (readonly number[])[] | Uint32Array | Int32Array,
  weights: ArrayLike<number> | number,
  options: TotalVariationOptions = {},
): Scored<number[]> {
  const estimates = readNumbers(values, { name: 'values', noun: 'node' });
  const ends = readEnds(edges, estimates.length, 'weight in weights');
  const count = ends.length / 2;
  checkSize(estimates.length, count);
  const each = typeof weights === 'number' ? new Float64Array(count).fill(weights) : weights;
  const energy = {
    values: estimates,
    ends,
    weights: readNumbers(each, { name: 'weights', noun: 'edge', length: count }),
  };
  const { output } = minimise(energy, readPins(options, 'the options', estimates.length));
  return { output, score: 0 - energyOf(energy, output) };
}
