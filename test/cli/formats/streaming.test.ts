import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { gzipSync } from 'node:zlib';
import { beforeAll, expect, test } from 'vitest';
import { CHUNKS, workspace } from '../run';

const { write, run, succeed, start } = workspace();
const LINE = '{"input":[["A","DT"],["café","NN"]]}\n';
const ANSWER = `${LINE.slice(0, -2)},"output":["B-NP","I-NP"]`;

beforeAll(() => {
  write('chunks.txt', CHUNKS);
  expect(run('train chunks.txt --learner crf -o chunks.bin').status).toBe(0);
});

test.each(['', '--threads 2 --n-best 2 --marginals'])(
  'predict %s answers each line before the next is typed, and ends at a bad one',
  async (flags) => {
    const child = start(`predict chunks.bin --format jsonl ${flags}`);
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    for (let i = 0; i < 4; i++) {
      child.stdin.write(LINE);
      expect((await lines.next()).value).toContain(ANSWER);
    }
    const [message, closed] = [once(child.stderr, 'data'), once(child, 'close')];
    child.stdin.write('{"input":7}\n');
    expect(String(await message)).toContain('standard input, line 5');
    expect((await closed)[0]).toBe(1);
  },
);

test('a gzipped file of many chunks is answered up to the line that is not text', () => {
  write(
    'long.jsonl.gz',
    gzipSync(Buffer.concat([Buffer.from(LINE.repeat(5000)), Buffer.from(LINE, 'latin1')])),
  );
  const { stdout, stderr } = run('predict chunks.bin long.jsonl.gz');
  expect(stdout === `${ANSWER}}\n`.repeat(5000)).toBe(true);
  expect(stderr).toContain('long.jsonl.gz, line 5001: this is not utf-8 text');
  expect(run('eval chunks.bin long.jsonl.gz').stderr).toBe(stderr);
});

test('threads give the same answers to a file of many chunks', () => {
  write('long.txt', CHUNKS.repeat(200));
  const line = 'predict chunks.bin long.txt';
  expect(succeed(`${line} --threads 2`) === succeed(line)).toBe(true);
});

test('a reader that takes nothing holds the input back', async () => {
  const child = start('predict chunks.bin --format jsonl');
  const block = `${LINE.slice(0, -2)},"note":"${'x'.repeat(2 ** 16)}"}\n`;
  let taken = 0;
  const feed = () => child.stdin.write(block, (error) => !error && ++taken < 200 && feed());
  child.stdin.on('error', () => {});
  feed();
  await once(child.stdout, 'readable');
  await new Promise((resolve) => setTimeout(resolve, 300));
  child.kill('SIGKILL');
  expect(taken).toBeLessThan(40);
});
