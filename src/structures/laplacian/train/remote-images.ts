// The rounds of the decomposition on an executor. An image travels once, and its term once for each program, so a
// round carries only vectors of parameters.

import type { Run, Task } from '../../../base/executor';
import type { ImageAnswer, ImageTask, RoundRunner } from './image-tasks';

export const SOLVE_IMAGE: Task<ImageTask, ImageAnswer> = 'solveImage';

const sizeOf = ({ image, term }: ImageTask): number => image.truth.length * (1 + term.negatives.length);

export function runOn(run: Run): RoundRunner {
  const perform = ({ image, term, ...round }: ImageTask): Promise<ImageAnswer> =>
    run.perform(SOLVE_IMAGE, round, { shared: { image, term } });
  return (tasks) => {
    // The largest go first, so that little is left for one worker alone at the end.
    const largestFirst = [...tasks].sort((a, b) => sizeOf(b) - sizeOf(a));
    const answers = new Map(largestFirst.map((task) => [task, perform(task)]));
    return Promise.all(tasks.map((task) => answers.get(task) as Promise<ImageAnswer>));
  };
}
