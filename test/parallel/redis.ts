// A real Redis and real worker processes, each started here on the loopback and stopped by its pid.
// Workers run dist/, so build it first.

import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { Redis } from 'ioredis';
import { afterAll, afterEach, beforeAll, beforeEach } from 'vitest';

const HOST = '127.0.0.1';
export const DIST = fileURLToPath(new URL('../../dist', import.meta.url));

/** A port that was free a moment ago, and on which nothing listens. */
export async function closedPort() {
  const server = createServer().listen(0, HOST);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Resolves once the program has printed `ready`. */
async function launch(program: string, args: string[], ready: string, started: Set<() => Promise<unknown>>) {
  const child: ChildProcess = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = new Promise((resolve) => child.on('close', resolve));
  let output = '';
  /** Resolves with the exit status. */
  const kill = (signal: NodeJS.Signals = 'SIGKILL') => {
    child.kill(signal);
    return exited;
  };
  started.add(kill);
  await new Promise<void>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        output += chunk;
        if (output.includes(ready)) resolve();
      });
    }
    child.on('error', reject);
    exited.then(() => reject(new Error(`${program} ended early:\n${output}`)));
  });
  return { kill, output: () => output };
}

/**
 * A Redis without persistence for the tests of one file. After each test its workers are killed, and it is running
 * and empty.
 */
export function useRedis({ password }: { password?: string } = {}) {
  const servers = new Set<() => Promise<unknown>>();
  const workers = new Set<() => Promise<unknown>>();
  let folder: string;

  async function killAll(started: typeof servers) {
    await Promise.all([...started].map((kill) => kill()));
    started.clear();
  }

  const redis = {
    port: 0,
    url: '',
    /** Kills the server, which loses all that it holds. */
    stop: () => killAll(servers),
    async start() {
      const args = ['--bind', HOST, '--port', `${redis.port}`, '--save', '', '--dir', folder];
      if (password) args.push('--requirepass', password);
      await launch('redis-server', args, 'Ready to accept connections', servers);
    },
    async restart() {
      await redis.stop();
      await redis.start();
    },
    /** Runs `work` with a client of its own. */
    async use<Result>(work: (client: Redis) => Promise<Result>) {
      const client = new Redis({ host: HOST, port: redis.port, password });
      try {
        return await work(client);
      } finally {
        client.disconnect();
      }
    },
    keys: () => redis.use((client) => client.keys('*')),
    /** How many jobs workers hold now. */
    activeJobs: () => redis.use((client) => client.llen('maxmargin:jobs:active')),
    /** Puts each job that waits or is held in the queue a second time, as a faulty broker might. Gives their count. */
    duplicateJobs: () =>
      redis.use((client) =>
        client.eval(
          `local queue, count = 'maxmargin:jobs:', 0
          for _, list in ipairs({ 'wait', 'active' }) do
            for _, id in ipairs(redis.call('LRANGE', queue .. list, 0, -1)) do
              if not id:find('copy') and redis.call('COPY', queue .. id, queue .. id .. 'copy') == 1 then
                redis.call('RPUSH', queue .. 'wait', id .. 'copy')
                redis.call('ZADD', queue .. 'marker', 0, '0')
                count = count + 1
              end
            end
          end
          return count`,
          0,
        ),
      ) as Promise<number>,
    /** A process that calls `startWorker`, once it waits for jobs. */
    startWorker({ threads = 1, dist = DIST } = {}) {
      const script = `
        import { startWorker } from '${pathToFileURL(join(dist, 'bullmq/index.js'))}';
        await startWorker({ connection: '${redis.url}', threads: ${threads}, log: console.error });`;
      return redis.startNode(['--input-type=module', '--eval', script], 'waiting for jobs');
    },
    /** A process of Node that is killed with the workers, once it has printed `ready`. */
    startNode: (args: string[], ready: string) => launch(process.execPath, args, ready, workers),
  };

  if (spawnSync('redis-server', ['--version']).error) {
    beforeEach(({ skip }) => skip('install redis-server to run this'));
    return redis;
  }
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'maxmargin-redis-'));
    redis.port = await closedPort();
    redis.url = `redis://${password ? `:${encodeURIComponent(password)}@` : ''}${HOST}:${redis.port}`;
    await redis.start();
  });
  afterEach(async () => {
    await killAll(workers);
    if (servers.size === 0) await redis.start();
    else await redis.use((client) => client.flushall());
  });
  afterAll(async () => {
    await redis.stop();
    rmSync(folder, { recursive: true });
  });
  return redis;
}
