import { withRun } from '../../../base/executor';
import { checkOptions } from '../../../base/option-specs';
import { Pacer } from '../../../base/pacer';
import type { ModelFile } from '../../../model/file/container';
import type { Report } from '../../../model/types';
import { Validation } from '../../../train/loop/validation';
import type { CheckedStructure } from '../../kinds';
import { learnDirect } from './direct';
import type { RoundRunner } from './image-tasks';
import { learnMmqp, withCosts } from './mmqp';
import { laplacianOptions, resolveLaplacianOptions } from './options';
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

async function learn(
  structure: CheckedStructure,
  examples: unknown,
  { settings, hooks }: ReturnType<typeof resolveLaplacianOptions>,
  runRound?: RoundRunner,
): Promise<ModelFile> {
  const start = performance.now();
  const { signal, onProgress } = hooks;
  signal?.throwIfAborted();
  const pacer = new Pacer(signal);
  const validation =
    hooks.validation === undefined ? undefined : await Validation.read(hooks.validation, pacer);
  const data = await readTrainingSet(
    examples,
    structure.options.bias === true,
    settings.edgeWeights !== 'fixed',
    pacer,
  );
  const costs = settings.learner === 'mmqp' ? withCosts(settings, data.images) : undefined;
  const training = checkOptions(costs ?? settings, laplacianOptions);
  const workspace = await new Workspace(pacer).load(data.images);
  const learner = costs ? learnMmqp(workspace, costs, runRound) : learnDirect(workspace, data, settings);
  for (let passes = 1; ; passes++) {
    const { value: pass, done } = await learner.next();
    const bounds = boundsOf(pass);
    let stop: Report['stop'] = done || passes === settings.maxPasses ? 'max-passes' : 'stopped';
    if (done && bounds.gap <= settings.tolerance) stop = 'converged';
    const report: Report = { stop, passes, ...bounds, certificate: 'inner', convex: false };
    const file: ModelFile = {
      header: { structure, schema: data.schemaAt(pass), training, report },
      sections: [],
    };
    const held = validation && { validation: validation.score(file) };
    const answer = await onProgress?.({
      pass: passes,
      seconds: (performance.now() - start) / 1000,
      ...bounds,
      ...held,
    });
    signal?.throwIfAborted();
    if (stop === 'stopped' && answer !== 'stop') continue;
    return (settings.keepBest && validation?.best) || file;
  }
}

/** Trains `laplacian()`. */
export function learnLaplacian(
  structure: CheckedStructure,
  examples: unknown,
  options: unknown,
): Promise<ModelFile> {
  const resolved = resolveLaplacianOptions(options);
  if (resolved.executor === undefined) return learn(structure, examples, resolved);
  return withRun(resolved.executor, resolved.hooks.signal, (run) =>
    learn(structure, examples, resolved, runOn(run)),
  );
}
