// The workers beside a caller that does part of the work itself. None gets a job before it is ready, so the caller
// never waits for one to start.

import { type Run, unlessInput } from './executor';

export class Helpers {
  areCalled = false;
  /** For each lane, its jobs under way, or ∞ until it is ready. */
  #inHand: number[] = [];
  #failure: { readonly error: unknown } | undefined;

  constructor(
    private readonly run: Run,
    private readonly mostInHand: number,
  ) {}

  get count(): number {
    return this.#inHand.length;
  }

  /** Has at most so many workers get ready. One for which that fails on an input is never used. */
  async call(most: number, prepare: (lane: number) => Promise<unknown>): Promise<void> {
    const { neighbours, workers } = this.run;
    // Among threads, the caller's takes the place of one.
    const count = Math.min(most, neighbours ? Math.max(1, workers - 1) : workers);
    this.areCalled = true;
    await neighbours?.start(count);
    this.#inHand = new Array<number>(count).fill(Infinity);
    for (const lane of this.#inHand.keys()) {
      prepare(lane)
        .then(() => (this.#inHand[lane] = 0), unlessInput)
        .catch((error) => (this.#failure = { error }));
    }
  }

  inHand(lane: number): number {
    return this.#inHand[lane];
  }

  /** The lane with the least to do, if any has room. It throws if a worker has failed to get ready. */
  free(): number | undefined {
    if (this.#failure) throw this.#failure.error;
    const least = Math.min(...this.#inHand);
    return least < this.mostInHand ? this.#inHand.indexOf(least) : undefined;
  }

  /** Counts a job against its lane until it ends. Its failure is for whoever awaits it, if anyone does. */
  track<Result>(lane: number, job: Promise<Result>): Promise<Result> {
    const end = (): number => this.#inHand[lane]--;
    this.#inHand[lane]++;
    job.then(end, end);
    return job;
  }
}
