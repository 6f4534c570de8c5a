import { createStructure } from '../structure';
import type { Structure } from '../types';
import { laplacianDefinition } from './train';
import type { Laplacian, LaplacianOptions } from './types';

export type { LaplacianTrainOptions } from './fitting/options';
export type {
  EstimatePart,
  Laplacian,
  LaplacianEvaluation,
  LaplacianOptions,
} from './types';

/**
 * A real number for each node of a graph, such as the depth of each pixel: a Laplacian CRF. Each node has a linear
 * estimate of its own, and the prediction y minimises Σ |y_u − estimate_u| + Σ weight_uv·|y_u − y_v|.
 * Train on two images or more: with one image or one `group`, the default learner cannot refine the estimates.
 */
export function laplacian(options: LaplacianOptions = {}): Structure<Laplacian> {
  return createStructure(laplacianDefinition, options);
}
