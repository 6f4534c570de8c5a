import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Executor } from '../../base/executor';

interface ExecutorFlags {
  readonly threads?: number;
  readonly redis?: string;
  readonly redisTimeout?: number;
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1 up.');
  return Number(text);
}

/** `work` says what is spread, such as "the fits". */
export function addExecutorFlags(command: Command, work: string): void {
  command
    .optionsGroup('Where to run:')
    .addOption(
      new Option('--threads <n>', `spread ${work} over n threads`).argParser(parseCount).conflicts('redis'),
    )
    .option('--redis <url>', `spread ${work} over the workers of this Redis; see 'maxmargin worker --help'`)
    .option(
      '--redis-timeout <seconds>',
      'how long to wait for a worker, or for Redis to come back (default: 10 at the start, then 60)',
      parseCount,
    );
}

/** The executor that the flags ask for, if any. An idle one holds nothing open, so it need not be closed. */
export async function givenExecutor(command: Command): Promise<Executor | undefined> {
  const { threads, redis, redisTimeout } = command.opts<ExecutorFlags>();
  if (redis !== undefined) {
    const { bullmq } = await import('../../parallel/bullmq/index');
    return bullmq({ connection: redis, timeout: redisTimeout && 1000 * redisTimeout });
  }
  if (redisTimeout !== undefined) command.error('error: --redis-timeout needs --redis');
  return threads === undefined ? undefined : (await import('../../parallel/threads/index')).threads(threads);
}
