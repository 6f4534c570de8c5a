import { python } from './python';
import { run } from './run';

export interface Measured<Answer> {
  /** What the process printed, as JSON. */
  answer: Answer;
  /** Wall time from start to exit. */
  seconds: number;
  /** Peak resident memory. */
  peakBytes: number;
}

/** Measures a whole process. */
export function measure<Answer>(command: readonly string[]): Measured<Answer> {
  const { stdout, seconds, peakBytes } = JSON.parse(run(python('harness/measure.py', ...command)));
  return { answer: JSON.parse(stdout), seconds, peakBytes };
}

export async function timed<Value>(work: () => Value | Promise<Value>): Promise<[Value, seconds: number]> {
  const start = performance.now();
  const value = await work();
  return [value, (performance.now() - start) / 1000];
}

/** Unlike the clock, this does not count the time that other programs take. */
export function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** As `timed`, in processor time. */
export async function cpuTimed<Value>(work: () => Value | Promise<Value>): Promise<[Value, seconds: number]> {
  const start = cpuSeconds();
  const value = await work();
  return [value, cpuSeconds() - start];
}

export const median = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1];

/** Of `repeats` runs, the one with the median time, counting any that were `done` already. */
export async function repeated<Run extends { seconds: number }>(
  repeats: number,
  once: () => Run | Promise<Run>,
  done: readonly Run[] = [],
): Promise<Run> {
  const runs = [...done];
  while (runs.length < repeats) runs.push(await once());
  return runs.sort((a, b) => a.seconds - b.seconds)[runs.length >> 1];
}
