import { beforeAll, expect, test } from 'vitest';
import { load } from '../../src/index';
import { workspace } from './run';

const { write, read, run, succeed } = workspace();

beforeAll(() => {
  write('a.csv', `kind,zip,size\n${'x,10115,1.5\ny,SW1,1.5\n'.repeat(5)}`);
  write('b.csv', 'size;kind;zip\n;y;20095\n');
  succeed('train a.csv b.csv --label-column kind --text-columns zip --learner crf -o model.bin');
});

test('a column means in later files what it meant in training', () => {
  expect(load(read('model.bin')).predict({ zip: '10115', size: 1.5 })).toBe('x');
  expect(succeed('predict model.bin', 'id,size,zip\n1,1.5,10115\n2,,20095\n')).toBe(
    'id,size,zip,prediction\n1,1.5,10115,x\n2,,20095,y\n',
  );
  expect(JSON.parse(succeed('eval model.bin b.csv --json')).accuracy).toBe(1);
});

test('an adapted model keeps the columns of the old one', () => {
  write('c.csv', `zip,size,kind,floor\n${'75001,2,z,1\n'.repeat(5)}`);
  succeed('train c.csv --adapt model.bin -o adapted.bin');
  expect(succeed('predict adapted.bin', 'zip,size,floor\n75001,2,1\n')).toMatch(/,z\n$/);
  expect(load(read('adapted.bin')).options.layout.columns).toEqual([
    { name: 'zip', type: 'text' },
    { name: 'size', type: 'number', hasGaps: true },
    { name: 'floor', type: 'number', hasGaps: false },
  ]);
});

test('n-best lists and marginals are columns', () => {
  const model = load(read('model.bin'));
  const input = { zip: 'SW1', size: 1 };
  const six = (value) => Number(value.toPrecision(6));
  const { x, y } = model.marginals(input);
  const rows = model
    .nBest(input, 2)
    .map(({ output, score }, i) => `SW1,1,${[output, i + 1, ...[score, x, y].map(six)]}\n`);
  expect(succeed('predict model.bin --n-best 2 --marginals', 'zip,size\nSW1,1\n')).toBe(
    `zip,size,prediction,rank,score,p(x),p(y)\n${rows.join('')}`,
  );
});

test.each([
  ['train a.csv --label-column kind -o x.bin', '', /a.csv, line 3: .*"zip" mixes numbers with text/],
  ['predict model.bin', 'zip,size\nSW1,big\n', /standard input, line 2: .*"big", but holds numbers/],
  ['predict model.bin', 'zip\nSW1\n', /line 1: there is no column "size"/],
  ['eval model.bin -', 'zip,size\nSW1,1\n', /there is no column "kind" for the labels/],
])('%s refuses %j', (line, input, message) => {
  expect(run(line, input)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
});
