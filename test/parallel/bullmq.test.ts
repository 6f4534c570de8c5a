import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { Queue } from 'bullmq';
import { describe, expect, onTestFinished, test } from 'vitest';
import { version } from '../../package.json';
import { train } from '../../src';
import { type Run, withRun } from '../../src/base/executor';
import { writeModelFile } from '../../src/model/file/container';
import { bullmq, startWorker } from '../../src/parallel/bullmq';
import { keepsTheContract } from './contract';
import { closedPort, DIST, useRedis } from './redis';
import { examples, performFit, sentences, startEndless, structure } from './support';

const PASSWORD = 'open/sesame@#%';
const redis = useRedis({ password: PASSWORD });
const eventually = <Value>(look: () => Value) => expect.poll(look, { timeout: 20_000 });
const inRun = <Result>(work: (run: Run) => Promise<Result>, options = {}) =>
  withRun(bullmq({ connection: redis.url, ...options }), undefined, work);

async function expectRightFits(run: Run, results: Promise<{ file? }>[] = [performFit(run, 3)]) {
  const expected = (await train(structure, examples, { solver: 'subgradient', maxPasses: 3 })).save();
  for (const { file } of await Promise.all(results)) expect(writeModelFile(file)).toEqual(expected);
}

describe('the contract', () =>
  keepsTheContract(async () => {
    await redis.startWorker({ threads: 2 });
    return bullmq({ connection: redis.url });
  }));

test('runs that finish, fail or are given up leave no key, and the data of an open one expire', async () => {
  await redis.startWorker();
  await inRun(expectRightFits);
  expect(await redis.keys()).toEqual([]);
  const failing = inRun(async (run) => {
    await startEndless(run);
    performFit(run, 1).catch(() => {});
    const lives = () =>
      redis.use(async (client) =>
        Promise.all((await client.keys('maxmargin:run*')).map((key) => client.pttl(key))),
      );
    await eventually(async () => (await redis.keys()).includes('maxmargin:jobs:wait')).toBe(true);
    expect((await lives()).map(Math.sign)).toEqual([1, 1]);
    throw new Error('enough');
  });
  await expect(failing).rejects.toThrow('enough');
  expect(await redis.keys()).toEqual([]);
  // This has to wait until the worker has dropped the endless fit.
  await inRun(expectRightFits);
  await sleep(1200);
  expect(await redis.keys()).toEqual([]);
});

test("a long job keeps its lock, and a killed worker's job is done by another", async () => {
  const first = await redis.startWorker();
  await inRun(async (run) => {
    const { starts } = await startEndless(run);
    await redis.startWorker();
    await sleep(5500);
    expect([starts(), await redis.activeJobs()]).toEqual([1, 1]);
    await first.kill();
    await eventually(starts).toBe(2);
    await eventually(redis.activeJobs).toBe(1);
  });
  expect(await redis.keys()).toEqual([]);
});

test('jobs that are delivered twice, or lost with a restarted Redis, give the same results', async () => {
  const worker = await redis.startWorker({ threads: 2 });
  await inRun(async (run) => {
    for (const mishap of [async () => expect(await redis.duplicateJobs()).toBe(4), redis.restart]) {
      worker.kill('SIGSTOP');
      const results = [0, 1, 2, 3].map(() => performFit(run, 3));
      await eventually(async () =>
        (await redis.keys()).filter((key) => /:jobs:.*-\d+$/.test(key)),
      ).toHaveLength(4);
      await mishap();
      worker.kill('SIGCONT');
      await expectRightFits(run, results);
      await eventually(redis.activeJobs).toBe(0);
    }
    // A shared value that the caller believes to be stored is put back too, for a worker that lacks it.
    await worker.kill();
    await redis.use((client) => client.flushall());
    await redis.startWorker();
    await expectRightFits(run);
  });
  await eventually(redis.keys).toEqual([]);
  expect(worker.output()).toMatch(/lost Redis at 127.0.0.1:\d+.*\n.*is back/);
  expect(worker.output()).not.toContain('sesame');
});

