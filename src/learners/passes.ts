import type { Core } from '../../bindings/core';
import { InputError } from '../../bindings/errors';
import { STAGES } from '../../bindings/exports';
import type { Pacer } from '../model/pacer';
import type { Report } from '../model/types';
import type { Codec, Findings } from '../structures/definition';
import type { Settings } from './settings';

/** Weights are f32, so a dual this little above the primal is rounding. */
const ROUNDING = 1e-5;
/** How many turns of the pacer a stage counts for, however short it was. */
const STAGE_TURNS = 64;

/** The report of a model that would stop at this pass. */
function readReport(
  core: Core,
  findings: Findings,
  { learner, solver, l1, l2, kernel, tolerance }: Settings,
  passes: number,
): Report {
  core.call.certificate();
  const [primal, bound, hasConverged] = core.doubles();
  const hasPrimal = learner !== 'perceptron';
  const hasDual =
    hasPrimal && findings.certificate !== 'none' && solver !== 'subgradient' && !(l1 === 0 && l2 === 0);
  if ((hasPrimal && !Number.isFinite(primal)) || (hasDual && !Number.isFinite(bound))) {
    const constants = kernel?.kind === 'polynomial' ? "C or the kernel's gamma, offset or degree" : 'C';
    throw new InputError(`training overflowed; scale the feature values down, or lower ${constants}`);
  }
  if (!hasDual) {
    const stop = hasConverged ? 'converged' : 'stopped';
    return {
      stop,
      passes,
      primal: hasPrimal ? primal : null,
      dual: null,
      gap: null,
      ...findings,
      certificate: 'none',
    };
  }
  const dual = bound > primal && bound - primal <= ROUNDING * Math.max(1, primal) ? primal : bound;
  const gap = primal === 0 ? 0 : (primal - dual) / primal;
  return {
    stop: gap <= tolerance ? 'converged' : 'stopped',
    passes,
    primal,
    dual,
    gap,
    certificate: 'exact',
    ...findings,
  };
}

/** Runs passes until the gap closes, the passes run out, or `afterPass` asks to stop. */
export async function runPasses(
  core: Core,
  codec: Codec,
  settings: Settings,
  pacer: Pacer,
  afterPass: (report: Report) => Promise<unknown>,
): Promise<Report> {
  const run = async (stage: (typeof STAGES)[number]): Promise<void> => {
    core.call.beginStage(STAGES.indexOf(stage));
    while (!core.call.resumeStage(pacer.deadline)) await pacer.pause();
    if (pacer.isDue(STAGE_TURNS)) await pacer.pause();
  };
  const certify = async (passes: number, isFinal: boolean): Promise<Report> => {
    if (isFinal) await run('rebuild');
    await run('certify');
    return readReport(core, codec.findings?.() ?? {}, settings, passes);
  };
  let gaps = [Number.NaN, Number.NaN];
  for (let passes = 1; ; passes++) {
    await run('pass');
    const isLast = passes === settings.maxPasses;
    // If the gap falls as it last did, this certificate is the final one; rebuilding first then saves another.
    const isFinal = isLast || gaps[1] * Math.min(1, gaps[1] / gaps[0]) <= settings.tolerance;
    let report = await certify(passes, isFinal);
    if (!isFinal && report.stop === 'converged') report = await certify(passes, true);
    gaps = [gaps[1], report.gap ?? Number.NaN];
    const wantsStop = (await afterPass(report)) === 'stop';
    if (report.stop === 'converged') return report;
    if (wantsStop) return isFinal ? report : { ...(await certify(passes, true)), stop: 'stopped' };
    if (isLast) return { ...report, stop: 'max-passes' };
  }
}
