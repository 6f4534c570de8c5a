import { optionError } from '../../../bindings/errors';
import type { Settings } from '../settings';

/** Why the changes of separate dual passes cannot be added up, if they cannot. */
export function obstacleToShards(settings: Settings): string | undefined {
  const { learner, kernel, partial, hiddenStates = 1, l2, prior } = settings;
  const obstacles: [boolean, string][] = [
    [learner === 'perceptron', 'the learner perceptron, which has no dual; use m3n'],
    [l2 === 0, 'l2: 0, for they need a smooth prior; give l2 a small value'],
    [
      prior?.kind === 'laplace' && prior.method === 'variational',
      "the variational method; use method: 'exact'",
    ],
    [kernel !== undefined, 'a kernel, whose scores depend on the examples of every shard'],
    [partial === true || hiddenStates > 1, 'partial or hiddenStates, whose guesses are made in one place'],
  ];
  return obstacles.find(([applies]) => applies)?.[1];
}

export function checkShards(settings: Settings, hasExecutor: boolean): void {
  if (settings.shards === undefined) return;
  const obstacle = obstacleToShards(settings);
  if (obstacle !== undefined) throw optionError(`shards cannot go with ${obstacle}`);
  if (!hasExecutor)
    throw optionError(
      'shards need an executor, such as threads() or --threads; cross-validation spreads whole fits instead',
    );
}
