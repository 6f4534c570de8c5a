import { spawnSync } from 'node:child_process';

/**
 * Runs a program to its end and returns its standard output. Its standard error is shown only if it fails,
 * followed by `remedy`.
 */
export function run([program, ...args]: readonly string[], remedy = ''): string {
  const { error, status, signal, stdout, stderr } = spawnSync(program, args, {
    encoding: 'utf8',
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  if (status === 0) return stdout;
  const cause = error?.message ?? `it ended with ${signal ?? `status ${status}`}\n${stderr.trim()}`;
  throw new Error(`Could not run ${[program, ...args].join(' ')}: ${cause}\n${remedy}`.trim());
}
