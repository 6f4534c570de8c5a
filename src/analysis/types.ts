import type { Executor } from '../base/executor';
import type { PredictorBase } from '../model/predictor';
import type { AnyTask, Explanation, OrIndex, Task } from '../structures/types';
import type { Posterior } from './posterior/posterior';
import type { Weight, WeightOptions } from './weights/weights';

/** What a weight can be for: a label, or one of the task's further `states`. */
type WeightLabel<T extends AnyTask> =
  T['label'] | (T extends { states: infer Own extends string } ? Own : never);

/** What every model has. A method may be passed on by itself, without its model. */
export interface ModelBase<T extends AnyTask> extends PredictorBase<T> {
  /** `predict` for each input, in order, yielding to the event loop as it goes. */
  predictMany(
    inputs: Iterable<T['input']> | AsyncIterable<T['input']>,
    options?: OrIndex<PredictManyOptions>,
  ): Promise<T['prediction'][]>;
  /** The sum of the weights that this output uses. */
  score(input: T['input'], output: T['output']): number;

  /** What each attribute adds to the lead of each predicted label over its runner-up. */
  explain(input: T['input'], constraints?: OrIndex<T['constraints']>): Explanation<T>[];
  /** The weights that are not zero. */
  weights(options?: WeightOptions<WeightLabel<T>>): Iterable<Weight<WeightLabel<T>>>;
  /** MaxEnDNet's distribution over weights. On a model that has none, its methods throw a `ModelError`. */
  readonly posterior: Posterior<T>;
  /** The bytes of a model file, which `load` opens. It writes no file. */
  save(): Uint8Array<ArrayBuffer>;
}

/** An immutable trained model. */
export type Model<T extends AnyTask = Task> = ModelBase<T> & T['methods'];

/** The options of `predictMany`. */
export interface PredictManyOptions {
  /** Where to run. Inputs go there in batches, so one must not change after it has been handed over. */
  readonly executor?: Executor;
  /** When it aborts, the promise rejects with its reason. */
  readonly signal?: AbortSignal;
}
