import { optionError } from '../../bindings/errors';
import { nextTurn } from './timers';
import { describe } from './values';

const SLICE_MILLISECONDS = 40;
/** Some edge runtimes stop the clock during computation, so a slice also ends after so many steps in which it stood still. */
const MAX_STEPS = 4096;

/** Cuts long work into slices, between which the event loop runs and an abort is noticed. */
export class Pacer {
  /** When the current slice ends, by `performance.now()`. */
  deadline = performance.now() + SLICE_MILLISECONDS;
  #steps = 0;
  #lastTime = performance.now();

  constructor(private readonly signal?: AbortSignal) {}

  /** Counts `steps` of work, and says whether it is time to `pause`. */
  isDue(steps = 1): boolean {
    this.signal?.throwIfAborted();
    const now = performance.now();
    this.#steps = now === this.#lastTime ? this.#steps + steps : 0;
    this.#lastTime = now;
    return this.#steps >= MAX_STEPS || now > this.deadline;
  }

  /** `turn` lets the event loop run. */
  async pause(turn: () => Promise<void> = nextTurn): Promise<void> {
    await turn();
    this.signal?.throwIfAborted();
    this.deadline = performance.now() + SLICE_MILLISECONDS;
    this.#steps = 0;
  }

  /** Calls `visit` on each item with its index, with no promise per item unless the source has them. */
  async forEach<T>(
    items: Iterable<T> | AsyncIterable<T>,
    visit: (item: T, index: number) => void,
  ): Promise<void> {
    let index = 0;
    if (Symbol.iterator in items) {
      for (const item of items) {
        visit(item, index++);
        if (this.isDue()) await this.pause();
      }
      return;
    }
    const drain = async (): Promise<void> => {
      for await (const item of items) {
        this.signal?.throwIfAborted();
        visit(item, index++);
        if (this.isDue()) await this.pause();
      }
    };
    await unlessAborted(drain(), this.signal);
  }
}

/** Rejects as soon as `signal` aborts, for the source that `work` reads may wait for ever. */
export function unlessAborted<Result>(
  work: Promise<Result>,
  signal: AbortSignal | undefined,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    signal?.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}

export function checkSignal(signal: unknown): AbortSignal | undefined {
  if (signal === undefined || typeof Object(signal).throwIfAborted === 'function')
    return signal as AbortSignal;
  throw optionError(`signal must be an AbortSignal, not ${describe(signal)}`);
}
