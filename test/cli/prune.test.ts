import { beforeAll, expect, test } from 'vitest';
import { load, prune } from '../../src/index';
import { CHUNKS, workspace } from './run';

const { write, read, run, succeed } = workspace();

beforeAll(() => {
  write('a.txt', CHUNKS);
  succeed('train a.txt -o model.bin');
});

test.each([
  ['--bytes 2.5k', { bytes: 2500 }],
  ['--bytes 3KiB', { bytes: 3072 }],
  ['--bytes 1MB', { bytes: 1e6 }],
  ['--threshold 0.02', { threshold: 0.02 }],
])('prune %s writes what the library gives', (flags, options) => {
  const said = succeed(`prune model.bin ${flags} -o small.bin`);
  expect(Buffer.compare(read('small.bin'), prune(load(read('model.bin')), options).save())).toBe(0);
  expect(said).toBe(`small.bin: ${read('small.bin').length.toLocaleString('en-US')} bytes\n`);
});

test('with data it says what that cost, and where the data is at fault', () => {
  expect(succeed('prune model.bin a.txt --threshold 99 -o small.bin')).toMatch(
    /F1 100.00% before, F1 \d?\d\.\d\d% after/,
  );
  write('bad.txt', 'The DT B-NP\ncat I-NP\n');
  expect(run('prune model.bin bad.txt --bytes 3k -o small.bin').stderr).toMatch(/bad\.txt.*2/);
});

test.each([
  ['-o new.bin', 2, /either --bytes or --threshold/],
  ['--bytes 3k --threshold 1 -o new.bin', 2, /either --bytes or --threshold/],
  ['--bytes lots -o new.bin', 2, /must be a size/],
  ['--bytes 10 -o new.bin', 2, /--bytes must be at least \d/],
  ['--bytes 3k -o model.bin', 1, /also an input/],
  ['--bytes 3k -o a.txt', 1, /no maxmargin model/],
])('prune %s is refused', (flags, status, message) => {
  const before = read('model.bin');
  expect(run(`prune model.bin ${flags}`)).toMatchObject({ status, stderr: expect.stringMatching(message) });
  expect(() => read('new.bin')).toThrow(/ENOENT/);
  expect(read('model.bin').equals(before)).toBe(true);
});
