// The entry of each thread, built as dist/thread.js.

import { Core } from '../../bindings/core';
import { type Outcome, releasedError } from '../parallel/wire';
import { type Link, Workbench } from '../parallel/workbench';
import type { FromThread, Request, ToThread } from './messages';

const benches = new Map<string, Workbench>();
let lastTurn: Promise<unknown> = Promise.resolve();

// A thread may start ahead of its jobs, and this compiles the core meanwhile.
new Core();

/** tinypool hands over several calls at once, and they must not interleave. */
function inTurn<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  const result = lastTurn.then(work);
  lastTurn = Promise.allSettled([result]).then(() => {});
  return result;
}

export function perform({ run, job, port }: Request): Promise<Outcome> {
  const wanted = new AbortController();
  const awaited = new Map<string, (bytes: Uint8Array | undefined) => void>();
  const send = (message: FromThread): void => port.postMessage(message);
  port.on('message', (message: ToThread) => {
    if (message !== 'abort') return awaited.get(message.key)?.(message.bytes);
    wanted.abort();
    for (const answer of awaited.values()) answer(undefined);
  });
  const link: Link = {
    signal: wanted.signal,
    notify: (note) => send({ note }),
    download: (key) =>
      new Promise((resolve, reject) => {
        wanted.signal.throwIfAborted();
        awaited.set(key, (bytes) => (bytes ? resolve(bytes) : reject(releasedError(key))));
        send({ need: key });
      }),
  };
  return inTurn(() => {
    const bench = benches.get(run) ?? new Workbench();
    benches.set(run, bench);
    return bench.perform(job, link);
  }).finally(() => port.close());
}

export const forget = ({ run }: Pick<Request, 'run'>): Promise<boolean> => inTurn(() => benches.delete(run));
