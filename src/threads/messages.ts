// What the pool and a thread say to each other. Each job has a port of its own.

import type { MessagePort } from 'node:worker_threads';
import type { Job } from '../parallel/wire';

export interface Request {
  readonly run: string;
  readonly job: Job;
  readonly port: MessagePort;
}

export type FromThread = { readonly need: string } | { readonly note: unknown };

/** `bytes` is missing if the value is not to be had. */
export type ToThread = { readonly key: string; readonly bytes: Uint8Array | undefined } | 'abort';
