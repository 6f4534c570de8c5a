import type { Executor } from '../../src/base/executor';
import { executorOn } from '../../src/parallel/executor';
import { performJob } from '../../src/parallel/tasks';
import type { Job } from '../../src/parallel/wire';

/** Tasks keep scratch space, so like a real worker this thread does one job at a time. */
let lastJob: Promise<unknown> = Promise.resolve();

/**
 * Workers on the caller's own thread, which see only copies of what they are sent, and count their `jobs`. Erratic ones
 * keep their own copies, and two of them do each job, as a queue may have it.
 */
export function inProcess(
  workers = 2,
  { isErratic = false } = {},
): Executor & { jobs(): number; largestJob(): number } {
  let [turn, largest] = [0, 0];
  function performOn(worker: number, job: Job, signal: AbortSignal, onNote) {
    const shared = job.shared.map((value) => ({ ...value, key: `${worker} ${value.key}` }));
    const outcome = lastJob.then(() => {
      signal.throwIfAborted();
      return performJob({ ...job, shared }, (note) => {
        signal.throwIfAborted();
        onNote?.(note);
      });
    });
    lastJob = outcome.catch(() => {});
    return outcome;
  }
  const executor = executorOn(async () => ({
    workers,
    async send(job, signal, onNote) {
      largest = Math.max(largest, job.data.length);
      if (isErratic) await performOn(turn++ % workers, job, signal, onNote);
      return performOn(turn++ % workers, job, signal, onNote);
    },
  }));
  return { ...executor, jobs: () => turn, largestJob: () => largest };
}
