// The part of an executor that is the same for every transport.

import { randomUUID } from 'node:crypto';
import { locating } from '../base/examples';
import { type Executor, type JobOptions, makeExecutor, type Run, type Runner } from '../base/executor';
import { toError } from '../base/failures';
import { memoize } from '../base/memoize';
import { unlessAborted } from '../base/pacer';
import { deserialize, serialize } from './serialize';
import { executorError, inSharedMemory, type Outcome, type Transport } from './wire';

/** A model has one key in all runs, so a worker need not load it for each. */
const keyOf = memoize(() => randomUUID());

/** A list that cannot travel is one of examples, so the error names the first at fault. */
function share(value: object): Uint8Array {
  try {
    return serialize(value, inSharedMemory);
  } catch (error) {
    if (Array.isArray(value)) value.forEach(locating((item) => serialize(item)));
    throw error;
  }
}

/** Has `follower` abort when `signal` does, until the returned function is called. */
function follow(signal: AbortSignal | undefined, follower: AbortController): () => void {
  const abort = (): void => follower.abort(signal?.reason);
  if (signal?.aborted) abort();
  signal?.addEventListener('abort', abort);
  return () => signal?.removeEventListener('abort', abort);
}

function runOn(transport: Transport, lifetime: AbortSignal): Run {
  const bytesOf = memoize(share);
  const underway = new Set<AbortController>();
  lifetime.addEventListener('abort', () => {
    for (const cancellation of underway) cancellation.abort(lifetime.reason);
  });

  async function perform(task: string, data: object, options: JobOptions = {}): Promise<unknown> {
    const { signal, onNote, memory } = options;
    lifetime.throwIfAborted();
    signal?.throwIfAborted();
    const shared = Object.entries(options.shared ?? {})
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => ({ name, key: keyOf(value), bytes: bytesOf(value) }));
    const job = { task, data: serialize(data), shared, memory };
    const cancellation = new AbortController();
    const unfollow = follow(signal, cancellation);
    underway.add(cancellation);
    try {
      const sent = transport.send(job, cancellation.signal, onNote && ((note) => onNote(deserialize(note))));
      const outcome = deserialize<Outcome>(await unlessAborted(sent, cancellation.signal));
      if ('failure' in outcome) throw toError(outcome.failure);
      return outcome.result;
    } finally {
      underway.delete(cancellation);
      unfollow();
    }
  }

  return {
    get workers(): number {
      return Math.max(1, transport.workers);
    },
    poll: transport.poll,
    perform: perform as Run['perform'],
  };
}

/** `connect` opens the transport of one run, and `dispose` frees what all runs have in common, which `prepare` makes ready. */
export function executorOn(
  connect: (signal: AbortSignal) => Promise<Transport>,
  dispose?: () => Promise<void>,
  prepare?: () => void,
): Executor {
  /** What ends each open run. */
  const runs = new Set<(reason: unknown) => Promise<void>>();
  let closing: Promise<void> | undefined;

  const runner: Runner = async (work, signal) => {
    signal?.throwIfAborted();
    if (closing !== undefined) throw executorError('the executor is closed');
    const lifetime = new AbortController();
    const unfollow = follow(signal, lifetime);
    const connecting = connect(lifetime.signal);
    let ending: Promise<void> | undefined;
    function end(reason: unknown): Promise<void> {
      lifetime.abort(reason);
      ending ??= connecting.then((transport) => transport.close?.()).catch(() => {});
      return ending;
    }
    runs.add(end);
    try {
      return await work(runOn(await connecting, lifetime.signal));
    } finally {
      unfollow();
      await end(executorError('the run has ended'));
      runs.delete(end);
    }
  };

  async function close(): Promise<void> {
    const reason = executorError('the executor was closed before the work was done');
    await Promise.all(Array.from(runs, (end) => end(reason)));
    await dispose?.();
  }

  return makeExecutor(
    runner,
    () => {
      closing ??= close();
      return closing;
    },
    () => closing ?? prepare?.(),
  );
}
