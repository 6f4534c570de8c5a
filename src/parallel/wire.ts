// What passes between a coordinator and its workers.

import { MaxMarginError } from '../../bindings/errors';
import type { Failure } from '../model/failures';

export interface Job {
  /** Unique in its run, and the same if the job is delivered again. */
  readonly id: number;
  readonly task: string;
  readonly data: Uint8Array;
  /** The keys that are shared now. A worker forgets the others. */
  readonly keys: readonly string[];
}

export type Outcome =
  | { readonly result: Uint8Array; readonly shared: readonly (readonly [key: string, value: Uint8Array])[] }
  | { readonly failure: Failure };

export { deserialize as decode, serialize as encode } from './serialize';

/** The executor itself failed, and not the work that it was given. */
export const executorError = (message: string): MaxMarginError => new MaxMarginError('executor', message);

export const releasedError = (key: string): MaxMarginError =>
  new MaxMarginError('internal', `a bug in maxmargin: the shared value ${key} is needed after its release`);
