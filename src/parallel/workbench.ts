import type { Context, Shared, TaskFunction } from '../model/executor';
import { toFailure } from '../model/failures';
import { describe } from '../structures/values';
import { tasks } from './tasks';
import { decode, encode, executorError, type Job, type Outcome } from './wire';

/** How a job reaches back to its coordinator. */
export interface Link extends Pick<Context, 'notify' | 'signal'> {
  download(key: string): Promise<Uint8Array>;
}

/** What one worker keeps for one run. */
export class Workbench {
  readonly #values = new Map<string, Promise<unknown>>();
  readonly #cache = new Map<string, unknown>();

  /** Never rejects. */
  async perform({ id, task, data, keys }: Job, { download, notify, signal }: Link): Promise<Outcome> {
    const live = new Set(keys);
    for (const key of this.#values.keys()) if (!live.has(key)) this.#values.delete(key);
    const shared: [string, Uint8Array][] = [];
    const context: Context = {
      cache: this.#cache,
      notify,
      signal,
      fetch: <Value>(key: Shared<Value>) => this.#fetch(key, download) as Promise<Value>,
      share: (value) => {
        const key = `${id}.${shared.length}`;
        const bytes = encode(value);
        shared.push([key, bytes]);
        this.#values.set(key, Promise.resolve(bytes).then(decode));
        return key;
      },
    };
    try {
      signal.throwIfAborted();
      if (!Object.hasOwn(tasks, task)) throw executorError(`this worker knows no task ${describe(task)}`);
      const work = (tasks as Record<string, TaskFunction<never, unknown>>)[task];
      return { result: encode(await work(decode(data), context)), shared };
    } catch (error) {
      // The task may have left something half changed.
      this.#cache.clear();
      return { failure: toFailure(error) };
    }
  }

  #fetch(key: string, download: Link['download']): Promise<unknown> {
    let value = this.#values.get(key);
    if (value === undefined) {
      value = download(key).then(decode);
      value.catch(() => this.#values.delete(key));
      this.#values.set(key, value);
    }
    return value;
  }
}
