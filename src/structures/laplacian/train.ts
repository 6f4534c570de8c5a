import { checkOptions } from '../../base/option-specs';
import type { Report } from '../../base/training';
import type { Definition, OwnTrainer } from '../contract';
import { createEvaluator } from './evaluator';
import { learnDirect } from './fitting/direct';
import { ImageSet } from './fitting/image-set';
import { runOn } from './fitting/image-tasks';
import { measurer } from './fitting/measure';
import { learnMmqp, withCosts } from './fitting/mmqp';
import { laplacianOptions, resolveLaplacianOptions, type Settings } from './fitting/options';
import { gapOf, type Pass } from './fitting/problem';
import { readTrainingSet } from './fitting/training-set';
import { LaplacianSession, laplacianPredictor } from './predict';

/** Every objective here is a sum of norms and hinges, so 0 is a bound if there is no better. */
function boundsOf(pass: Pass): { primal: number; dual: number; gap: number } {
  const primal = Math.max(0, pass.primal);
  const dual = Math.max(0, pass.dual);
  const gap = gapOf({ primal, dual });
  return { primal, dual: gap === 0 ? primal : dual, gap };
}

const laplacianTrainer: OwnTrainer<Settings> = {
  options: laplacianOptions,
  resolve: resolveLaplacianOptions,
  async *passes({ bias }, examples, settings, pacer, run) {
    const measure = measurer(pacer, settings.learner === 'direct' ? run : undefined);
    const data = await readTrainingSet(examples, bias === true, settings, pacer);
    const costs = settings.learner === 'mmqp' ? withCosts(settings, data.images) : undefined;
    const training = checkOptions(costs ?? settings, laplacianOptions);
    const learner = costs
      ? learnMmqp(await new ImageSet(pacer).load(data.images), costs, run && runOn(run))
      : learnDirect(data, settings, pacer, measure);
    for (let passes = 1; ; passes++) {
      const { value: pass, done } = await learner.next();
      const bounds = boundsOf(pass);
      let stop: Report['stop'] = done || passes === settings.maxPasses ? 'max-passes' : 'stopped';
      if (done && bounds.gap <= settings.tolerance) stop = 'converged';
      const report: Report = { stop, passes, ...bounds, certificate: 'inner', convex: false };
      yield { schema: data.schemaAt(pass), training, report };
    }
  },
};

export const laplacianDefinition: Definition = {
  ...laplacianPredictor,
  trainer: laplacianTrainer,
  createSession: (options, schema) => new LaplacianSession(options, schema),
  createEvaluator,
  figures: { headline: 'mae', errors: ['mae', 'bad1', 'rmse', 'relativeError', 'log10Error'] },
  slowRemedy: 'allow more passes, or with a decomposition try the solver interior-point',
};
