import type { Core } from '../../bindings/core';
import { InputError } from '../../bindings/errors';
import { STAGES } from '../../bindings/exports';
import type { Pacer } from '../model/pacer';
import type { Report } from '../model/types';
import type { Settings } from './options';

type Figures = Pick<Report, 'primal' | 'dual' | 'gap'>;

/** Weights are f32, so a dual this little above the primal is rounding. */
const ROUNDING = 1e-5;
/** How many turns of the pacer a stage counts for, however short it was. */
const STAGE_TURNS = 64;

function readFigures(core: Core): Figures {
  core.call.certificate();
  const [primal, bound] = core.doubles();
  if (!Number.isFinite(primal) || !Number.isFinite(bound)) {
    throw new InputError('training overflowed; scale the feature values down, or lower C');
  }
  const dual = bound > primal && bound - primal <= ROUNDING * primal ? primal : bound;
  return { primal, dual, gap: primal === 0 ? 0 : (primal - dual) / primal };
}

/** Runs passes until the gap closes, the passes run out, or `afterPass` asks to stop. */
export async function runPasses(
  core: Core,
  { tolerance, maxPasses }: Settings,
  pacer: Pacer,
  afterPass: (pass: number, figures: Figures) => unknown,
): Promise<Report> {
  const run = async (stage: (typeof STAGES)[number]): Promise<void> => {
    core.call.beginStage(STAGES.indexOf(stage));
    while (!core.call.resumeStage(pacer.deadline)) await pacer.pause();
    if (pacer.isDue(STAGE_TURNS)) await pacer.pause();
  };
  const certify = async (isFinal: boolean): Promise<Figures> => {
    if (isFinal) await run('rebuild');
    await run('certify');
    return readFigures(core);
  };
  const isClosed = ({ gap }: Figures): boolean => gap !== null && gap <= tolerance;
  for (let passes = 1; ; passes++) {
    await run('pass');
    const isLast = passes === maxPasses;
    let figures = await certify(isLast);
    if (!isLast && isClosed(figures)) figures = await certify(true);
    const wantsStop = (await afterPass(passes, figures)) === 'stop';
    const stop = isClosed(figures) ? 'converged' : wantsStop ? 'stopped' : isLast ? 'max-passes' : null;
    if (stop === 'stopped' && !isLast) figures = await certify(true);
    if (stop !== null) return { stop, passes, ...figures, certificate: 'exact' };
  }
}