test('a shared value is stored once, and a queue that was left paused is resumed', async () => {
  await redis.startWorker({ threads: 2 });
  const on = examples.map((example) => ({ ...example, id: new Uint8Array(10_000) }));
  const received = async () =>
    Number(/total_net_input_bytes:(\d+)/.exec(await redis.use((client) => client.info('stats')))[1]);
  await inRun(async (run) => {
    await redis.use((connection) => new Queue('jobs', { connection, prefix: 'maxmargin' }).pause());
    const before = await received();
    await expectRightFits(
      run,
      Array.from({ length: 6 }, () => performFit(run, 3, { on })),
    );
    expect(Math.round(((await received()) - before) / 600_000)).toBe(1);
  });
});

test('a run that ends leaves the jobs of another, which a worker that is closed gives up', async () => {
  const worker = await startWorker({ connection: redis.url, threads: 2 });
  onTestFinished(worker.close);
  await inRun(async (run) => {
    const { starts } = await startEndless(run);
    await inRun(expectRightFits);
    await eventually(redis.activeJobs).toBe(1);
    await redis.startWorker();
    await worker.close();
    await eventually(starts).toBe(2);
  });
  expect(await redis.keys()).toEqual([]);
});

test('a worker of another version refuses by name', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'maxmargin-other-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const dist = join(folder, 'dist');
  cpSync(DIST, dist, { recursive: true });
  symlinkSync(join(DIST, '../node_modules'), join(folder, 'node_modules'));
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  for (const name of readdirSync(dist, { recursive: true, encoding: 'utf8' }).filter((f) =>
    f.endsWith('.js'),
  ))
    writeFileSync(
      join(dist, name),
      readFileSync(join(dist, name), 'utf8').replaceAll(`"${version}"`, `"0.0.1"`),
    );
  await redis.startWorker({ dist });
  await expect(inRun(expectRightFits)).rejects.toThrow(
    `runs maxmargin 0.0.1 and refuses a job from maxmargin ${version}`,
  );
  expect(await redis.keys()).toEqual([]);
});

describe('a message and not a hang', () => {
  async function expectFailure(work: Promise<unknown>, message: RegExp) {
    const error = await work.then(
      () => undefined,
      (thrown) => thrown,
    );
    expect(error).toMatchObject({ code: 'executor', message: expect.stringMatching(message) });
    expect(inspect(error, { depth: null, showHidden: true })).not.toContain('sesame');
  }

  test('with no worker, at the start or later', async () => {
    const noWorker = /^no worker has served Redis at 127.0.0.1:\d+ for 1 s; start one with: maxmargin worker/;
    await expectFailure(inRun(expectRightFits, { timeout: 1000 }), noWorker);
    const worker = await startWorker({
      connection: { host: '127.0.0.1', port: redis.port, password: PASSWORD },
      threads: 1,
    });
    onTestFinished(worker.close);
    const deserted = async (run: Run) => {
      const { result } = await startEndless(run);
      await worker.close();
      await result;
    };
    await expectFailure(inRun(deserted, { timeout: 1000 }), noWorker);
    expect(await redis.keys()).toEqual([]);
  });

  test('with no Redis, at the start or later', async () => {
    const connection = `redis://:sesame@127.0.0.1:${await closedPort()}`;
    const unreachable = /^cannot reach Redis at 127.0.0.1:\d+: connect ECONNREFUSED/;
    await expectFailure(inRun(expectRightFits, { connection }), unreachable);
    await expectFailure(startWorker({ connection }), unreachable);
    await redis.startWorker();
    const cutOff = async (run: Run) => {
      await redis.stop();
      await expectRightFits(run);
    };
    await expectFailure(inRun(cutOff, { timeout: 1000 }), /has not answered for 1 s/);
  });

  test.each([':not-sesame@', 'nobody:sesame@', ''])('with the login "%s"', async (login) => {
    const connection = `redis://${login}127.0.0.1:${redis.port}`;
    await expectFailure(inRun(expectRightFits, { connection }), /refused the login/);
    await expectFailure(startWorker({ connection }), /refused the login/);
  });

  test('with a Redis that is full', async () => {
    await redis.startWorker();
    const limit = (bytes: number) => redis.use((client) => client.config('SET', 'maxmemory', bytes));
    onTestFinished(async () => void (await limit(0)));
    await limit(1);
    await expectFailure(inRun(expectRightFits), /refused: .*maxmemory/);
  });
});

