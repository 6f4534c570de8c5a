// What passes between a coordinator and its workers.

import { deserialize, serialize } from 'node:v8';
import { withoutTrap } from '../../bindings/core';
import { InputError, LimitError, MaxMarginError, ModelError, type Place } from '../../bindings/errors';

export interface Job {
  /** Unique in its run, and the same if the job is delivered again. */
  readonly id: number;
  readonly task: string;
  readonly data: Uint8Array;
  /** The keys that are shared now. A worker forgets the others. */
  readonly keys: readonly string[];
}

interface Failure {
  readonly name: string;
  readonly code: string;
  readonly reason: string;
  readonly place?: Place;
  readonly stack?: string;
}

export type Outcome =
  | { readonly result: Uint8Array; readonly shared: readonly (readonly [key: string, value: Uint8Array])[] }
  | { readonly failure: Failure };

export function encode(value: unknown): Buffer {
  try {
    return serialize(value);
  } catch (error) {
    throw new InputError(`only plain data can go to an executor: ${(error as Error).message.slice(0, 200)}`);
  }
}

export const decode = <Value>(bytes: Uint8Array): Value => deserialize(bytes);

/** The executor itself failed, and not the work that it was given. */
export const executorError = (message: string): MaxMarginError => new MaxMarginError('executor', message);

export function toFailure(thrown: unknown): Failure {
  const error = withoutTrap(thrown);
  if (error instanceof InputError)
    return { name: error.name, code: error.code, reason: error.reason, place: error.place };
  if (error instanceof MaxMarginError) return { name: error.name, code: error.code, reason: error.message };
  const stack = error instanceof Error ? error.stack : undefined;
  return { name: 'MaxMarginError', code: 'internal', reason: `a bug in maxmargin: ${error}`, stack };
}

export function toError({ name, code, reason, place, stack }: Failure): MaxMarginError {
  if (name === 'InputError') return new InputError(reason, place, code as 'input' | 'option');
  if (name === 'ModelError') return new ModelError(reason);
  if (name === 'LimitError') return new LimitError(reason);
  return new MaxMarginError(code, reason, stack === undefined ? undefined : { cause: stack });
}
