import { beforeAll, expect, test } from 'vitest';
import { load } from '../../../src/index';
import { workspace } from '../run';

const { write, read, run, succeed } = workspace();

const rows = (count, row) => Array.from({ length: count }, (_, i) => `${row(i)}\n`).join('');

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
    { name: 'size', type: 'number' },
    { name: 'floor', type: 'number' },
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

test('a few rows may have a class each', () => {
  succeed('train - --format csv -o few.bin', 'colour,fruit\nred,apple\nyellow,banana\ngreen,pear\n');
  expect(load(read('few.bin')).labels).toHaveLength(3);
});

test('eval warns of a label that the model lacks', () => {
  const { status, stderr } = run('eval model.bin -', 'zip,size,kind\nSW1,1,y\nSW1,1,z\n');
  expect([status, stderr]).toEqual([0, expect.stringMatching(/lacks 1 label \("z"\)/)]);
});

test('a table without a header is scored on one whose labels end in a full stop', () => {
  write(
    'plain.csv',
    rows(20, (i) => (i % 2 ? '1, red, high' : '0, ?, low')),
  );
  succeed('train plain.csv -o plain.bin');
  const scores = succeed('eval plain.bin - --json', '|a note\n1, red, high.\n0, ?, low.\n');
  expect(JSON.parse(scores)).toMatchObject({ examples: 2, accuracy: 1 });
});

test('a .tsv file is a table or tokens, by its content', () => {
  write('table.tsv', `colour\tkind\n${'red\tx\nblue\ty\n'.repeat(5)}`);
  write('tokens.tsv', '2\tQTY\ncups\tUNIT\n\n'.repeat(5));
  expect(succeed('train table.tsv -o table.bin')).toMatch(/multiclass/);
  expect(succeed('predict table.bin table.tsv')).toMatch(/^colour\tkind\tprediction\nred\tx\tx\n/);
  expect(succeed('train tokens.tsv -o tokens.bin')).toMatch(/tagger/);
  expect(succeed('predict tokens.bin tokens.tsv')).toMatch(/^2\tQTY\tQTY\n/);
});

test.each([
  ['train - --format csv -o x.bin', 'n,y\n1,a\n2,b\nl0,a\n', /line 4: .*"n" mixes numbers with text/],
  ['train a.csv -o x.bin', '', /a.csv: every label is "1.5".*the column "size".*--label-column/],
  ['cv - --format libsvm', '1 1:2\n'.repeat(12), /every label is "1"/],
  ['train - -o x.bin', 'a X _\nb Y _\n\n'.repeat(2), /every label is "_".*last column/],
  [
    'train - --format csv -o x.bin',
    `n,id\n${rows(30, (i) => `${i % 2},r${i}`)}`,
    /30 of 30 labels differ.*"id"/,
  ],
  [
    'eval model.bin -',
    'zip,size,kind\nSW1,1,why\n',
    /has none of these labels \("why"\); its own are "x", "y"/,
  ],
  ['predict model.bin', 'zip,size\nSW1,big\n', /standard input, line 2: .*"big", but holds numbers/],
  ['predict model.bin', 'zip\nSW1\n', /line 1: there is no column "size"/],
  ['eval model.bin -', 'zip,size\nSW1,1\n', /there is no column "kind" for the labels/],
])('%s refuses %j', (line, input, message) => {
  expect(run(line, input)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
});
