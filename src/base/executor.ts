// The one seam between work that can be split and the places where it may run.

import { optionError } from '../../bindings/errors';
import { version } from '../../package.json';
import { describe } from './values';

/** Somewhere else to run: `threads()` from `maxmargin/threads`, or `bullmq()` from `maxmargin/bullmq`. */
export interface Executor {
  /** Never present at run time. */
  readonly '~executor': true;
  /** Rejects the work that is under way, and lets go of threads and connections. */
  close(): Promise<void>;
}

/** The name of a function in src/parallel/tasks.ts. It is pure, for it may run twice, and on any worker. */
export type Task<Data, Result> = string & { readonly '~work'?: (data: Data) => Result };

export interface JobOptions<Shared = object> {
  /** The members of the data that many jobs have in common, and that never change. A worker gets each once. */
  readonly shared?: Shared;
  /** Only for threads, whose task finds this very memory in its data. */
  readonly memory?: SharedArrayBuffer;
  /** Gives up this job alone. */
  readonly signal?: AbortSignal;
  /** Gets what the task notes as it goes. A note may be lost, or come twice. */
  readonly onNote?: (note: unknown) => void;
}

/** The caller's side of one piece of work. Jobs that are under way when it ends are given up. */
export interface Run {
  /** How many jobs can run at once, as far as is known now: at least 1. */
  readonly workers: number;
  /** Present if the workers are threads beside the caller's. It lets their messages in. */
  readonly poll?: () => Promise<void>;
  /** The data must be plain, and is copied at once. */
  perform<Data, Result, Key extends keyof Data = never>(
    task: Task<Data, Result>,
    data: Omit<Data, Key | 'memory'>,
    options?: JobOptions<Pick<Data, Key>>,
  ): Promise<Result>;
}

/** Opens a run, and ends it however `work` ends. An aborted `signal` rejects every job with its reason. */
export type Runner = <Result>(work: (run: Run) => Promise<Result>, signal?: AbortSignal) => Promise<Result>;

/** From the registry, so that the package's two module formats know each other's executors, and other releases do not. */
const RUNNER = Symbol.for(`maxmargin ${version} executor`);
const PREPARE = Symbol.for(`maxmargin ${version} prepare`);
/** Work whose data takes this long to read outlasts the start of a thread. */
const READING_MILLISECONDS = 30;

export const makeExecutor = (runner: Runner, close: () => Promise<void>, prepare: () => unknown): Executor =>
  Object.freeze({ [RUNNER]: runner, [PREPARE]: prepare, close }) as unknown as Executor;

/** Checks the option `executor`, and that this structure can travel. */
export function checkExecutor(
  executor: unknown,
  { kind, options }: { kind: string; options: { name?: unknown } },
): Executor {
  if (typeof Object(executor)[RUNNER] !== 'function')
    throw optionError(
      `executor must come from threads() in maxmargin/threads or bullmq() in maxmargin/bullmq, of this release, not ${describe(executor)}`,
    );
  if (Object.values(options).some((value) => typeof value === 'function'))
    throw optionError(
      `the ${kind} structure ${describe(options.name)} is made of code, and only data goes to an executor; leave out executor`,
    );
  return executor as Executor;
}

/** Does `work` in a run of a checked executor. */
export const withRun = <Result>(
  executor: Executor,
  signal: AbortSignal | undefined,
  work: (run: Run) => Promise<Result>,
): Promise<Result> => (executor as unknown as { [RUNNER]: Runner })[RUNNER](work, signal);

/** Has a checked executor get ready for a run meanwhile, if `read` takes a while. */
export function whileReading<Result>(executor: Executor, read: () => Promise<Result>): Promise<Result> {
  const timer = setTimeout((executor as unknown as { [PREPARE]: () => void })[PREPARE], READING_MILLISECONDS);
  return read().finally(() => clearTimeout(timer));
}

/** Gives the results in order, taking a job from `jobs` only while fewer than `limit()` are under way. */
export async function* inOrder<Result>(
  jobs: Iterable<Promise<Result>>,
  limit: () => number,
): AsyncGenerator<Result> {
  const underway: Promise<Result>[] = [];
  for (const job of jobs) {
    // Its failure is looked at in its turn, if at all.
    job.catch(() => {});
    underway.push(job);
    while (underway.length >= limit()) yield underway.shift() as Promise<Result>;
  }
  yield* underway;
}
