import type { Jobs } from './jobs';
import type { Context, FromWorker, ToWorker } from './messages';

type ProgressOf<Job> = Job extends (request: never, context: Context<infer Progress>) => unknown
  ? Progress
  : never;

interface RunOptions<Progress> {
  /** Once it has aborted, no progress and no result get through, even if they were already on their way. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

const BROKEN = 'The worker that runs the library has stopped or could not be loaded. Reload the page.';

/** The page's end of a worker. Each demo has its own, so that none waits for another. */
export class WorkerClient {
  readonly #worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  readonly #listeners = new Map<number, (message: FromWorker) => void>();
  #lastId = 0;
  #isBroken = false;

  constructor() {
    this.#worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.#listeners.get(data.id)?.(data);
    this.#worker.onerror = () => {
      this.#isBroken = true;
      for (const [id, listen] of this.#listeners) listen({ id, kind: 'failure', message: BROKEN });
    };
  }

  run<Name extends keyof Jobs>(
    job: Name,
    request: Parameters<Jobs[Name]>[0],
    { signal, onProgress }: RunOptions<ProgressOf<Jobs[Name]>> = {},
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (this.#isBroken) throw new Error(BROKEN);
      const id = ++this.#lastId;
      signal?.addEventListener('abort', () => this.#send({ id, kind: 'abort' }));
      this.#listeners.set(id, (message) => {
        if (message.kind === 'progress') {
          if (!signal?.aborted) onProgress?.(message.value as never);
          return;
        }
        this.#listeners.delete(id);
        if (signal?.aborted) reject(signal.reason);
        else if (message.kind === 'failure') reject(new Error(message.message));
        else resolve(message.value as never);
      });
      this.#send({ id, kind: 'start', job, request });
    });
  }

  #send(message: ToWorker): void {
    this.#worker.postMessage(message);
  }
}
