import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { MessageChannel } from 'node:worker_threads';
import type Tinypool from 'tinypool';
import { LimitError } from '../../bindings/errors';
import type { Order } from '../parallel/coordinator';
import { executorError, type Outcome } from '../parallel/wire';
import type { FromThread, Request, ToThread } from './messages';

/** Tasks look at their signal far more often than this. One that does not loses its thread. */
const GRACE_MILLISECONDS = 2000;

export interface Errand {
  readonly run: string;
  readonly order: Order;
  /** Gives a shared value. It never rejects. */
  supply(key: string): Uint8Array | undefined | Promise<Uint8Array | undefined>;
}

/** By the package's name, which leads there from either module format, and from a user's bundle. */
const threadFile = (): string =>
  new URL('dist/thread.js', pathToFileURL(createRequire(import.meta.url).resolve('maxmargin/package.json')))
    .href;

async function startThread(): Promise<Tinypool> {
  // tinypool is an ES module, which CommonJS can only import in this way.
  const { Tinypool } = await import('tinypool');
  // A thread refuses some of a process's flags, such as --input-type; one that waits on atomics collects no garbage.
  const thread = new Tinypool({ minThreads: 1, maxThreads: 1, execArgv: [], useAtomics: false });
  // The failure of a thread also rejects its task.
  return thread.on('error', () => {});
}

function explain(error: unknown): Error {
  const { code, message } = error as NodeJS.ErrnoException;
  return code === 'ERR_WORKER_OUT_OF_MEMORY'
    ? new LimitError('a thread ran out of memory; use less data, or raise --max-old-space-size')
    : executorError(`a thread failed: ${message}`);
}

/** One thread, started when it is first needed. It is a pool of one, for tinypool cannot be told which to use. */
export class Seat {
  #thread: Promise<Tinypool> | undefined;
  readonly #runs = new Set<string>();

  async perform({ run, order, supply }: Errand): Promise<Outcome> {
    const { port1: port, port2: theirs } = new MessageChannel();
    const send = (message: ToThread): void => port.postMessage(message);
    port.on('message', async (message: FromThread) => {
      if ('note' in message) order.notify(message.note);
      else send({ key: message.need, bytes: await supply(message.need) });
    });
    let grace: NodeJS.Timeout | undefined;
    const abort = (): void => {
      send('abort');
      grace = setTimeout(() => this.stop(), GRACE_MILLISECONDS);
    };
    order.signal.addEventListener('abort', abort);
    this.#runs.add(run);
    try {
      this.#thread ??= startThread();
      const request: Request = { run, job: order.job(), port: theirs };
      const options = { filename: threadFile(), name: 'perform', transferList: [theirs] };
      return await (await this.#thread).run(request, options);
    } catch (error) {
      await this.stop();
      throw explain(error);
    } finally {
      order.signal.removeEventListener('abort', abort);
      clearTimeout(grace);
      port.close();
    }
  }

  /** Frees what the thread keeps for a run, as soon as it has done its present job. */
  forget(run: string): void {
    if (!this.#runs.delete(run)) return;
    this.#thread
      ?.then((thread) => thread.run({ run }, { filename: threadFile(), name: 'forget' }))
      .catch(() => {});
  }

  /** Never rejects. */
  async stop(): Promise<void> {
    const thread = this.#thread;
    this.#thread = undefined;
    this.#runs.clear();
    await thread?.then((started) => started.destroy()).catch(() => {});
  }
}
