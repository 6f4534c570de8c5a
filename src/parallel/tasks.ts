import { findViolations } from '../learners/delegation/helper';
import { answerImage } from '../learners/laplacian/remote-images';
import { fitFold } from '../learners/remote-fits';
import { runRound } from '../learners/shards/replica';
import { answerBatch } from '../model/batches';
import type { TaskFunction } from '../model/executor';

/** All that a worker can be asked to do. A job names one of these, and never carries code. */
export const tasks = {
  answerBatch,
  answerImage,
  findViolations,
  fitFold,
  runRound,
} satisfies Record<string, TaskFunction<never, unknown>>;

export type TaskName = keyof typeof tasks;
export type TaskData<Name extends TaskName> = Parameters<(typeof tasks)[Name]>[0];
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<(typeof tasks)[Name]>>;
