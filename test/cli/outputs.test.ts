import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { load } from '../../src/index';
import { CHUNKS, workspace } from './run';

const { folder, path, write, read, run, succeed, start, inShell } = workspace();
const isWindows = process.platform === 'win32';

const OLD = 'train small.txt -o old.bin --checkpoint old.run --export-qp old.lp --report old.html';
const contents = () => readdirSync(folder).map((name) => [name, statSync(path(name)).isFile() && read(name)]);

beforeAll(() => {
  write('small.txt', CHUNKS);
  // Labels that the words do not explain, so that the model is large and the gap closes slowly.
  const lines = Array.from({ length: 5000 }, (_, i) => `w${(i * i) % 997} L${i % 7}\n${i % 9 ? '' : '\n'}`);
  write('noise.txt', lines.join(''));
  succeed(OLD);
});

describe('an output replaces only a file of its kind', () => {
  beforeAll(() => {
    write('data.gz', gzipSync(CHUNKS));
    write('mine.html', '<!doctype html>\n<html lang="en"><head><title>Mine</title></head></html>');
    write('paper.tex', '\\documentclass{article}');
    write('notes.partial', 'notes');
  });

  // The input is absent, which shows that outputs are checked first.
  test.each([
    ['train -o small.txt absent', 1, /small.txt: .*no maxmargin model.*name after -o left out/],
    ['train absent -o data.gz', 1, /data.gz: .*no maxmargin model/],
    ['train absent -o old.run', 1, /old.run: .*no maxmargin model/],
    ['train absent -o notes', 1, /notes.partial: .*an interrupted run writes there/],
    ['train absent -o new.bin --checkpoint old.bin', 1, /old.bin: .*no maxmargin checkpoint/],
    ['train absent -o new.bin --export-qp paper.tex', 1, /paper.tex: .*no maxmargin QP/],
    ['eval old.bin absent --report mine.html', 1, /mine.html: .*no maxmargin report/],
    ['cv absent --report mine.html', 1, /mine.html: .*no maxmargin report/],
    ['import absent -o small.txt', 1, /small.txt: .*no maxmargin model/],
    ['train absent -o new --checkpoint ./new.partial', 2, /of its own; -o writes new.partial/],
    ['train absent -o --json', 2, /-o needs the name of a file/],
  ])('%s', (line, status, message) => {
    const before = contents();
    expect(run(line)).toMatchObject({ status, stderr: expect.stringMatching(message) });
    expect(contents()).toEqual(before);
  });

  test('which may be gzipped or empty', () => {
    succeed(OLD);
    write('packed.bin.gz', gzipSync(read('old.bin')));
    write('empty.lp', '');
    succeed('train small.txt -o packed.bin.gz -C 2 --export-qp empty.lp');
    expect(load(gunzipSync(read('packed.bin.gz'))).options.C).toBe(2);
    expect(read('empty.lp').toString()).toMatch(/End\n$/);
  });
});

