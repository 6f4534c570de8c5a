// The one seam between work that can be split and the places where it may run.

import { type InputError, optionError } from '../../bindings/errors';
import { version } from '../../package.json';
import type { TaskData, TaskName, TaskResult } from '../parallel/tasks';
import { withDeclaration } from '../structures/features/declared';
import { holdsCode } from '../structures/option-specs';
import { type CheckedStructure, definitions } from '../structures/table';
import type { Example } from '../structures/types';
import { describe, isRecord } from '../structures/values';
import { adopt } from './failures';

/** Somewhere else to run: `threads()` from `maxmargin/threads`, or `bullmq()` from `maxmargin/bullmq`. */
export interface Executor {
  /** Never present at run time. */
  readonly '~executor': true;
  /** Rejects the work that is under way, and lets go of threads and connections. */
  close(): Promise<void>;
}

/** The key of a value that the tasks of one run can fetch. It is plain data itself. */
export type Shared<Value> = string & { readonly '~value'?: Value };

export interface PerformOptions {
  /** Tasks of one lane go to the same worker where the executor can, so that they find its cache warm. */
  readonly lane?: number;
  /** Gives up this task alone. */
  readonly signal?: AbortSignal;
  /** Gets what the task passes to `context.notify`. If it throws, so does `perform`. */
  readonly onNote?: (note: unknown) => void;
}

/** Workers that are threads beside the caller's. They take about 100 ms to start, and compete with it for cores. */
export interface Neighbours {
  /** Sets the workers of the first lanes starting, so that they do while the caller gets their tasks ready. */
  start(count: number): Promise<void>;
  /** Lets their messages in, without the idle millisecond of a timer. */
  listen(): Promise<void>;
}

/** The caller's side of one piece of work. Values are copied when given, and typed arrays may arrive as views. */
export interface Run {
  /** How many tasks can run at once, as far as is known now: at least 1. */
  readonly workers: number;
  readonly neighbours: Neighbours | undefined;
  /** The bytes of tasks, results and shared values that have left and reached the caller so far. */
  readonly traffic: { readonly sent: number; readonly received: number };
  /** Stores plain data, which reaches a worker when one of its tasks first fetches it, and only then. */
  share<Value>(value: Value): Shared<Value>;
  /** A copy of a shared value, such as one that a task shared. */
  fetch<Value>(key: Shared<Value>): Promise<Value>;
  /** Drops a shared value everywhere. No task that is under way or to come may need it. */
  release(key: Shared<unknown>): void;
  /** Runs a task of src/parallel/tasks.ts. Those that are still under way when the run ends are given up. */
  perform<Name extends TaskName>(
    task: Name,
    data: TaskData<Name>,
    options?: PerformOptions,
  ): Promise<TaskResult<Name>>;
}

/** The worker's side. A worker does one task at a time. */
export interface Context {
  /** The same object for each task of this worker, so it must not be changed. */
  fetch<Value>(key: Shared<Value>): Promise<Value>;
  /** Shares a result, whose key the task returns in its stead. It is for the caller to release. */
  share<Value>(value: Value): Shared<Value>;
  /** What this worker's earlier tasks of the run left, such as a loaded model. It may be empty at any time. */
  readonly cache: Map<string, unknown>;
  /** Tells the caller how the task is going. A note may be lost, or come twice. */
  notify(note: unknown): void;
  /** Aborted when nobody waits for the result any more. */
  readonly signal: AbortSignal;
}

/** Its result depends on `data` and on shared values alone, for it may run twice, and on any worker. */
export type TaskFunction<Data, Result> = (data: Data, context: Context) => Result | Promise<Result>;

export interface OpenRun extends Run {
  /** Frees all that the run holds, on every worker. It never rejects. */
  end(): Promise<void>;
}

/** An aborted `signal` rejects the opening, and every task, with its reason. */
type Opener = (signal?: AbortSignal) => Promise<OpenRun>;

/** From the registry, so that the package's two module formats know each other's executors, and other releases do not. */
const OPEN = Symbol.for(`maxmargin ${version} executor`);

export const makeExecutor = (open: Opener, close: () => Promise<void>): Executor =>
  Object.freeze({ [OPEN]: open, close }) as unknown as Executor;

/** Checks the option `executor`, and that this structure can travel. */
export function checkExecutor(executor: unknown, { kind, options }: CheckedStructure): Executor {
  if (typeof Object(executor)[OPEN] !== 'function')
    throw optionError(
      `executor must come from threads() in maxmargin/threads or bullmq() in maxmargin/bullmq, of this release, not ${describe(executor)}`,
    );
  if (holdsCode(definitions[kind].options))
    throw optionError(
      `the ${kind} structure ${describe(options.name)} is made of code, and only data goes to an executor; leave out executor`,
    );
  return executor as Executor;
}

/** Opens a run on a checked executor, and ends it however `work` ends. */
export async function withRun<Result>(
  executor: Executor,
  signal: AbortSignal | undefined,
  work: (run: Run) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  let run: OpenRun | undefined;
  try {
    run = await (executor as unknown as { [OPEN]: Opener })[OPEN](signal);
    return await work(run);
  } catch (error) {
    throw adopt(error);
  } finally {
    await run?.end();
  }
}

/** Leaves behind whatever else the user keeps on an example, which might not travel. */
export function bareExample(example: Example): Example {
  if (!isRecord(example) || example.input === undefined) return example;
  const { input, output, weight, allowed, group } = example;
  return { input: withDeclaration(input), output, weight, allowed, group } as Example;
}

/** Throws the error again, unless it is about an input, which may only have been unable to travel. */
export function unlessInput(error: unknown): void {
  if ((error as InputError | undefined)?.code !== 'input') throw error;
}
