import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { csv } from '../../src/formats/csv';
import { isTable } from '../../src/formats/csv/tab-separated';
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
  ['with bars', 'size|colour|kind\n1.5|red|a\n-2000|dark, blue|b\n3|red|a\n'],
  ['under details of its export', `Exported by,Ann\nFilter,none\n${CLEAN}`],
  ['under names of groups', `Looks,,Class\n${CLEAN}`],
  ['in a code fence', `\`\`\`csv\n${CLEAN}\`\`\`\n`],
  ['joined to another', `Fruit\n${CLEAN.replace('3,', '\uFEFFFruit\n\uFEFF"Size",colour,kind\n3,')}`],
  ['with a value in capitals', CLEAN.replace('3,red', '3,RED')],
  ['with its header repeated', CLEAN.replace('3,', 'size,colour,kind\n3,')],
])('reads a file %s', (_, text) => expect(read(text)).toEqual(EXAMPLES));

test('takes the labels from a named column, as they are written', () => {
  expect(read(CLEAN, { labelColumn: 'size' })[0]).toEqual({
    input: { colour: 'red', kind: 'a' },
    output: '1.5',
  });
  expect(read(CLEAN, { labelColumn: 'Kind' })).toEqual(EXAMPLES);
  expect(() => read(CLEAN, { labelColumn: 'kinds' })).toThrow(/line 1: .*did you mean 'kind'/);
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
  [['1', '', 'NA', '0'], {}, [1, null, null, 0]],
  [['1', '?', 'N/A', 'null', 'NaN', '-'], {}, [1, null, null, null, null, null]],
  [['$5', '$1,200', '-$3', '7'], {}, [5, 1200, -3, 7]],
  [['1,5 €', '1.200,00 €'], {}, [1.5, 1200]],
  [['12%', '0', '7.5 %'], {}, [12, 0, 7.5]],
  [['5 kg', '2.5kg'], {}, [5, 2.5]],
  [['(3.5)', '2-', '1'], {}, [-3.5, -2, 1]],
  [['TRUE', 'false', 'true', 'true', 'False'], {}, ['true', 'false', 'true', 'true', 'false']],
  [['31/01/2024', '01/02/2024', ''], {}, ['2024-01-31', '2024-02-01', null]],
  [['1/31/2024', '1/2/2024'], {}, ['2024-01-31', '2024-01-02']],
  [
    ['01.02.2024', '2024/2/3', '4 Feb 2024', 'March 5, 2024'],
    {},
    ['2024-02-01', '2024-02-03', '2024-02-04', '2024-03-05'],
  ],
  [['EU', 'NA', ''], {}, ['EU', 'NA', '']],
  [['007', 'B2'], { textColumns: ['x'] }, ['007', 'B2']],
])('reads the column %j with %j', (cells, options, values) => expect(column(cells, options)).toEqual(values));

test.each([
  [['1', '2', 'l0'], /line 4: .*mixes numbers with text: "l0" here and "1" on line 2.*--text-columns/],
  [['1.5', 'refused', 'refused', 'refused', '2', '3'], /mixes numbers with text/],
  [['1', '0x1F'], /mixes/],
  [['12.25', '08.50'], /line 3: .*mixes codes with fractions/],
  [['$5', '€6'], /line 3: .*mixes units: "€6" here and "\$5" on line 2/],
  [['1', '2', '5 million'], /line 4: .*mixes units/],
  [['5%', '6%', '0.07'], /line 4: .*"0.07", but its numbers are in %/],
  [['1.5', '2,5'], /line 3: .*decimal comma in "2,5", but a decimal point in "1.5" on line 2/],
  [['7', '1,234'], /line 3: .*is 1234 with a decimal point and 1.234 with a decimal comma.*--decimal/],
  [['1e999'], /no finite number/],
])('refuses the column %j', (cells, message) => expect(() => column(cells)).toThrow(message));

test.each([
  [['7', '07', '10']],
  [['94105', '02139']],
  [['10.0.0.1', '172.116.254.101']],
  [['172.116.254.101', '172.116.254.102']],
  [['+4915112345678', '+44 770 090 012']],
  [['12345678901234567890', '5']],
  [['12A', '14A']],
  [['AA', 'Aa', 'aa']],
  [['01/02/2024', '03/04/2024']],
  [['2', '4', '5more', '2', '4', '5more']],
  [['Where is my card?', 'It was declined.', '42']],
])('keeps %j as text', (cells) => expect(column(cells)).toEqual(cells));

test('labels that differ in spelling alone are one class, unless the column is named as text', () => {
  const text = 'x,y\n1,1\n2,1.0\n3,1\n4,pear\n5,Pear.\n';
  const outputs = (options) => read(text, options).map(({ output }) => output);
  expect(outputs({})).toEqual(['1', '1', '1', 'pear', 'pear']);
  expect(outputs({ textColumns: ['y'] })).toEqual(['1', '1.0', '1', 'pear', 'Pear.']);
});

