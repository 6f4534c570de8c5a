import { optionError } from '../../../bindings/errors';
import type { TrainingCodec } from '../../structures/contract';
import type { CheckedStructure } from '../../structures/structure';
import type { TrainOptions } from '../options/options';

type Settings = Omit<TrainOptions, 'adapt'>;

/** Why steps cannot be taken from batches of inference, if they cannot. */
function obstacleToShards(settings: Settings): string | undefined {
  const { learner, kernel, partial, hiddenStates = 1, l2, prior } = settings;
  const obstacles: [boolean, string][] = [
    [learner === 'perceptron', 'the learner perceptron, which has no dual; use m3n'],
    [l2 === 0, 'l2: 0, for they need a smooth prior; give l2 a small value'],
    [
      prior?.kind === 'laplace' && prior.method === 'variational',
      "the variational method; use method: 'exact'",
    ],
    [kernel !== undefined, 'a kernel'],
    [partial === true || hiddenStates > 1, 'partial or hiddenStates, whose guesses are made in one place'],
  ];
  return obstacles.find(([applies]) => applies)?.[1];
}

/** Whose inference goes to an executor. Steps from older weights add passes, so they go only if `shards` asks for it. */
export function batchingOf(
  { definition, options }: CheckedStructure,
  settings: Settings,
  codec?: TrainingCodec,
): 'all' | 'certificates' | undefined {
  const most = obstacleToShards(settings) === undefined ? definition.batching?.(options, codec) : undefined;
  return most && (settings.shards === undefined ? 'certificates' : most);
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
