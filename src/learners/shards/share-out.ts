// Divides a problem into shards.

import type { Run } from '../../model/executor';
import type { ModelFile } from '../../model/file';
import { pack } from '../../model/packing';
import type { Lesson } from '../examples';
import type { Problem } from '../problem';
import { setUpPrior } from '../set-up';
import { ShardedEngine } from './coordinator';
import type { Blueprint, Shard } from './messages';

/**
 * A shard's steps are shorter than those of one thread, which has inference in every second sweep. It makes up for that
 * with more sweeps over the outputs that it has, and with many where inference is an LP.
 */
const INFERENCE_PERIODS = { exact: 4, relaxed: 16 };

/** Each goes to the shard with the fewest nodes so far, so shards are alike in size and in kind. */
function deal(lessons: readonly Lesson[], count: number): Lesson[][] {
  const hands = Array.from({ length: count }, () => ({ lessons: [] as Lesson[], nodeCount: 0 }));
  for (const lesson of lessons) {
    const hand = hands.reduce((least, other) => (other.nodeCount < least.nodeCount ? other : least));
    hand.lessons.push(lesson);
    hand.nodeCount += lesson.nodeCount;
  }
  return hands.map((hand) => hand.lessons);
}

/** Makes the problem's core the coordinator, and shares what replicas need. */
export function shareOut(
  run: Run,
  problem: Problem,
  { structure, declared, adapt }: Pick<Blueprint, 'structure' | 'declared'> & { readonly adapt?: ModelFile },
  lessons: readonly Lesson[],
): ShardedEngine {
  const { core, codec, schema, settings } = problem;
  // The names that `adapt` adds must reach a replica as they did here, after the prior has taken its slots.
  core.call.transferNames(false);
  const names = core.bytes();
  core.call.closeExamples(settings.pairs === 'seen');
  setUpPrior(core, settings, adapt);
  core.call.fixSlots(settings.minCount);
  const slots = core.bytes();
  const shardCount = Math.min(settings.shards as number, lessons.length);
  const inferencePeriod =
    INFERENCE_PERIODS[codec.findings?.().certificate === 'relaxed' ? 'relaxed' : 'exact'];
  const blueprint = run.share<Blueprint>({
    structure,
    schema,
    declared,
    settings,
    shardCount,
    inferencePeriod,
    names,
    slots,
  });
  const shards = deal(lessons, shardCount).map((own, index) => ({
    size: own.length,
    key: run.share<Shard>({
      blueprint,
      index,
      inputs: pack(own.map(({ input }) => input)),
      outputs: pack(own.map(({ output }) => output)),
      weights: Float64Array.from(own, ({ weight }) => weight),
    }),
  }));
  return new ShardedEngine(run, problem, shards);
}
