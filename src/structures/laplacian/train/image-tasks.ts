// The work of a round of the decomposition. Each task is plain data about one image, and its answer depends on
// nothing else, so tasks may run in any order and anywhere.

import type { EdgeMode, Image, Term } from './problem';
import type { Workspace } from './workspace';

export interface ImageTask {
  readonly image: Image;
  readonly term: Term;
  readonly mode: EdgeMode;
  /** To minimise ρ/2·|p|² + q·p + the image's cost. */
  readonly goal: { readonly rho: number; readonly q: Float64Array; readonly tolerance?: number };
}

export interface ImageAnswer {
  readonly p: Float64Array;
  /** A lower bound on that minimum. */
  readonly value: number;
}

/** Answers the tasks of one round, in their order. */
export type RoundRunner = (tasks: readonly ImageTask[]) => Promise<ImageAnswer[]>;

/** `workspace` is scratch space, whose images are replaced. */
export async function runImageTask(
  { image, term, mode, goal }: ImageTask,
  workspace: Workspace,
): Promise<ImageAnswer> {
  await workspace.load([image]);
  const { p, bound } = await workspace.solve({ mode, terms: [term], ...goal });
  return { p, value: bound };
}

export const runInTurn =
  (workspace: Workspace): RoundRunner =>
  async (tasks) => {
    const answers: ImageAnswer[] = [];
    for (const task of tasks) answers.push(await runImageTask(task, workspace));
    return answers;
  };
