// The entry of each thread, built as dist/thread.js.

import { type Outcome, releasedError } from '../parallel/wire';
import { Workbench } from '../parallel/workbench';
import type { FromThread, Request, ToThread } from './messages';

const benches = new Map<string, Workbench>();

export async function perform({ run, job, port }: Request): Promise<Outcome> {
  const bench = benches.get(run) ?? new Workbench();
  benches.set(run, bench);
  const wanted = new AbortController();
  const awaited = new Map<string, (bytes: Uint8Array | undefined) => void>();
  const send = (message: FromThread): void => port.postMessage(message);
  port.on('message', (message: ToThread) => {
    if (message !== 'abort') return awaited.get(message.key)?.(message.bytes);
    wanted.abort();
    for (const answer of awaited.values()) answer(undefined);
  });
  try {
    return await bench.perform(job, {
      signal: wanted.signal,
      notify: (note) => send({ note }),
      download: (key) =>
        new Promise((resolve, reject) => {
          wanted.signal.throwIfAborted();
          awaited.set(key, (bytes) => (bytes ? resolve(bytes) : reject(releasedError(key))));
          send({ need: key });
        }),
    });
  } finally {
    port.close();
  }
}

export function forget({ run }: Pick<Request, 'run'>): void {
  benches.delete(run);
}
