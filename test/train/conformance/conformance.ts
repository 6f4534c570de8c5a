import { describe, expect, test } from 'vitest';
import type { TrainOptions } from '../../../src/index';
import { checkStructure, obstacleTo } from '../../../src/structures/structure';
import { expectBrackets, fit, optimumOf, roundingOf, SOLVERS } from '../support';
import { enumerate, type Objective, valueAt, weightsOf } from './objective';
import type { Subject } from './subjects';

const C = 0.7;
const TOLERANCE = 2e-3;

interface Setting {
  options: TrainOptions;
  objective: Objective;
  /** A sequence of problems stands in for the one, so the dual need not rise at each pass. */
  isSequence?: boolean;
}

const penalised = (loss: Objective['loss'], l1: number, l2: number): Setting => ({
  options: { learner: loss === 'log' ? 'crf' : 'm3n', C, l1, l2 },
  objective: { loss, C, penalty: { l1, l2 } },
  isSequence: l2 === 0,
});

export const settings: Record<string, Setting> = {
  'hinge, L2': penalised('hinge', 0, 1),
  'hinge, elastic net': penalised('hinge', 0.3, 0.5),
  'hinge, L1': penalised('hinge', 0.4, 0),
  'hinge, Gaussian': {
    options: { learner: 'maxendnet', C, prior: { kind: 'gaussian', variance: 0.4 } },
    objective: { loss: 'hinge', C, penalty: { l1: 0, l2: 2.5 } },
  },
  'hinge, Laplace': {
    options: { learner: 'maxendnet', C, prior: { kind: 'laplace', lambda: 3 } },
    objective: { loss: 'hinge', C, penalty: { lambda: 3 } },
  },
  'hinge, variational Laplace': {
    options: { learner: 'maxendnet', C, prior: { kind: 'laplace', lambda: 3, method: 'variational' } },
    objective: { loss: 'hinge', C: 2 * C, penalty: { lambda: 12 } },
    isSequence: true,
  },
  'log, L2': penalised('log', 0, 1),
  'log, strong L2': penalised('log', 0, 2.5),
  'log, elastic net': penalised('log', 0.3, 0.5),
  'log, L1': penalised('log', 0.4, 0),
};

/** Every solver that the subject's structure allows, under every prior, against the optimum over enumerated outputs. */
export function conforms(subject: Subject): void {
  const lacks = (ability) => obstacleTo(checkStructure(subject.structure), ability) !== undefined;
  const usable = Object.entries(settings).filter(
    ([, { objective }]) => objective.loss === 'hinge' || !lacks('marginals'),
  );
  const problem = enumerate(subject);

  describe.each(usable)('%s', (_, { options, objective, isSequence }) => {
    const isStronglyConvex = 'l2' in objective.penalty && objective.penalty.l2 > 0;
    const solvers = SOLVERS[objective.loss]
      .filter((solver) => solver !== 'subgradient' || isStronglyConvex)
      .filter((solver) => solver !== 'lbfgs' || !problem.terms.some((term) => term.isNonNegative))
      .filter((solver) => solver !== 'eg' || !lacks('marginals'))
      .filter((solver) => solver !== 'min-max' || !lacks('polytope'));
    let optimum: number | undefined;

    test.each(solvers)('%s', async (solver) => {
      optimum ??= optimumOf(problem, objective).value;
      const maxPasses = solver === 'subgradient' ? 1500 : 20_000;
      const { model, passes } = await fit(subject, { ...options, solver, tolerance: TOLERANCE, maxPasses });
      const { primal, dual, gap, stop, certificate } = model.report;
      expectBrackets(passes, optimum);
      const recomputed = valueAt(problem, objective, weightsOf(model, subject, problem.terms));
      expect(Math.abs(primal - recomputed)).toBeLessThanOrEqual(roundingOf(optimum));
      if (solver === 'subgradient') {
        expect({ dual, gap, certificate }).toEqual({ dual: null, gap: null, certificate: 'none' });
        expect(primal).toBeLessThanOrEqual(1.01 * optimum);
        return;
      }
      expect({ stop, certificate, gap }).toMatchObject({
        stop: 'converged',
        certificate: subject.certificate ?? 'exact',
      });
      expect(primal - dual).toBeLessThanOrEqual(TOLERANCE * primal);
      if (isSequence) return;
      const fall = passes.slice(1).find((pass, i) => pass.dual < passes[i].dual - roundingOf(optimum));
      expect(fall, 'a pass at which the dual fell').toBeUndefined();
    });
  });
}
