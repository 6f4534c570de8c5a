import { setImmediate } from 'node:timers/promises';
import type { Executor } from '../model/executor';
import { executorOn, type Order, type Supply, type Transport } from './coordinator';
import { decode, encode, type Outcome, releasedError } from './wire';
import { type Link, Workbench } from './workbench';

interface InProcessOptions {
  /** Passes over lanes, and does each job on two workers in turn, as a queue may. */
  readonly isErratic?: boolean;
  /** Passes for threads, so that the caller does part of the work. */
  readonly isNear?: boolean;
}

function connect(workers: number, { isErratic, isNear }: InProcessOptions, supply: Supply): Transport {
  const benches = Array.from({ length: workers }, () => new Workbench());
  const lastJobs: Promise<unknown>[] = [];
  let turn = 0;

  function performOn(worker: number, order: Order): Promise<Outcome> {
    const link: Link = {
      signal: order.signal,
      notify: (note) => order.notify(decode(encode(note))),
      download: async (key) => {
        const bytes = supply(key);
        if (bytes === undefined) throw releasedError(key);
        return new Uint8Array(bytes);
      },
    };
    const outcome = Promise.allSettled([lastJobs[worker]]).then(() => {
      order.signal.throwIfAborted();
      return benches[worker].perform(decode(encode(order.job())), link);
    });
    lastJobs[worker] = outcome;
    return outcome;
  }

  return {
    workers,
    neighbours: isNear ? { start: async (): Promise<void> => {}, listen: setImmediate } : undefined,
    async deliver(order: Order): Promise<Outcome> {
      if (!isErratic) return performOn((order.lane ?? turn++) % workers, order);
      await performOn(turn++ % workers, order);
      return performOn(turn++ % workers, order);
    },
    end: async (): Promise<void> => {},
  };
}

/** For tests: workers on the caller's own thread, which see only copies of what they are sent. */
export const inProcess = (workers: number = 2, options: InProcessOptions = {}): Executor =>
  executorOn((supply) => connect(workers, options, supply));
