// Calls to a model, one after another: the same work on the caller's thread and on a worker.

import { locating } from '../../base/examples';
import { Pacer } from '../../base/pacer';

/** A method of the model. A call is the list of its arguments. */
export type Method = 'predict' | 'nBest' | 'marginals';
export type Call = readonly unknown[];
export type Callable = Record<Method, (...call: never[]) => unknown>;

export const callerOf =
  (model: Callable, method: Method) =>
  (call: Call): unknown =>
    (model[method] as (...call: Call) => unknown)(...call);

/** An error names its item, counting from `first`. */
export async function answerEach<Item>(
  answer: (item: Item) => unknown,
  items: Iterable<Item> | AsyncIterable<Item>,
  first: number,
  signal?: AbortSignal,
): Promise<unknown[]> {
  const answers: unknown[] = [];
  await new Pacer(signal).forEach(
    items,
    locating((item) => answers.push(answer(item)), first),
  );
  return answers;
}
