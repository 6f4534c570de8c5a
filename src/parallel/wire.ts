// What passes between a caller and its workers.

import { MaxMarginError } from '../../bindings/errors';
import type { Run } from '../base/executor';
import type { Failure } from '../base/failures';
import { sumOf } from '../base/values';

export interface SharedValue {
  /** The member of the task's data that it is. */
  readonly name: string;
  /** The same for one object in every job, so that a worker can keep it. */
  readonly key: string;
  readonly bytes: Uint8Array;
}

export interface Job {
  readonly task: string;
  readonly data: Uint8Array;
  readonly shared: readonly SharedValue[];
  readonly memory?: SharedArrayBuffer;
}

/** What a job gives, once it is deserialized. */
export type Outcome = { readonly result: unknown } | { readonly failure: Failure };

export type OnNote = (note: Uint8Array) => void;

/** How the jobs of one run get to workers. It is all that one executor does differently from another. */
export interface Transport extends Pick<Run, 'workers' | 'poll'> {
  /** Gives the bytes of the outcome. When `signal` aborts, the job is withdrawn. */
  send(job: Job, signal: AbortSignal, onNote?: OnNote): Promise<Uint8Array>;
  /** Called once, after every job has been withdrawn. It never rejects. */
  close?(): Promise<void>;
}

/** The pieces end to end, where threads can read them without another copy. */
export function inSharedMemory(pieces: readonly Uint8Array[]): Uint8Array {
  const copy = new Uint8Array(new SharedArrayBuffer(sumOf(pieces.map(({ length }) => length))));
  let offset = 0;
  for (const piece of pieces) {
    copy.set(piece, offset);
    offset += piece.length;
  }
  return copy;
}

/** The executor itself failed, and not the work that it was given. */
export const executorError = (message: string): MaxMarginError => new MaxMarginError('executor', message);