describe.skipIf(isWindows)('links, modes and devices', () => {
  test('a link is followed, even to a file that is not there yet, and the mode stays', () => {
    mkdirSync(path('store'));
    symlinkSync('store/v1.bin', path('current.bin'));
    succeed('train small.txt -o current.bin');
    chmodSync(path('store/v1.bin'), 0o640);
    succeed('train small.txt -o current.bin -C 2');
    expect(lstatSync(path('current.bin')).isSymbolicLink()).toBe(true);
    expect(statSync(path('store/v1.bin')).mode & 0o777).toBe(0o640);
    expect(load(read('store/v1.bin')).options.C).toBe(2);
  });

  test('a FIFO is refused without waiting for it', () => {
    spawnSync('mkfifo', [path('fifo')]);
    expect(run('train small.txt -o fifo').stderr).toMatch(/fifo: .*not a regular file/);
  });

  test.each([
    ['predict old.bin small.txt >> small.txt', /small.txt: standard output goes to this input/],
    ['predict old.bin < small.txt >> small.txt', /standard output goes to this input/],
    ['train small.txt -o old.bin >> old.bin', /old.bin: .*standard output goes to the same file/],
  ])('%s is refused', (line, message) => {
    const before = contents();
    expect(inShell(`maxmargin ${line}`)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
    expect(contents()).toEqual(before);
  });
});

describe.skipIf(isWindows)('when no file may grow past a few KB', () => {
  const cramped = (line: string) => inShell(`ulimit -f 4; maxmargin ${line}`);

  test.each([
    ['train noise.txt --max-passes 1 -o old.bin', /old.bin: cannot write the model/],
    ['train small.txt -o new.bin --export-qp old.lp', /old.lp: cannot write the QP/],
    ['eval old.bin small.txt --report old.html', /old.html: cannot write the report/],
  ])('%s fails and changes no file', (line, message) => {
    const before = contents();
    expect(cramped(line)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
    expect(contents()).toEqual(before);
  });

  test('a checkpoint or a report that fails leaves the trained model', () => {
    // Two words and one template make a model that fits, and many examples a checkpoint that does not.
    write('word.tpl', 'U0:%x[0,0]\n');
    write(
      'long.txt',
      Array.from({ length: 500 }, (_, i) => `${i.toString(2).replace(/./g, '$& L$&\n')}\n`).join(''),
    );
    const { status, stdout, stderr } = cramped(
      'train long.txt --template word.tpl -C 0.01 --tolerance 0 --max-passes 1 -o a.bin --checkpoint a.run --report a.html',
    );
    expect(stderr).toMatch(
      /^error: a.run: cannot write the checkpoint.*\n(warning.*\n)?error: a.html: cannot write.*\n$/,
    );
    expect([status, stdout]).toEqual([1, expect.stringContaining('a.bin: tagger')]);
    expect(load(read('a.bin')).report.passes).toBe(1);
    expect([existsSync(path('a.run')), existsSync(path('a.html'))]).toEqual([false, false]);
  });

  test('standard output that is cut short fails', () => {
    write('words.txt', 'The DT\ndog NN\n\n'.repeat(1000));
    for (const line of ['predict old.bin words.txt', 'inspect old.bin --json --top 1000']) {
      const stderr = expect.stringMatching(/^error: cannot write to standard output.*\n$/);
      expect(cramped(`${line} > cut.txt`)).toMatchObject({ status: 1, stderr });
    }
  });

  test('a full disk is found before the data is read', () => {
    expect(inShell('ulimit -f 0; maxmargin train absent -o new.bin').stderr).toMatch(/new.bin: cannot write/);
  });
});

test.each(['train small.txt -o piped.bin', 'eval old.bin small.txt', 'cv small.txt --folds 2'])(
  '%s writes its report after the reader of its output has left',
  async (line) => {
    const report = `${line.split(' ')[0]}.html`;
    const child = start(`${line} --report ${report}`);
    child.stdout.destroy();
    expect(await Promise.all([text(child.stderr), once(child, 'exit')])).toEqual(['', [0, null]]);
    expect(read(report).toString()).toMatch(/<\/html>\n$/);
  },
);

test.skipIf(isWindows).each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
  ['SIGHUP', 129],
] as const)('%s saves the model so far beside the old one, and exits with %i', async (signal, status) => {
  write(signal, read('old.bin'));
  const endless = '-C 100 --tolerance 1e-6 --max-passes 100000';
  const child = start(`train noise.txt -o ${signal} ${endless} --checkpoint ${signal}.run`);
  // A signal that comes before training starts ends the process in the usual way, so wait for the first checkpoint.
  await expect.poll(() => readdirSync(folder), { timeout: 60_000 }).toContain(`${signal}.run`);
  child.kill(signal);
  const [stderr, exit] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  expect([stderr, exit]).toEqual([expect.stringContaining(`${signal}.partial`), [status, null]]);
  expect(read(signal)).toEqual(read('old.bin'));
  expect(load(read(`${signal}.partial`)).report.stop).toBe('stopped');
});
