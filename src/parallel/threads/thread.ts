// The entry of each thread, built as dist/thread.js.

import type { MessagePort } from 'node:worker_threads';
import { Core } from '../../../bindings/core';
import { performJob } from '../tasks';
import type { Job } from '../wire';

export interface Request {
  readonly job: Job;
  /** Where notes go, if they are wanted. */
  readonly port?: MessagePort;
}

// Every task needs the core compiled, and the first may be some time coming.
new Core();

export default function perform({ job, port }: Request): Promise<Uint8Array> {
  return performJob(job, port && ((note) => port.postMessage(note)));
}
