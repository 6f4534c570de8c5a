import { once } from 'node:events';
import { chmodSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { version } from '../../package.json';
import { readColumns, writeJsonl } from '../../src/formats/index';
import { evaluate, load, tagger, train } from '../../src/index';
import { CHUNKS, workspace } from './run';

const { folder, path, write, read, run, succeed, start } = workspace();
const TEMPLATES = '# word and tag\nU0:%x[0,0]\nU1:%x[0,1]\nB\n';
const TRAIN = '--template good.tpl -C 1';

beforeAll(() => {
  write('train.txt', CHUNKS);
  write('good.tpl', TEMPLATES);
  succeed(`train train.txt ${TRAIN} -o model.bin`);
});

describe('train', () => {
  test('writes the model that the library trains, and --json prints its report', async () => {
    const model = await train(tagger({ templates: TEMPLATES }), readColumns(CHUNKS), { C: 1 });
    expect(JSON.parse(succeed(`train train.txt ${TRAIN} -o same.bin --json`))).toEqual(model.report);
    expect(new Uint8Array(read('same.bin'))).toEqual(model.save());
  });

  const middle = CHUNKS.length / 2;
  test.each([
    ['a.txt.gz', { 'a.txt.gz': gzipSync(CHUNKS) }],
    ['a.JSONL.gz', { 'a.JSONL.gz': gzipSync(writeJsonl(readColumns(CHUNKS))) }],
    ['a.data --format jsonl', { 'a.data': writeJsonl(readColumns(CHUNKS)) }],
    ['a.txt b.txt', { 'a.txt': CHUNKS.slice(0, middle).trim(), 'b.txt': CHUNKS.slice(middle) }],
    ['a.txt --encoding latin1', { 'a.txt': Buffer.from(CHUNKS, 'latin1') }],
    ['a.txt --encoding utf-16le', { 'a.txt': Buffer.from(`\uFEFF${CHUNKS}`, 'utf16le') }],
    ['-', {}],
  ])('%s gives the same model', (line, files) => {
    for (const [name, content] of Object.entries(files)) write(name, content);
    expect(succeed(`train ${line} ${TRAIN} -o same.bin`, CHUNKS)).toMatch(
      /4 labels from 20 examples; converged/,
    );
    expect(read('same.bin')).toEqual(read('model.bin'));
  });

  test('warns when it runs out of passes', () => {
    const { status, stderr } = run('train train.txt -o early.bin.gz --max-passes 1 --tolerance 1e-6');
    expect(status).toBe(0);
    expect(stderr).toMatch(/^warning: .*limit of passes, 1,/);
    succeed('eval early.bin.gz train.txt');
  });

  test('trains and applies a chain', () => {
    write('chain.jsonl', '{"input":[{"w":"a"},{"w":"b"}],"output":["A","B"]}\n'.repeat(9));
    succeed('train chain.jsonl --structure chain --no-bias --labels B,A,C -o chain.bin');
    expect(load(read('chain.bin')).options.bias).toBe(false);
    expect(JSON.parse(succeed('predict chain.bin', '{"input":[{"w":"b"}]}')).output).toEqual(['B']);
  });
});

describe('predict', () => {
  test('appends a column to input with or without labels', () => {
    expect(succeed('predict model.bin', 'A DT\ncafé NN\n')).toBe('A DT B-NP\ncafé NN I-NP\n');
    expect(succeed('predict model.bin train.txt')).toBe(CHUNKS.replace(/ \S+$/gm, '$&$&'));
  });

  test('decodes the whole of windows-1252', () => {
    const stdout = succeed('predict model.bin --encoding windows-1252', Buffer.from('\x80 DT\n', 'latin1'));
    expect(stdout).toMatch(/^€ DT /);
  });

  test('ends quietly when its reader leaves', async () => {
    write('long.txt', CHUNKS.repeat(1000));
    const child = start('predict model.bin long.txt');
    child.stdout.once('data', () => child.stdout.destroy());
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  });
});

describe('eval', () => {
  // The model says B-NP I-NP B-VP O for both sentences.
  const TEST =
    'The DT B-NP\ndog NN I-NP\nsat VBD B-VP\n. . O\n\nA DT B-NP\ndog NN I-NP\nran VBD B-NEW\n. . O\n';

  test('--json prints what evaluate returns', () => {
    const expected = evaluate(load(read('model.bin')), readColumns(TEST));
    expect(JSON.parse(run('eval model.bin - --json', TEST).stdout)).toEqual(expected);
  });

  test('prints a table', () => {
    const { stdout } = run('eval model.bin -', TEST);
    expect(stdout).toMatch(/^VP +50.00 +100.00 +66.67 +1 +2 +1$/m);
    expect(stdout).toMatch(/^overall +75.00 +75.00 +75.00 +4 +4 +3$/m);
    expect(stdout).toMatch(/token accuracy +87.50% of 8 tokens\nsequence accuracy +50.00% of 2 sequences/);
  });
});

describe('mistakes', () => {
  beforeAll(() => {
    write('ragged.txt', CHUNKS.replace('dog NN', 'dog'));
    write('narrow.txt', '\n\na B-NP\n');
    write('latin.txt', Buffer.concat([Buffer.from('é \uFFFD O\r\n\r\n'), Buffer.from('é NN O\n', 'latin1')]));
    write('wide.txt', Buffer.from('a DT O\n', 'utf16le'));
    write('empty.txt', '\n');
    write('cut.txt.gz', gzipSync(CHUNKS).subarray(0, 40));
    write('cut.bin', read('model.bin').subarray(0, 100));
    write('bad.jsonl', '{"input":["a"],"output":["X"]}\n\n{"input":["a","b"],"output":["X",7]}\n');
    write('features.jsonl', '{"input":[{"w":1}],"output":["X"]}');
    write('syntax.tpl', 'U0:%x[0,0]\nU1:%x[0\n');
    write('column.tpl', 'U0:%x[0,0]\n\nU1:%x[0,5]\n');
    write('locked.bin', 'old');
    chmodSync(path('locked.bin'), 0o444);
    mkdirSync(path('folder'));
    symlinkSync('train.txt', path('link.txt'));
  });

  test.each([
    ['train ragged.txt -o model.bin', 1, /ragged.txt, line 7: /],
    ['train train.txt narrow.txt -o model.bin', 1, /narrow.txt, line 3: .*column/],
    ['train bad.jsonl -o model.bin', 1, /bad.jsonl, line 3, position 1: /],
    ['train features.jsonl -o model.bin', 1, /features.jsonl, line 1.*--structure/],
    ['train latin.txt -o model.bin', 1, /latin.txt, line 3: .*--encoding/],
    ['train wide.txt -o model.bin', 1, /wide.txt, line 1: .*--encoding/],
    ['train empty.txt -o model.bin', 1, /empty.txt: there are no examples/],
    ['train absent.txt -o model.bin', 1, /absent.txt: .*no such file/],
    ['train folder -o model.bin', 1, /folder: .*it is a folder/],
    ['train cut.txt.gz -o model.bin', 1, /cut.txt.gz: cannot decompress/],
    ['train train.txt --template syntax.tpl -o model.bin', 1, /syntax.tpl, line 2: /],
    ['train train.txt --template column.tpl -o model.bin', 1, /column.tpl, line 3: /],
    // The data is bad too, which shows that the path is checked first.
    ['train ragged.txt -o absent/model.bin', 1, /the folder absent does not exist/],
    ['train ragged.txt -o folder', 1, /folder: cannot write the model: it is a folder/],
    ['train ragged.txt -o train.txt/model.bin', 1, /cannot write the model/],
    ['train ragged.txt -o locked.bin', 1, /read-only/],
    ['train train.txt -o link.txt', 1, /also an input/],
    ['train train.txt --template good.tpl -o good.tpl', 1, /also an input/],
    ['eval cut.bin train.txt', 1, /cut.bin: /],
    ['eval train.txt model.bin', 1, /train.txt: /],
    ['eval model.bin train.txt narrow.txt', 1, /narrow.txt, line 3: /],
    ['predict model.bin bad.jsonl', 1, /bad.jsonl, line 1/],
    ['', 2, /Usage/],
    ['trian', 2, /train/],
    ['train train.txt', 2, /--output/],
    ['train train.txt -o model.bin --max-pases 3', 2, /--max-passes/],
    ['train train.txt -o model.bin --max-passes 1.5', 2, /--max-passes must be a whole number/],
    ['train train.txt -o model.bin -C -1', 2, /-C must be/],
    ['train train.txt -o model.bin --scheme iob9', 2, /--scheme must be one of/],
    ['train train.txt -o model.bin --encoding klingon', 2, /--encoding/],
    ['train train.txt -o model.bin --structure chain', 2, /--format jsonl/],
    [
      'train bad.jsonl -o model.bin --structure chain --template good.tpl',
      2,
      /--template is for --structure tagger/,
    ],
  ])('%j exits %i and changes no file', (line, status, message) => {
    const before = [readdirSync(folder), read('model.bin'), read('train.txt')];
    const result = run(line);
    expect(result.stderr).toMatch(message);
    expect(result.stderr).not.toMatch(/^\s+at /m);
    expect([result.status, result.stdout]).toEqual([status, '']);
    expect([readdirSync(folder), read('model.bin'), read('train.txt')]).toEqual(before);
  });
});

test('--version and --help', () => {
  expect(succeed('--version')).toBe(`${version}\n`);
  expect(succeed('--help')).toMatch(/train.*predict.*eval.*Examples:/s);
  expect(succeed('train --help')).toMatch(/--template.*-C <number>.*Examples:/s);
});
