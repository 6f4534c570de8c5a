import type { Command } from 'commander';
import { parseCount } from '../flags/executor-flags';
import { tell } from '../terminal/terminal';

interface Flags {
  readonly redis: string;
  readonly threads?: number;
}

const EXAMPLES = `
It needs the packages bullmq and ioredis, and the same version of maxmargin as
those who send it work. Ctrl-C or SIGTERM gives its jobs up to other workers.

Examples:
  maxmargin worker --redis redis://10.0.0.5:6379
  maxmargin cv train.txt --grid C=0.01,0.1,1 --redis redis://10.0.0.5:6379`;

async function run({ redis, threads }: Flags): Promise<void> {
  const { startWorker } = await import('../../parallel/bullmq/index');
  const starting = startWorker({ connection: redis, threads, log: tell });
  const stop = (): Promise<void> =>
    starting.then(
      (worker) => worker.close(),
      () => {},
    );
  process.on('SIGINT', stop).on('SIGTERM', stop);
  await starting;
}

export function addWorker(program: Command): void {
  program
    .command('worker')
    .description('do the jobs that other commands and programs send through Redis')
    .requiredOption('--redis <url>', 'redis://[[user]:password@]host[:port][/database], or rediss:// for TLS')
    .option('--threads <n>', 'how many jobs to do at once (default: the number of cores)', parseCount)
    .addHelpText('after', EXAMPLES)
    .action(run);
}
