// Errors as plain data, so that they keep their class, code and place between threads and machines.

import {
  InputError,
  LimitError,
  MaxMarginError,
  ModelError,
  type Place,
  withoutTrap,
} from '../../bindings/errors';

export interface Failure {
  readonly name: string;
  readonly code: string;
  readonly message: string;
  readonly reason?: string;
  readonly place?: Place;
  /** Of a bug, its stack. */
  readonly cause?: unknown;
}

export function toFailure(thrown: unknown): Failure {
  const error = withoutTrap(thrown);
  const cause = thrown instanceof Error ? thrown.stack : undefined;
  if (!(error instanceof MaxMarginError))
    return { name: 'MaxMarginError', code: 'internal', message: `a bug in maxmargin: ${error}`, cause };
  const { name, code, message, reason, place } = error as Failure;
  return { name, code, message, reason, place, ...(code === 'internal' && { cause }) };
}

export function toError({ name, code, message, reason = message, place, cause }: Failure): MaxMarginError {
  if (name === 'InputError') return new InputError(reason, place, code as 'input' | 'option');
  if (name === 'ModelError') return new ModelError(message);
  if (name === 'LimitError') return new LimitError(message);
  return new MaxMarginError(code, message, cause === undefined ? undefined : { cause });
}