test("a client of ioredis lends its options, and stays the user's", async () => {
  await redis.startWorker();
  await redis.use(async (client) => {
    await inRun(expectRightFits, { connection: client });
    expect(await client.ping()).toBe('PONG');
  });
});

test('options that would break waiting or counting are overruled', async () => {
  await redis.startWorker();
  const awkward = { stringNumbers: true, enableAutoPipelining: true, socketTimeout: 50, keyPrefix: 'mine:' };
  const connection = { url: redis.url, ...awkward };
  await inRun(
    async (run) => {
      await expectRightFits(run);
      await sleep(700);
      await expectRightFits(run);
    },
    { connection },
  );
});

test.each([
  'redis://:ses/ame@127.0.0.1',
  'redis://user:12/sesame@127.0.0.1',
  'redis://:sesame%@127.0.0.1',
  'redis://user:12?sesame@127.0.0.1',
  'http://:sesame@127.0.0.1',
  'user:sesame@127.0.0.1:1',
  '',
])('the URL "%s" is refused without being shown', (connection) => {
  expect(() => bullmq({ connection })).toThrow(/^the URL of Redis must have the form (?!.*ame)/);
});

test("a URL's query gives options to ioredis", async () => {
  const query = `family=4&db=3&connectionName=007&password=${encodeURIComponent(PASSWORD)}`;
  const worker = await startWorker({ connection: `redis://127.0.0.1:${redis.port}?${query}`, threads: 1 });
  onTestFinished(worker.close);
  expect(await redis.use((client) => client.client('LIST'))).toMatch(/name=007 .*db=3 /);
});

test.each(['rediss://127.0.0.1:PORT', 'redis://127.0.0.1:PORT?ssl=true'])(
  'tls beside the URL %s is used',
  async (url) => {
    let hello = '';
    const server = createServer((socket) =>
      socket
        .on('error', () => {})
        .once('data', (bytes) => {
          hello = String(bytes);
          socket.destroy();
        }),
    );
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void server.close());
    const port = String((server.address() as AddressInfo).port);
    const connection = { url: url.replace('PORT', port), tls: { servername: 'cache.test' } };
    await expect(startWorker({ connection })).rejects.toThrow('cannot reach Redis');
    expect(hello).toContain('cache.test');
  },
);

test('other bad options are refused', () => {
  expect(() => bullmq(redis.url as never)).toThrow(/^bullmq needs a connection(?!.*sesame)/);
  expect(() => bullmq({ connection: redis.url, timeout: 5 })).toThrow('milliseconds');
  expect(() => bullmq({ connection: redis.url, timeOut: 5 } as never)).toThrow("'timeout'");
});

test('all keys of a killed caller expire, and its worker then serves others', async () => {
  await redis.startWorker();
  const script = `
    import { crossValidate, tagger } from '${pathToFileURL(join(DIST, 'index.js'))}';
    import { bullmq } from '${pathToFileURL(join(DIST, 'bullmq/index.js'))}';
    await crossValidate(tagger(), ${JSON.stringify(sentences(500))}, {
      ...{ solver: 'subgradient', maxPasses: 1e9, executor: bullmq({ connection: '${redis.url}' }) },
      onProgress: ({ pass }) => pass === 2 && console.log('under way'),
    });`;
  const caller = await redis.startNode(['--input-type=module', '--eval', script], 'under way');
  await caller.kill();
  // Time passes a hundred times as fast for the keys that expire. The worker must delete the others.
  const hurry = `for _, key in ipairs(redis.call('KEYS', '*')) do
    local life = redis.call('PTTL', key)
    if life > 0 then redis.call('PEXPIRE', key, math.ceil(life / 100)) end
  end`;
  expect((await redis.keys()).length).toBeGreaterThan(10);
  await redis.use((client) => client.eval(hurry, 0));
  await eventually(redis.keys).toEqual([]);
  await inRun(expectRightFits);
  expect(await redis.keys()).toEqual([]);
});
