// A worker's side of one job over Redis. Tasks run on threads, so this one is always free to send heartbeats.

import { hostname } from 'node:os';
import type { Redis } from 'ioredis';
import { MaxMarginError } from '../../../bindings/errors';
import { version } from '../../../package.json';
import { toFailure } from '../../base/failures';
import { ExpiringCache } from '../cache';
import { deserialize, serialize } from '../serialize';
import type { ThreadPool } from '../threads/pool';
import { inSharedMemory, type Outcome, type SharedValue } from '../wire';
import {
  type JobReference,
  jobField,
  type Message,
  REFUSAL,
  Store,
  type StoredJob,
  TICK_MILLISECONDS,
} from './store';

/** A restarted Redis lacks a job until its caller has put it back, which takes fewer ticks than this. */
const MISSES_TO_GIVE_UP = 4;

export class Processor {
  readonly #values = new ExpiringCache<Uint8Array>();
  readonly #underway = new Set<AbortController>();
  #isClosed = false;

  constructor(
    private readonly redis: Redis,
    private readonly pool: ThreadPool,
    private readonly log: (line: string) => void,
  ) {}

  /** Whatever ends this without an outcome, the caller adds the job again if it still wants it. */
  async process({ version: theirs, run, id }: JobReference): Promise<void> {
    if (this.#isClosed) return;
    const store = new Store(this.redis, run);
    if (theirs !== version) {
      const reason = `the worker ${process.pid} on ${hostname()} runs maxmargin ${version} and refuses a job from maxmargin ${theirs}; install one version everywhere`;
      this.log(reason);
      await store.post(id, Buffer.from(REFUSAL + reason));
      return;
    }
    const post = (content?: Omit<Message, 'id'>): Promise<boolean> =>
      store.post(id, serialize({ id, ...content }));
    const cancellation = new AbortController();
    let misses = 0;
    async function beat(): Promise<void> {
      misses = (await post().catch(() => false)) ? 0 : misses + 1;
      if (misses >= MISSES_TO_GIVE_UP) cancellation.abort();
    }
    const heartbeat = setInterval(beat, TICK_MILLISECONDS);
    cancellation.signal.addEventListener('abort', () => clearInterval(heartbeat));
    this.#underway.add(cancellation);
    try {
      const bytes = await store.get(jobField(id));
      if (bytes === null) return;
      const { wantsNotes, ...job } = deserialize<StoredJob>(bytes);
      const shared = await this.#download(store, job);
      if (shared === undefined) return;
      const onNote = (note: Uint8Array): unknown => post({ note }).catch(() => {});
      const outcome = await this.pool.send(
        { ...job, shared },
        cancellation.signal,
        wantsNotes ? onNote : undefined,
      );
      for (const { key, bytes } of shared) this.#values.keep(key, bytes);
      await post({ outcome });
    } catch (error) {
      if (!(error instanceof MaxMarginError)) throw error;
      await post({ outcome: serialize({ failure: toFailure(error) } satisfies Outcome) });
    } finally {
      clearInterval(heartbeat);
      this.#underway.delete(cancellation);
    }
  }

  /** Gives up the jobs in hand, and those to come. */
  close(): void {
    this.#isClosed = true;
    for (const cancellation of this.#underway) cancellation.abort();
  }

  /** `undefined` if Redis has lost one. */
  async #download(store: Store, job: Pick<StoredJob, 'shared'>): Promise<SharedValue[] | undefined> {
    const shared: SharedValue[] = [];
    for (const { name, key } of job.shared) {
      const kept = this.#values.get(key);
      const bytes = kept ?? (await store.get(key));
      if (bytes === null) return undefined;
      shared.push({ name, key, bytes: kept ?? inSharedMemory([bytes]) });
    }
    return shared;
  }
}
