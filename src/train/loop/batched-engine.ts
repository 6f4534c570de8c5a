// One model on an executor. Workers find the most violated outputs, or the marginals, of batches of examples, and the
// caller applies the steps in order. They get scores, and never a weight.

import type { Recording } from '../../../bindings/core';
import { inOrder, type Run, type Task } from '../../base/executor';
import type { Pacer } from '../../base/pacer';
import { viewOf } from '../../base/values';
import type { TrainingCodec } from '../../structures/contract';
import type { CheckedStructure } from '../../structures/structure';
import { obstacleToShards } from '../options/combinations';
import type { Settings } from '../options/options';
import type { Problem } from '../problem/problem';
import { Engine, type Stage } from './engine';

/** One to work on, and one to go on with. */
const BATCHES_PER_WORKER = 2;
/** A sweep has so many times the batches that are under way at once, for steps gain from seeing each other. */
const STEP_ROUNDS = 32;
/** A certificate's weights stand still, so its batches need only keep all workers busy to the end. */
const CERTIFICATE_ROUNDS = 4;
const MAX_BATCH = 64;
const EMPTY_BATCH = new Uint8Array(8);

export interface InferenceBatch {
  /** What put the examples into the caller's core. */
  readonly recording: Recording;
  readonly isLog: boolean;
  readonly queries: Uint8Array;
}

export const INFER: Task<InferenceBatch, Uint8Array> = 'infer';

/** Whose inference goes to an executor. Steps from older weights add passes, so they go only if `shards` asks for it. */
export function batchingOf(
  { definition, options }: CheckedStructure,
  settings: Settings,
  codec?: TrainingCodec,
): 'all' | 'certificates' | undefined {
  const most = obstacleToShards(settings) === undefined ? definition.batching?.(options, codec) : undefined;
  return most && (settings.shards === undefined ? 'certificates' : most);
}

export class BatchedEngine extends Engine {
  constructor(
    problem: Problem,
    pacer: Pacer,
    private readonly run: Run,
    private readonly recording: Recording,
  ) {
    super(problem, pacer);
    // The workers get ready during the first pass. If they cannot, the first real batch says so.
    for (let worker = 0; worker < run.workers; worker++) this.#infer(EMPTY_BATCH).catch(() => {});
  }

  /** The batches of steps follow from `shards` alone, so the model does not depend on the executor. */
  protected override async whenInterrupted(stage: Stage): Promise<void> {
    const { core, settings, exampleCount } = this.problem;
    const [workers, rounds] =
      stage === 'pass' ? [settings.shards ?? 1, STEP_ROUNDS] : [this.run.workers, CERTIFICATE_ROUNDS];
    const window = BATCHES_PER_WORKER * workers;
    const size = Math.min(MAX_BATCH, Math.ceil(exampleCount / (rounds * window)));
    const infer = this.#infer.bind(this);
    function* batches(): Generator<Promise<Uint8Array>> {
      while (core.call.queryBatch(size)) yield infer(viewOf(core.ints()) as Uint8Array);
    }
    for await (const answers of inOrder(batches(), () => window)) core.sendBytes(answers).applyBatch();
    await super.whenInterrupted(stage);
  }

  #infer(queries: Uint8Array): Promise<Uint8Array> {
    const isLog = this.problem.settings.learner === 'crf';
    return this.run.perform(INFER, { isLog, queries }, { shared: { recording: this.recording } });
  }
}
