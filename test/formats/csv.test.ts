import { spawnSync } from 'node:child_process';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { csv } from '../../src/formats/csv';
import { readCsv } from '../../src/formats/index';
import { answer, savedForms } from './predictor';

const CLEAN = 'size,colour,kind\n1.5,red,a\n-2000,"dark, blue",b\n3,red,a\n';
const EXAMPLES = [
  { input: { size: 1.5, colour: 'red' }, output: 'a' },
  { input: { size: -2000, colour: 'dark, blue' }, output: 'b' },
  { input: { size: 3, colour: 'red' }, output: 'a' },
];
const read = (text, options = {}) => [...readCsv(text, { file: 'a.csv', ...options })];
const column = (cells, options = {}, delimiter = ',') =>
  read(`x${delimiter}y\n${cells.map((cell) => `"${cell}"${delimiter}a\n`).join('')}`, options).map(
    ({ input }) => input.x,
  );

test.each([
  ...savedForms(CLEAN),
  ['with tabs', 'size\tcolour\tkind\n1.5\tred\ta\n-2000\tdark, blue\tb\n3\tred\ta\n'],
  ['with decimal commas', 'sep=;\nsize;colour;kind\n1,5;red;a\n−2.000;dark, blue;b\n3;red;a\n'],
  ['with spaces after its commas', CLEAN.replace(/,(?! )/g, ', ')],
  ['under titles and comments', `Fruit\n# by size, colour\nAutumn,,\n,,\n${CLEAN}`],
  ['with a comma after each row', CLEAN.replaceAll('\n', ',\n')],
  ['with row names', ',size,colour,kind\n0,1.5,red,a\n1,-2000,"dark, blue",b\n2,3,red,a\n'],
  ['with its header repeated', CLEAN.replace('3,', 'size,colour,kind\n3,')],
])('reads a file %s', (_, text) => expect(read(text)).toEqual(EXAMPLES));

test('takes the labels from a named column, as they are written', () => {
  expect(read(CLEAN, { labelColumn: 'size' })[0]).toEqual({
    input: { colour: 'red', kind: 'a' },
    output: '1.5',
  });
  expect(() => read(CLEAN, { labelColumn: 'Kind' })).toThrow(/line 1: .*did you mean 'kind'/);
});

test('any name is a column, and a quote may stand inside a cell', () => {
  expect(Object.entries(read('__proto__,y\n5" nail,a')[0].input)).toEqual([['__proto__', '5" nail']]);
});

test.each([
  [['1,234.5', '1,234'], {}, [1234.5, 1234]],
  [['0,5', '1,234'], {}, [0.5, 1.234]],
  [['1.234'], {}, [1.234]],
  [['1\u202F234', '1e3', '５．１'], {}, [1234, 1000, 5.1]],
  [['1,234'], { decimal: 'comma' }, [1.234]],
  [['1,234'], { decimal: 'point' }, [1234]],
  [['1', '', 'NA', '0'], {}, [1, '', '', 0]],
  [['EU', 'NA', ''], {}, ['EU', 'NA', '']],
  [['007', 'B2'], { textColumns: ['x'] }, ['007', 'B2']],
])('reads the column %j with %j', (cells, options, values) => expect(column(cells, options)).toEqual(values));

test.each([
  [['1', '2', 'l0'], /line 4: .*mixes numbers with text: "l0" here and "1" on line 2.*--text-columns/],
  [['a', 'b', '3'], /line 4: .*mixes numbers with text: "3" here/],
  [['1', '0x1F'], /mixes/],
  [['$5', '$1,200'], /line 2: .*amounts such as "\$5"/],
  [['1.5', '2,5'], /line 3: .*decimal comma in "2,5", but a decimal point in "1.5" on line 2/],
  [['7', '1,234'], /line 3: .*is 1234 with a decimal point and 1.234 with a decimal comma.*--decimal/],
  [['1e999'], /no finite number/],
])('refuses the column %j', (cells, message) => expect(() => column(cells)).toThrow(message));

