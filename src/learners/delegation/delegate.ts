// What an executor does for `train` without `shards`.

import type { Core } from '../../../bindings/core';
import { collect } from '../../model/examples';
import { bareExample, type Executor, withRun } from '../../model/executor';
import type { Pacer } from '../../model/pacer';
import type { CheckedStructure } from '../../structures/table';
import { type Engine, LocalEngine } from '../engine';
import { type Problem, poseProblem, type Question } from '../problem';
import { setUpTraining } from '../set-up';
import type { Hooks, Settings } from '../settings';
import { obstacleToShards } from '../shards/obstacles';
import { DelegatingEngine } from './engine';

/** Those that ask a structure for nothing but its most violated outputs. */
const SOLVERS: readonly unknown[] = ['smo', 'frank-wolfe', 'cutting-plane', 'subgradient'];

/** Whether inference may be most of the work. Elsewhere scores are, and the caller has to work those out itself. */
export function mayDelegate({ kind, options }: CheckedStructure, settings: Settings): boolean {
  const { shards, learner, solver } = settings;
  if (kind !== 'graph' && !(kind === 'dependencyTree' && options.order === 2)) return false;
  const isPlain = obstacleToShards({ ...settings, solver: 'smo' }) === undefined;
  return isPlain && shards === undefined && learner !== 'crf' && SOLVERS.includes(solver);
}

/** Poses the problem in `core`, and has `solve` drive an engine for it. */
export async function solveDelegating<Result>(
  core: Core,
  asked: Question,
  { adapt, executor, signal }: Hooks,
  pacer: Pacer,
  solve: (problem: Problem, engine: Engine) => Promise<Result>,
): Promise<Result> {
  const examples = await collect(asked.examples, 'examples', pacer);
  const posed = await poseProblem(core, { ...asked, examples }, pacer);
  // The data may have decided the solver.
  const { solver } = posed.settings;
  const delegates = SOLVERS.includes(solver);
  if (delegates) core.call.delegateInference();
  const problem = { ...posed, settings: setUpTraining(core, posed.settings, adapt) };
  if (!delegates) return solve(problem, new LocalEngine(core, problem.codec, pacer));
  const plain = { ...asked, examples: examples.map(bareExample), given: { solver } };
  return withRun(executor as Executor, signal, (run) =>
    solve(problem, new DelegatingEngine(problem, pacer, run, plain)),
  );
}
