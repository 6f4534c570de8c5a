import { InputError, markAsUsers } from '../../../bindings/errors';
import { describe } from '../../base/values';
import type { Options } from '../contract';
import type { CustomOptions, Scorer } from './types';

/** Gains are summed with weights in f32. */
const MAX_LOSS = 1e12;

/** Calls a user's functions, and checks what they give. What they throw passes through untouched. */
export class Callbacks {
  readonly #functions: CustomOptions<unknown, unknown>;
  /** The last error of a `score`, which is ours although it comes out of their `argmax`. */
  #ownError: unknown;

  constructor(options: Options) {
    this.#functions = options as unknown as CustomOptions<unknown, unknown>;
  }

  features(input: unknown, output: unknown): unknown {
    const features = this.#call('features', () => this.#functions.features(input, output));
    if (features === undefined) throw new InputError('features returned undefined; for none, return []');
    return features;
  }

  loss(truth: unknown, guess: unknown): number {
    const loss = this.#call('loss', () => this.#functions.loss(truth, guess));
    if (typeof loss === 'number' && loss >= 0 && loss <= MAX_LOSS) return loss;
    throw new InputError(`loss must return a number from 0 to 1e12, not ${describe(loss)}`);
  }

  argmax(input: unknown, score: Scorer, truth?: unknown): unknown {
    const watched: Scorer = (features) => {
      try {
        return score(features);
      } catch (error) {
        this.#ownError = error;
        throw error;
      }
    };
    const output = this.#call('argmax', () => this.#functions.argmax(input, watched, truth));
    if (output === undefined) throw new InputError('argmax must return an output, not undefined');
    return output;
  }

  #call(name: string, work: () => unknown): unknown {
    let result: unknown;
    try {
      result = work();
    } catch (error) {
      throw error === this.#ownError ? error : markAsUsers(error);
    }
    if (typeof (result as PromiseLike<unknown> | null | undefined)?.then !== 'function') return result;
    // Nobody else holds the promise, and its rejection would end the process.
    (result as PromiseLike<unknown>).then(undefined, () => {});
    throw new InputError(`${name} returned a promise; the callbacks of custom() must be synchronous`);
  }
}
