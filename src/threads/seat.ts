import { MessageChannel } from 'node:worker_threads';
import { Tinypool } from 'tinypool';
import { LimitError, MaxMarginError } from '../../bindings/errors';
import type { Order } from '../parallel/coordinator';
import { executorError, type Outcome } from '../parallel/wire';
import { threadUrl } from './locate';
import type { FromThread, Request, ToThread } from './messages';

/** Tasks look at their signal far more often than this. One that does not loses its thread. */
const GRACE_MILLISECONDS = 2000;
const MOST_IN_HAND = 4;
/** A job that loses so many threads is probably what ends them. */
const MAX_ATTEMPTS = 3;

export interface Errand {
  readonly run: string;
  readonly order: Order;
  /** Gives a shared value. It never rejects. */
  supply(key: string): Uint8Array | undefined | Promise<Uint8Array | undefined>;
}

async function startThread(): Promise<Tinypool> {
  return new Tinypool({
    filename: threadUrl(),
    name: 'perform',
    minThreads: 1,
    maxThreads: 1,
    // One more for `forget`.
    concurrentTasksPerWorker: MOST_IN_HAND + 1,
    // A thread refuses some of a process's flags, such as --input-type; one that waits on atomics collects no garbage.
    execArgv: [],
    useAtomics: false,
  });
}

function explain(error: unknown): Error {
  if (error instanceof MaxMarginError) return error;
  const { code, message } = error as NodeJS.ErrnoException;
  return code === 'ERR_WORKER_OUT_OF_MEMORY'
    ? new LimitError('a thread ran out of memory; use less data, or raise --max-old-space-size')
    : executorError(`a thread failed: ${message}`);
}

/** One thread, started when it is first needed. It is a pool of one, for tinypool cannot be told which to use. */
export class Seat {
  #thread: Promise<Tinypool> | undefined;
  readonly #runs = new Set<string>();
  readonly #inHand = new Set<Errand>();
  readonly #lost = new WeakSet<Promise<Tinypool>>();

  /** The jobs of one run's lane queue up in the thread, which then goes on while the caller's is busy. */
  canTake({ run, order }: Errand): boolean {
    const mayFollow = (held: Errand): boolean =>
      held.run === run && order.lane !== undefined && !held.order.signal.aborted;
    return this.#inHand.size < MOST_IN_HAND && [...this.#inHand].every(mayFollow);
  }

  /** Never rejects: the first job will meet the same failure. */
  async start(): Promise<void> {
    const thread = this.#open();
    await thread.catch(() => this.#end(thread));
  }

  async perform(errand: Errand, attempt: number = 1): Promise<Outcome> {
    const { run, order, supply } = errand;
    const thread = this.#open();
    const { port1: port, port2: theirs } = new MessageChannel();
    const send = (message: ToThread): void => port.postMessage(message);
    port.on('message', async (message: FromThread) => {
      if ('note' in message) order.notify(message.note);
      else send({ key: message.need, bytes: await supply(message.need) });
    });
    let grace: NodeJS.Timeout | undefined;
    const abort = (): void => {
      send('abort');
      grace = setTimeout(() => this.#end(thread), GRACE_MILLISECONDS);
    };
    order.signal.addEventListener('abort', abort);
    this.#runs.add(run);
    this.#inHand.add(errand);
    try {
      const request: Request = { run, job: order.job(), port: theirs };
      return await (await thread).run(request, { transferList: [theirs] });
    } catch (error) {
      await this.#end(thread);
      if (!this.#lost.has(thread) || order.signal.aborted) throw explain(error);
      if (attempt === MAX_ATTEMPTS) throw executorError(`a job lost its thread ${MAX_ATTEMPTS} times`);
    } finally {
      this.#inHand.delete(errand);
      order.signal.removeEventListener('abort', abort);
      clearTimeout(grace);
      port.close();
    }
    return this.perform(errand, attempt + 1);
  }

  /** Frees what the thread keeps for a run, as soon as it has done the jobs in hand. */
  forget(run: string): void {
    if (!this.#runs.delete(run)) return;
    this.#thread?.then((thread) => thread.run({ run }, { name: 'forget' })).catch(() => {});
  }

  /** Never rejects. */
  async stop(): Promise<void> {
    if (this.#thread) await this.#end(this.#thread);
  }

  #open(): Promise<Tinypool> {
    if (this.#thread) return this.#thread;
    // tinypool tells of a thread that fails without a job only in this way, and would start it again for ever.
    const thread: Promise<Tinypool> = startThread().then((pool) => {
      // It does not notice a thread that ends without an error.
      pool.threads[0].once('exit', () => {
        if (thread === this.#thread) this.#lost.add(thread);
        void this.#end(thread);
      });
      return pool.on('error', () => this.#end(thread));
    });
    this.#thread = thread;
    return thread;
  }

  /** Another thread may have taken the seat by the time that a job hears of its own one's end. */
  async #end(thread: Promise<Tinypool>): Promise<void> {
    if (thread !== this.#thread) return;
    this.#thread = undefined;
    this.#runs.clear();
    await thread.then((started) => started.destroy()).catch(() => {});
  }
}
