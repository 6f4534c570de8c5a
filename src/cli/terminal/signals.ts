import { constants } from 'node:os';
import { setImmediate } from 'node:timers/promises';

/** Ctrl-C, the request of `kill`, `docker stop` and job schedulers, and the loss of the terminal. */
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export type StopSignal = (typeof SIGNALS)[number];

/** Under npx or `npm run`, one Ctrl-C arrives twice: from the terminal and again from npm. */
const ECHO_MILLISECONDS = 200;

/** As a shell reports a process that the signal ended. */
export const exitStatusOf = (signal: StopSignal): number => 128 + constants.signals[signal];

/** Lets signals that came during synchronous work arrive. One turn of the event loop may begin past their phase. */
export async function deliverSignals(): Promise<void> {
  await setImmediate();
  await setImmediate();
}

/** Makes the first signal a request to stop. Only Ctrl-C then ends the process, for programs repeat the others. */
export class Interrupt {
  /** The first signal that came. */
  signal: StopSignal | undefined;
  #time = 0;

  constructor(private readonly onRequest: (signal: StopSignal) => void) {
    for (const signal of SIGNALS) process.on(signal, this.#listener);
  }

  /** Gives the signals their usual meaning back, unless one has come. */
  async release(): Promise<void> {
    await deliverSignals();
    // After a request the listeners stay, or a late echo would end the process while it saves.
    if (this.signal === undefined) for (const signal of SIGNALS) process.off(signal, this.#listener);
  }

  readonly #listener = (signal: StopSignal): void => {
    if (this.signal === undefined) {
      [this.signal, this.#time] = [signal, performance.now()];
      this.onRequest(signal);
    } else if (signal === 'SIGINT' && performance.now() - this.#time > ECHO_MILLISECONDS) {
      process.exit(exitStatusOf(signal));
    }
  };
}

/** Holds back a signal that would end the process until `work` is done. */
export async function uninterrupted(work: () => void): Promise<void> {
  if (process.listenerCount('SIGINT') > 0) return work();
  const interrupt = new Interrupt((signal) => process.exit(exitStatusOf(signal)));
  try {
    work();
  } finally {
    await interrupt.release();
  }
}
