import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHUNKS, workspace } from '../cli/run';
import { closedPort, DIST, useRedis } from './redis';
import { sentences } from './support';

const { run, succeed, write } = workspace();
const redis = useRedis({ password: 'sesame' });

write('chunks.txt', `${CHUNKS}dog NN B-NP\n\nThe DT O\nsat VBD B-VP\nA DT B-NP\n`);
write(
  'noisy.jsonl',
  sentences(50)
    .map((example) => JSON.stringify(example))
    .join('\n'),
);
succeed('train chunks.txt -o chunks.bin --learner crf');
succeed('train noisy.jsonl -o noisy.bin');

test.each([
  'cv noisy.jsonl --folds 3 --grid C=0.1,1 --json',
  'predict chunks.bin chunks.txt',
  'predict chunks.bin chunks.txt --n-best 2 --marginals',
  'predict noisy.bin noisy.jsonl',
  'eval noisy.bin noisy.jsonl --json',
])('%s prints the same on threads', (line) => {
  expect(succeed(`${line} --threads 2`)).toBe(succeed(line));
});

test.each(['predict noisy.bin', 'eval noisy.bin'])('%s names the same bad line on threads', (command) => {
  write('bad.jsonl', `${'{"input":["tea"],"output":["L0"]}\n'.repeat(20)}{"input":[7],"output":["L0"]}\n{`);
  const { status, stdout, stderr } = run(`${command} bad.jsonl`);
  expect(stderr).toContain('line 21');
  expect(run(`${command} bad.jsonl --threads 2`)).toMatchObject({ status, stdout, stderr });
});

test('a worker serves other commands, never shows the password, and ends on SIGTERM even without Redis', async () => {
  const worker = await redis.startNode(
    [join(DIST, 'cli.js'), 'worker', '--redis', redis.url],
    'waiting for jobs',
  );
  for (const line of ['cv noisy.jsonl --folds 3 --json', 'predict noisy.bin noisy.jsonl'])
    expect(succeed(`${line} --redis ${redis.url}`)).toBe(succeed(line));
  expect(await redis.keys()).toEqual([]);
  await redis.stop();
  await expect.poll(worker.output, { timeout: 10_000 }).toContain('lost Redis');
  expect(await worker.kill('SIGTERM')).toBe(0);
  expect(worker.output()).not.toContain('sesame');
});

test.each([
  ['worker --redis URL', 1, 'cannot reach Redis at 127.0.0.1:'],
  ['predict noisy.bin noisy.jsonl --redis URL', 1, 'cannot reach Redis at 127.0.0.1:'],
  ['cv noisy.jsonl --redis LIVE --redis-timeout 1', 1, 'no worker has served'],
  ['worker --redis URL --threads URL', 2, "'redis://***@127.0.0.1:"],
  ['cv noisy.jsonl --reddis=URL', 2, 'unknown option'],
  ['cv noisy.jsonl URL', 1, 'redis://***@127.0.0.1:'],
  ['URL', 2, 'unknown command'],
  ['cv noisy.jsonl --threads 2 --redis URL', 2, 'cannot be used with'],
  ['cv noisy.jsonl --threads 0', 2, 'a whole number from 1 up'],
])('%s fails with a message that hides the password', async (line, status, message) => {
  const url = `redis://:sesame@127.0.0.1:${await closedPort()}`;
  const result = run(line.replaceAll('URL', url).replace('LIVE', redis.url));
  expect(result).toMatchObject({ status, stderr: expect.stringContaining(message) });
  expect(result.stderr).not.toContain('sesame');
});