test.each([
  ['1.5,2,a\n3,4,b\n', { input: { column1: 1.5, column2: 2 }, output: 'a' }],
  [
    '|a title\n?, red, a,\n3, red, b,\n4, blue, a,\n',
    { input: { column1: null, column2: 'red' }, output: 'a' },
  ],
  ['good film,pos\nbad film,neg\nfine,pos\n', { input: { column1: 'good film' }, output: 'pos' }],
  ['0,1,2\n5,6,2\n0,1,1\n', { input: { 0: 5, 1: 6 }, output: '2' }],
  [`400.5,401.5,kind\n${'1,2,a\n'.repeat(9)}`, { input: { '400.5': 1, '401.5': 2 }, output: 'a' }],
])('finds whether %j has a header', (text, first) => expect(read(text)[0]).toEqual(first));

test('between tabs, a quote that does not enclose its cell is text', () => {
  const cells = ['"Great" film', '"So bad', 'an end"', '"two\nlines"', '"a\tb"', '"last'];
  const texts = read(`text\ty\n${cells.map((cell) => `${cell}\tpos\n`).join('')}`).map(
    ({ input }) => input.text,
  );
  expect(texts).toEqual(['"Great" film', '"So bad', 'an end"', 'two\nlines', 'a\tb', '"last']);
});

test('cells come back from any delimiter and line ending, across blocks, and errors keep their lines', () => {
  const cell = fc.string({ unit: fc.constantFrom(...'ab ,;"\n'), maxLength: 12 }).map((text) => `<${text}>`);
  const property = fc.property(
    fc.array(cell, { minLength: 1, maxLength: 5 }),
    fc.constantFrom(',', ';', '\t', ', '),
    fc.constantFrom('\n', '\r\n', '\r'),
    (some, delimiter, ending) => {
      const cells = Array.from({ length: 8000 }, (_, i) => some[i % some.length]);
      const rows = cells.map((text, i) => `${i}${delimiter}"${text.replaceAll('"', '""')}"${delimiter}a\n`);
      const text = `n${delimiter}x${delimiter}y\n${rows.join('')}`;
      const saved = text.replaceAll('\n', ending);
      expect(read(saved, { textColumns: ['x'] }).map(({ input }) => input.x)).toEqual(cells);
      expect(() => read(`${saved}1${delimiter}2`)).toThrow(`line ${text.split('\n').length}: this row has 2`);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 12 });
});

test.each([
  ['size\tkind\n1\ta\n\n2\tb\n', true],
  ['colour\tkind\nred\ta\nblue\tb\n', true],
  ['a good film\tpos\n\na bad film\tneg\nfine too\tpos\n', true],
  ['1.5\t2\ta\n3\t4\tb\n', true],
  ['2\tQTY\ncups\tUNIT\n\n1\tQTY\negg\tNAME\n', false],
  [`word\tplace\ttag\n${'a\t1\tX\nb\t2\tY\n\n'.repeat(5)}`, false],
  ['Ann\tB-PER\nsat\tO\ndown\tO\n', false],
  ['the\tDT\ncat\tNN\n'.repeat(300), false],
])('tells a table from tokens in a .tsv file: %#', (text, expected) => expect(isTable(text)).toBe(expected));

test('between semicolons, a point before three digits needs more to go on', () => {
  expect(() => column(['1.234'], {}, ';')).toThrow(/--decimal/);
  expect(read('a;b;y\n1.234;0,5;k')[0].input).toEqual({ a: 1234, b: 0.5 });
  expect(read('a;b;y\n1.234;0.5;k')[0].input).toEqual({ a: 1.234, b: 0.5 });
});

test.each([
  ['x,y\na,b\n"open,a\nc,d\n', /line 3: a cell that starts with a quote/],
  ['x,y\n1,5,a\n2,5,b\n', /line 2: this row has 3 cells/],
  ['x,y\n"two\nlines",a\nb\n', /line 4: this row has 1 cell/],
  ['x,y\na,b\n"open,a\nsay "hi",b\n', /line 3: a cell that starts with a quote/],
  ['w,x,y\na,b,c\nx,w,y\nb,a,c\n', /line 3: .*another order/],
  ['x,x,y\n1,2,a\n', /two columns are named "x"/],
  ['x,,y\n1,2,a\n', /column 2 has no name/],
  ['x,y\n1,a\n2,\n', /line 3: the label.* is empty/],
  ['x y\n1 a\n', /only 1 column/],
])('refuses %j', (text, message) => expect(() => read(text)).toThrow(message));

