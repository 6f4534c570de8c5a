import { optionError } from '../../../bindings/errors';
import type { Settings } from '../settings';

/** Those that raise the dual one example at a time. */
const SOLVERS: readonly unknown[] = ['smo', 'frank-wolfe', 'eg'];

/** Refuses `shards` where the changes of separate dual passes cannot be added up. */
export function checkShards(settings: Settings, hasExecutor: boolean): void {
  const { shards, learner, solver, kernel, partial, hiddenStates = 1, l2, prior } = settings;
  if (shards === undefined) return;
  const obstacles: [boolean, string][] = [
    [learner === 'perceptron', 'the learner perceptron, which has no dual; use m3n'],
    [l2 === 0, 'l2: 0, for they need a smooth prior; give l2 a small value'],
    [
      prior?.kind === 'laplace' && prior.method === 'variational',
      "the variational method; use method: 'exact'",
    ],
    [
      !SOLVERS.includes(solver),
      `the solver ${solver}; use ${learner === 'crf' ? '' : 'smo, '}frank-wolfe or eg`,
    ],
    [kernel !== undefined, 'a kernel, whose scores depend on the examples of every shard'],
    [partial === true || hiddenStates > 1, 'partial or hiddenStates, whose guesses are made in one place'],
  ];
  const found = obstacles.find(([applies]) => applies);
  if (found) throw optionError(`shards cannot go with ${found[1]}`);
  if (!hasExecutor)
    throw optionError(
      'shards need an executor, such as threads() or --threads; cross-validation spreads whole fits instead',
    );
}
