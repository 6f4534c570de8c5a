import { beforeAll, expect, test } from 'vitest';
import { readColumns } from '../../src/formats/index';
import { tagger } from '../../src/index';
import { crossValidate } from '../../src/train/cross-validation/cross-validate';
import { CHUNKS, workspace } from './run';

const { write, run, succeed } = workspace();

beforeAll(() => {
  write('a.txt', CHUNKS);
  write('b.txt', 'a DT B-NP\n\nb NN B-NP\nc NN B-NEW\n');
});

test('--json prints what crossValidate returns', async () => {
  const grid = { C: [0.1, 1], minCount: [1000, 1] };
  const expected = await crossValidate(tagger(), readColumns(CHUNKS), {
    folds: 3,
    grid,
    seed: 4,
    metric: 'accuracy',
  });
  const flags = '--folds 3 --grid C=0.1,1 --grid min-count=1000,1 --seed 4 --metric accuracy --json';
  expect(JSON.parse(succeed(`cv a.txt ${flags}`))).toEqual(expected);
});

test('prints a table, and the best setting as flags', () => {
  const stdout = succeed('cv a.txt --folds 2 --grid minCount=1000,1');
  expect(stdout).toMatch(/^setting +f1 +deviation\n--min-count 1000 +\d.*\n--min-count 1 +100.00 +0.00\n/);
  expect(stdout).toMatch(/\nbest: --min-count 1, with f1 100.00% ± 0.00 over 2 folds\n$/);
});

test.each([
  ['a.txt --folds 2 --max-passes 1 --tolerance 1e-9', 0, /warning: 2 of 2 fits .*limit of passes/],
  ['a.txt b.txt --labels B-NP,I-NP,B-VP,O', 1, /b.txt, line 4: /],
  ['b.txt', 1, /2 examples cannot fill 10 folds/],
  ['a.txt --folds 1', 2, /--folds must be/],
  ['a.txt --metric auc', 2, /--metric must be one of/],
  ['a.txt --grid C', 2, /such as C=/],
  ['a.txt --grid c=1,2', 2, /did you mean 'C'/],
  ['a.txt --grid C=1,x', 2, /must be a number/],
  ['a.txt --grid C=1,-1', 2, /-C must be/],
  ['a.txt --grid C=1 --grid C=2', 2, /in one --grid/],
])('cv %s exits %i', (line, status, message) => {
  expect(run(`cv ${line}`)).toMatchObject({ status, stderr: expect.stringMatching(message) });
});
