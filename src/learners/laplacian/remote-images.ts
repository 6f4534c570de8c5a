// The rounds of the decomposition on an executor. An image travels once, and its term once for each program, so a
// round carries only vectors of parameters.

import type { Context, Run, Shared } from '../../model/executor';
import { Pacer } from '../../model/pacer';
import { type ImageAnswer, type ImageTask, type RoundRunner, runImageTask } from './image-tasks';
import type { Image, Term } from './problem';
import { Workspace } from './workspace';

interface Keys {
  readonly image: Shared<Image>;
  readonly term: Shared<Term>;
}

interface Scratch {
  readonly workspace: Workspace;
  readonly halt: AbortController;
}

/** The task. */
export async function answerImage(
  data: Omit<ImageTask, keyof Keys> & Keys,
  { cache, fetch, signal }: Context,
): Promise<ImageAnswer> {
  const task = { ...data, image: await fetch(data.image), term: await fetch(data.term) };
  let scratch = cache.get('workspace') as Scratch | undefined;
  if (scratch === undefined || scratch.halt.signal.aborted) {
    const halt = new AbortController();
    scratch = { halt, workspace: new Workspace(new Pacer(halt.signal)) };
    cache.set('workspace', scratch);
  }
  // The workspace outlives this task and its signal.
  const { workspace, halt } = scratch;
  signal.throwIfAborted();
  signal.addEventListener('abort', () => halt.abort());
  return runImageTask(task, workspace);
}

const sizeOf = ({ image, term }: ImageTask): number => image.truth.length * (1 + term.negatives.length);

export function runOn(run: Run): RoundRunner {
  const shared = new Map<Image, { readonly term: Term; readonly keys: Keys }>();
  function keysOf({ image, term }: ImageTask): Keys {
    const last = shared.get(image);
    if (last?.term === term) return last.keys;
    if (last !== undefined) run.release(last.keys.term);
    const keys = { image: last?.keys.image ?? run.share(image), term: run.share(term) };
    shared.set(image, { term, keys });
    return keys;
  }
  return (tasks) => {
    // The largest go first, so that little is left for one worker alone at the end.
    const largestFirst = [...tasks].sort((a, b) => sizeOf(b) - sizeOf(a));
    const answers = new Map(
      largestFirst.map((task) => [task, run.perform('answerImage', { ...task, ...keysOf(task) })]),
    );
    return Promise.all(tasks.map((task) => answers.get(task) as Promise<ImageAnswer>));
  };
}
