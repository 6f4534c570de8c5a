// Calls to a model, one after another: the same work on the caller's thread and on a worker.

import { locate } from '../../../bindings/errors';
import { Pacer } from '../../base/pacer';

/** A method of the model. A call is the list of its arguments. */
export type Method = 'predict' | 'nBest' | 'marginals';
export type Call = readonly unknown[];
export type Askable = Record<Method, (...call: never[]) => unknown>;

export const askerOf =
  (model: Askable, method: Method) =>
  (call: Call): unknown =>
    (model[method] as (...call: Call) => unknown)(...call);

/** An error names its item, counting from `first`. */
export async function answerEach<Item>(
  ask: (item: Item) => unknown,
  items: Iterable<Item> | AsyncIterable<Item>,
  first: number,
  signal?: AbortSignal,
): Promise<unknown[]> {
  const answers: unknown[] = [];
  await new Pacer(signal).forEach(items, (item, index) => {
    try {
      answers.push(ask(item));
    } catch (error) {
      throw locate(error, { example: first + index });
    }
  });
  return answers;
}
