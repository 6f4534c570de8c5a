import type { Core } from '../../bindings/core';
import { InputError } from '../../bindings/errors';
import { STAGES } from '../../bindings/exports';
import type { Pacer } from '../model/pacer';
import type { Report } from '../model/types';
import type { Codec } from '../structures/definition';
import type { Settings } from './settings';

/** Weights are f32, so a dual this little above the primal is rounding. */
const ROUNDING = 1e-5;
/** How many turns of the pacer a stage counts for, however short it was. */
const STAGE_TURNS = 64;

/** One convex problem to solve. */
export interface Goal {
  readonly tolerance: number;
  /** Its place in an alternation, if it is part of one. */
  readonly round?: number;
  /** A term of the objective that does not depend on the weights. */
  readonly offset?: number;
}

/** Drives the core's solver. The count of passes runs on from one goal to the next. */
export class Passes {
  #count = 0;
  #wantsStop = false;

  /** `afterPass` may ask to stop. */
  constructor(
    private readonly core: Core,
    private readonly codec: Codec,
    private readonly settings: Settings,
    private readonly pacer: Pacer,
    private readonly afterPass: (report: Report) => unknown,
  ) {}

  /** Why no further goal may be begun, if none may. */
  get end(): Report['stop'] | undefined {
    if (this.#wantsStop) return 'stopped';
    return this.#count === this.settings.maxPasses ? 'max-passes' : undefined;
  }

  async stage(stage: (typeof STAGES)[number]): Promise<void> {
    const { core, pacer } = this;
    core.call.beginStage(STAGES.indexOf(stage));
    while (!core.call.resumeStage(pacer.deadline)) await pacer.pause();
    if (pacer.isDue(STAGE_TURNS)) await pacer.pause();
  }

  /** Runs passes until the gap closes, the passes run out, or `afterPass` asks to stop. */
  async run(goal: Goal): Promise<Report> {
    let gaps = [Number.NaN, Number.NaN];
    for (;;) {
      await this.stage('pass');
      const isLast = ++this.#count === this.settings.maxPasses;
      // If the gap falls as it last did, this certificate is the final one; rebuilding first then saves another.
      const isFinal = isLast || gaps[1] * Math.min(1, gaps[1] / gaps[0]) <= goal.tolerance;
      let report = await this.#certify(goal, isFinal);
      if (!isFinal && report.stop === 'converged') report = await this.#certify(goal, true);
      gaps = [gaps[1], report.gap ?? Number.NaN];
      this.#wantsStop = (await this.afterPass(report)) === 'stop';
      if (report.stop === 'converged') return report;
      if (this.#wantsStop)
        return isFinal ? report : { ...(await this.#certify(goal, true)), stop: 'stopped' };
      if (isLast) return { ...report, stop: 'max-passes' };
    }
  }

  /** The report of a model that would stop at this pass. */
  async #certify({ tolerance, round, offset = 0 }: Goal, isFinal: boolean): Promise<Report> {
    if (isFinal) await this.stage('rebuild');
    await this.stage('certify');
    const { learner, solver, l1, l2, kernel, prior } = this.settings;
    const { certificate = 'exact', ...findings } = this.codec.findings?.() ?? {};
    const extras = { ...findings, ...(round !== undefined && { convex: false as const, rounds: round }) };
    const passes = this.#count;
    this.core.call.certificate();
    const figures = this.core.doubles();
    // The variational method certifies the problem at twice C.
    const shift = prior?.kind === 'laplace' && prior.method === 'variational' ? 2 * offset : offset;
    const [primal, bound, hasConverged] = [figures[0] + shift, figures[1] + shift, figures[2]];
    const hasPrimal = learner !== 'perceptron';
    const hasDual =
      hasPrimal && certificate !== 'none' && solver !== 'subgradient' && !(l1 === 0 && l2 === 0);
    if ((hasPrimal && !Number.isFinite(primal)) || (hasDual && !Number.isFinite(bound))) {
      const constants = kernel?.kind === 'polynomial' ? "C or the kernel's gamma, offset or degree" : 'C';
      throw new InputError(`training overflowed; scale the feature values down, or lower ${constants}`);
    }
    if (!hasDual) {
      // With approximate marginals the bound is none, but it still meets the primal where the gradient vanishes.
      const isLevel = certificate === 'none' && primal - bound <= tolerance * primal;
      const stop = hasConverged || isLevel ? 'converged' : 'stopped';
      return {
        stop,
        passes,
        primal: hasPrimal ? primal : null,
        dual: null,
        gap: null,
        certificate: 'none',
        ...extras,
      };
    }
    const dual = bound > primal && bound - primal <= ROUNDING * Math.max(1, primal) ? primal : bound;
    const gap = primal <= 0 ? 0 : (primal - dual) / primal;
    const stop = gap <= tolerance ? 'converged' : 'stopped';
    return {
      stop,
      passes,
      primal,
      dual,
      gap,
      certificate: round === undefined ? certificate : 'inner',
      ...extras,
    };
  }
}
