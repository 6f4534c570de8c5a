// One model whose inference runs ahead of its steps, so that workers can do it. They find the most violated outputs, or
// the marginals, and the caller applies the steps in order. They get scores, and never a weight.

import type { Recording } from '../../../bindings/core';
import type { Run } from '../../base/executor';
import type { Pacer } from '../../base/pacer';
import type { TrainingCodec } from '../../structures/contract';
import type { CheckedStructure } from '../../structures/structure';
import { obstacleToShards } from '../options/combinations';
import type { Settings } from '../options/options';
import type { Problem } from '../problem/problem';
import { Engine, type Stage } from './engine';
import { InferenceQueue, JobQueue } from './inference-queue';
import { ThreadQueue } from './thread-queue';

/** One to work on, and one to go on with. */
const AHEAD_PER_SHARD = 2;

/** By how many examples inference runs ahead of the steps. They gain from seeing each other, the more so if they are few. */
function aheadOf({ exampleCount, settings }: Problem): number {
  const usual = Math.max(Math.min(4, exampleCount / 4), Math.min(16, exampleCount / 128));
  return Math.max(Math.ceil(usual), AHEAD_PER_SHARD * (settings.shards ?? 0));
}

/**
 * Whose inference runs ahead. For steps that changes the model, so it follows from the data and the options, whether or
 * not there is an executor. Before the examples are read there is no `codec`, and the answer is the most that it may be.
 */
export function batchingOf(
  { definition, options }: CheckedStructure,
  settings: Settings,
  codec?: TrainingCodec,
): 'all' | 'certificates' | undefined {
  if (obstacleToShards(settings) !== undefined || !definition.hasSlowInference?.(options, codec))
    return undefined;
  return settings.solver === 'smo' || settings.solver === 'frank-wolfe' ? 'all' : 'certificates';
}

export class BatchedEngine extends Engine {
  readonly #queue: InferenceQueue;
  /** Threads would run out of queries while a timer waits. */
  readonly #turn: Run['poll'];

  constructor(problem: Problem, pacer: Pacer, workers?: { run: Run; recording: Recording }) {
    super(problem, pacer);
    const { core, settings } = problem;
    this.#turn = workers?.run.poll;
    if (!workers || (workers.run.poll && workers.run.workers === 1)) this.#queue = new InferenceQueue(core);
    else {
      const { run, recording } = workers;
      const answering = { recording, isLog: settings.learner === 'crf' };
      this.#queue = new (run.poll ? ThreadQueue : JobQueue)(core, run, answering);
    }
  }

  protected override async whenInterrupted(stage: Stage): Promise<void> {
    const { pacer } = this;
    const { core, exampleCount } = this.problem;
    const queue = this.#queue;
    const ahead = aheadOf(this.problem);
    for (let underway = 0; ; ) {
      const depth = stage === 'pass' ? ahead : queue.depthFor(exampleCount);
      if (underway < depth && core.call.findQuery()) {
        queue.push(depth);
        underway++;
      } else if (underway === 0) break;
      else {
        const answer = queue.shift();
        if (answer) {
          core.sendBytes(answer instanceof Promise ? await answer : answer).applyAnswer();
          underway--;
        }
      }
      if (pacer.isDue()) await pacer.pause(this.#turn);
    }
    if (pacer.isDue()) await pacer.pause(this.#turn);
  }
}
