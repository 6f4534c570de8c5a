import { MaxMarginError } from '../../../bindings/errors';
import type { Definition } from '../contract';
import { biasOption } from '../shared/features/reader';
import { createStructure } from '../structure';
import type { Structure } from '../types';
import { checkDetails } from './details';
import { createEvaluator } from './evaluator';
import { LaplacianSession } from './session';
import { laplacianTrainer } from './train/learn';
import type { Laplacian, LaplacianOptions } from './types';

const ON_LABELS = 'its outputs are real numbers, and it gives only the best of them; use predict';

/** Its weights are in its schema's details. It has its own trainer and session, so no tables and no codec. */
export const laplacianDefinition: Definition = {
  kind: 'laplacian',
  options: { bias: biasOption },
  tables: () => [],
  lacks: () => ({
    marginals: ON_LABELS,
    nBest: ON_LABELS,
    attributes: 'its features are the ones given; explain lists them',
    polytope: 'its outputs are real numbers, and it has learners of its own',
  }),
  checkDetails,
  createCodec(): never {
    throw new MaxMarginError('internal', 'a bug in maxmargin: laplacian() has no codec');
  },
  createEvaluator,
  trainer: laplacianTrainer,
  createSession: (options, schema) => new LaplacianSession(options, schema),
  figures: { headline: 'mae', errors: ['mae', 'rmse', 'relativeError', 'log10Error'] },
  slowRemedy: 'allow more passes, or with a decomposition try the solver interior-point',
  labelsOf: () => [],
};

/**
 * A real number for each node of a graph, such as the depth of each pixel: a Laplacian CRF. Each node has a linear
 * estimate of its own, and the prediction y minimises Σ |y_u − estimate_u| + Σ weight_uv·|y_u − y_v|.
 * Train on two images or more: with one image or one `group`, the default learner cannot refine the estimates.
 */
export function laplacian(options: LaplacianOptions = {}): Structure<Laplacian> {
  return createStructure(laplacianDefinition, options);
}