describe('a file read like the training file', () => {
  const like = 'n,gappy,code,y\n1,,A1,a\n2,5,B2,b\n';

  test('has its types, in any order of columns, and no others', () => {
    expect(read('y,id,code,gappy,n\nb,9,12,NA,3\n', { like })).toEqual([
      { input: { n: 3, gappy: null, code: '12' }, output: 'b' },
    ]);
  });

  test.each([
    ['n,gappy,code,y\nthree,1,A1,a', /line 2: .*"three", but holds numbers/],
    ['m,gappy,code,y\n1,1,A1,a', /line 1: there is no column "n" .*did you mean 'm'/],
    ['n,gappy,code,y\n5%,1,A1,a', /line 2: .*"5%", but its numbers have no unit/],
  ])('refuses %j', (text, message) => expect(() => read(text, { like })).toThrow(message));

  test.each([
    ['Post Code,y\n02139,a', 'post_code,Y\n10115,a', { 'Post Code': '10115' }, 'a'],
    ['n,y\n1,a', 'n,y\n,a', { n: null }, 'a'],
    ['n,y\n1,a', 'n,y\n007,a', { n: 7 }, 'a'],
    ['n,y\n"1,200.5",a', 'n,y\n"1,300",a', { n: 1300 }, 'a'],
    ['ok,y\nTRUE,>5K', 'ok,y\ntrue,>5K.', { ok: 'TRUE' }, '>5K'],
    ['day,y\n31/01/2024,a', 'day,y\n01/02/2024,a', { day: '2024-02-01' }, 'a'],
    ['1.5,red,a\n2,red,a', 'size,colour,kind\n3,red,a', { column1: 3, column2: 'red' }, 'a'],
  ])('after %j reads %j', (training, text, input, output) => {
    expect(read(text, { like: training })).toEqual([{ input, output }]);
  });

  test('does not guess the order of day and month', () => {
    expect(() => read('d,y\n01/02/2024,a', { like: 'd,y\n2024-05-06,a' })).toThrow(
      /line 2: .*2024-02-01 or 2024-01-02/,
    );
  });

  test('keeps the category of a missing number for a model of release 0.2', () => {
    const layout = {
      format: 'csv',
      labelColumn: 'y',
      columns: [{ name: 'n', type: 'number', hasGaps: true }],
    };
    expect([...csv.read('n,y\nNA,a', { layout })][0].example.input).toEqual({ n: '' });
  });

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
    expect(text).toBe(`'=name,n,prediction\n'=1+1,-2.5,'@SUM(A1)\n'-A1,+3,-1\n" x",4,"a""b\nc"\n`);
  });

  const echo = { predict: (input) => Object.values(input).join('/') };
  const trainedOn = (text, options = {}) => ({ layout: csv.learnLayout([{ text }], options) });

  test('waits for a row that shows the decimal mark', () => {
    const options = trainedOn('n,y\n1.5,a');
    expect(answer(csv, 'id;n\na;1,234\nb;0,5\n', echo, options)).toBe(
      'id;n;prediction\na;"1,234";1.234\nb;"0,5";0.5\n',
    );
    expect(() => answer(csv, 'id;n\na;1,234\nb;5\n', echo, options)).toThrow(/line 2: .*--decimal/);
  });

  test('takes columns by their places if training had no header, with or without the label', () => {
    const options = trainedOn('a,1.5,red\na,2,red\n', { labelColumn: 'column1' });
    expect(answer(csv, 'b, 3, red\n', echo, options)).toBe('b,3,red,3/red\n');
    expect(answer(csv, '3,red\n', echo, options)).toBe('3,red,3/red\n');
    expect(() => answer(csv, '7,b,3,red\n', echo, options)).toThrow(/line 1: .*4 cells.*2 inputs/);
  });

  test('takes a whole line for the only column', () => {
    expect(answer(csv, 'text\nwell, no\n', echo, trainedOn('text,y\nyes,a'))).toBe(
      'text,prediction\n"well, no","well, no"\n',
    );
  });
});

test.each(['index.js', 'index.cjs'])('dist/formats/%s needs no Buffer, __proto__ or eval', (name) => {
  const load = name.endsWith('.cjs') ? 'Promise.resolve(require(path))' : 'import(path)';
  const script = `delete globalThis.Buffer; const path = './dist/formats/${name}';
    ${load}.then(({ readCsv }) => process.exit([...readCsv('x,y\\n1,é')][0].output === 'é' ? 0 : 3));`;
  expect(
    spawnSync(
      process.execPath,
      ['--disable-proto=throw', '--disallow-code-generation-from-strings', '-e', script],
      { encoding: 'utf8' },
    ),
  ).toMatchObject({
    status: 0,
    stderr: '',
  });
});

test('a column that is named for the labels is not passed over for the last one', () => {
  const text = 'Label,size,doors\na,1,2\nb,2,4\n';
  expect(() => read(text)).toThrow(/line 1: the labels may be in "Label" or in the last column, "doors"/);
  expect(read(text, { labelColumn: 'doors' }).map(({ output }) => output)).toEqual(['2', '4']);
});

test('a day is the same with the time of midnight', () => {
  const cells = ['2024-01-31 00:00:00', '1/31/2024 0:00', '2024-01-31T00:00:00.000Z', '2024-01-31'];
  expect(column(cells)).toEqual(cells.map(() => '2024-01-31'));
});
