import { checkOptions } from '../../../base/option-specs';
import type { Report } from '../../../base/training';
import type { OwnTrainer } from '../../contract';
import { learnDirect } from './direct';
import { learnMmqp, withCosts } from './mmqp';
import { laplacianOptions, resolveLaplacianOptions, type Settings } from './options';
import { gapOf, type Pass } from './problem';
import { runOn } from './remote-images';
import { readTrainingSet } from './training-set';
import { Workspace } from './workspace';

/** Every objective here is a sum of norms and hinges, so 0 is a bound if there is no better. */
function boundsOf(pass: Pass): { primal: number; dual: number; gap: number } {
  const primal = Math.max(0, pass.primal);
  const dual = Math.max(0, pass.dual);
  const gap = gapOf({ primal, dual });
  return { primal, dual: gap === 0 ? primal : dual, gap };
}

export const laplacianTrainer: OwnTrainer<Settings> = {
  options: laplacianOptions,
  resolve: resolveLaplacianOptions,
  async *passes({ bias }, examples, settings, pacer, run) {
    const data = await readTrainingSet(examples, bias === true, settings.edgeWeights !== 'fixed', pacer);
    const costs = settings.learner === 'mmqp' ? withCosts(settings, data.images) : undefined;
    const training = checkOptions(costs ?? settings, laplacianOptions);
    const workspace = await new Workspace(pacer).load(data.images);
    const learner = costs
      ? learnMmqp(workspace, costs, run && runOn(run))
      : learnDirect(workspace, data, settings);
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