test('between semicolons, a point before three digits needs more to go on', () => {
  expect(() => column(['1.234'], {}, ';')).toThrow(/--decimal/);
  expect(read('a;b;y\n1.234;0,5;k')[0].input).toEqual({ a: 1234, b: 0.5 });
  expect(read('a;b;y\n1.234;0.5;k')[0].input).toEqual({ a: 1.234, b: 0.5 });
});

test.each([
  ['1.5,2,a\n3,4,b\n', /line 1: this row looks like data/],
  ['good film,pos\nbad film,neg\nfine,pos\n', /line 1: this row looks like data/],
  ['x,y\n1,5,a\n2,5,b\n', /line 2: this row has 3 cells/],
  ['x,y\n"two\nlines",a\nb\n', /line 4: this row has 1 cell/],
  ['x,y\na,b\n"open,a\nsay "hi",b\n', /line 3: a cell that starts with a quote/],
  ['x,x,y\n1,2,a\n', /two columns are named "x"/],
  ['x,,y\n1,2,a\n', /column 2 has no name/],
  ['x,y\n1,a\n2,\n', /line 3: the label.* is empty/],
  ['x y\n1 a\n', /only 1 column/],
])('refuses %j', (text, message) => expect(() => read(text)).toThrow(message));

describe('a file read like the training file', () => {
  const like = 'n,gappy,code,y\n1,,A1,a\n2,5,B2,b\n';

  test('has its types, in any order of columns, and no others', () => {
    expect(read('y,id,code,gappy,n\nb,9,12,NA,3\n', { like })).toEqual([
      { input: { n: 3, gappy: '', code: '12' }, output: 'b' },
    ]);
  });

  test.each([
    ['n,gappy,code,y\nthree,1,A1,a', /line 2: .*"three", but holds numbers/],
    ['n,gappy,code,y\n,1,A1,a', /line 2: .*an empty cell, but has no missing values/],
    ['N,gappy,code,y\n1,1,A1,a', /line 1: there is no column "n" .*did you mean 'N'/],
  ])('refuses %j', (text, message) => expect(() => read(text, { like })).toThrow(message));

  test('does not take a point for a decimal one if training had commas', () => {
    expect(() => read('n\ty\n1.234\ta', { like: 'n\ty\n0,5\ta' })).toThrow(/--decimal/);
  });
});

describe('an answer', () => {
  test('adds a column, with the delimiter of the file', () => {
    const model = { predict: ({ size }) => (size > 1 ? 'big' : 'small') };
    expect(answer(csv, 'size;prediction\n1,5;x\n0,5;y', model)).toBe(
      'size;prediction;prediction 2\n"1,5";x;big\n"0,5";y;small\n',
    );
  });

  test('keeps text from running as a formula, and numbers as numbers', () => {
    const labels = ['@SUM(A1)', '-1', 'a"b\nc'];
    const text = answer(csv, '=name,n\n=1+1,-2.5\n-A1,+3\n" x",4\n', { predict: () => labels.shift() });
    expect(parse(text, { trim: true })).toEqual([
      ["'=name", 'n', 'prediction'],
      ["'=1+1", '-2.5', "'@SUM(A1)"],
      ["'-A1", '+3', '-1'],
      [' x', '4', 'a"b\nc'],
    ]);
  });
});

test.each(['index.js', 'index.cjs'])('dist/formats/%s needs no Buffer', (name) => {
  const load = name.endsWith('.cjs') ? 'Promise.resolve(require(path))' : 'import(path)';
  const script = `delete globalThis.Buffer; const path = './dist/formats/${name}';
    ${load}.then(({ readCsv }) => process.exit([...readCsv('x,y\\n1,é')][0].output === 'é' ? 0 : 3));`;
  expect(spawnSync(process.execPath, ['-e', script], { encoding: 'utf8' })).toMatchObject({
    status: 0,
    stderr: '',
  });
});
