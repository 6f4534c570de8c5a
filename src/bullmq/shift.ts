// A worker's side of one run over Redis.

import { setTimeout as sleep } from 'node:timers/promises';
import { MaxMarginError } from '../../bindings/errors';
import { toFailure } from '../model/failures';
import { decode, encode, type Job, type Outcome } from '../parallel/wire';
import type { ThreadPool } from '../threads/pool';
import { jobField, type Letter, type Store, valueField } from './store';

const POLL_MILLISECONDS = 100;
/** A value that is missing is asked for again after so many polls, in case the letter was lost too. */
const POLLS_PER_REQUEST = 50;
/** A restarted Redis lacks everything until the coordinator's second audit, so it takes more looks than that. */
const LOOKS_TO_GIVE_UP = 4;

interface Underway {
  readonly id: number;
  readonly wanted: AbortController;
  misses: number;
}

export class Shift {
  readonly #underway = new Set<Underway>();
  #misses = 0;

  constructor(
    private readonly run: string,
    private readonly store: Store,
    private readonly pool: ThreadPool,
  ) {}

  /** Does a job and posts its outcome, unless it is no longer wanted. */
  async perform(id: number): Promise<void> {
    const underway = { id, wanted: new AbortController(), misses: 0 };
    const { signal } = underway.wanted;
    this.#underway.add(underway);
    try {
      const bytes = await this.store.take(id);
      if (bytes === null) return;
      const notify = (note: unknown): void => void this.#post({ id, note }).catch(() => {});
      const outcome = await this.pool.perform({
        run: this.run,
        order: { id, lane: undefined, signal, job: () => decode<Job>(bytes), notify },
        supply: (key) => this.#download(key, signal).catch(() => void underway.wanted.abort()),
      });
      if (!signal.aborted) await this.#post({ id, outcome }, outcome);
    } catch (error) {
      if (signal.aborted) return;
      // Anything else came from Redis, and the coordinator will send the job again.
      if (!(error instanceof MaxMarginError)) throw error;
      await this.#post({ id, outcome: { failure: toFailure(error) } });
    } finally {
      this.#underway.delete(underway);
    }
  }

  /** Stops the jobs that the coordinator has withdrawn, and says whether the whole run is over. */
  async isOver(): Promise<boolean> {
    for (const job of [...this.#underway]) {
      job.misses = (await this.store.has(jobField(job.id))) ? 0 : job.misses + 1;
      if (job.misses >= LOOKS_TO_GIVE_UP) job.wanted.abort();
    }
    this.#misses = (await this.store.has()) ? 0 : this.#misses + 1;
    return this.#misses >= LOOKS_TO_GIVE_UP && this.#underway.size === 0;
  }

  end(): void {
    for (const { wanted } of this.#underway) wanted.abort();
    this.pool.forget(this.run);
  }

  #post(letter: Letter, outcome?: Outcome): Promise<void> {
    return this.store.post(encode(letter), outcome && 'shared' in outcome ? outcome.shared : []);
  }

  async #download(key: string, signal: AbortSignal): Promise<Uint8Array> {
    for (let polls = 0; ; polls++) {
      const bytes = await this.store.get(valueField(key));
      if (bytes !== null) return bytes;
      if (polls % POLLS_PER_REQUEST === 0) await this.#post({ need: key });
      await sleep(POLL_MILLISECONDS, undefined, { signal });
    }
  }
}
