import { expect, test } from 'vitest';
import { readLibsvm } from '../../src/formats/index';
import { libsvm } from '../../src/formats/libsvm/index';
import { answer, savedForms } from './predictor';

const CLEAN = '# two classes\n+1 1:0.5 3:-2e1\n-1\tqid:7 10:1  02:.5 # note\n1.0\ncat 0:1\n';
const read = (text) => [...readLibsvm(text, { file: 'a.libsvm' })];

test.each(savedForms(CLEAN))('reads a file %s', (_, text) => {
  expect(read(text)).toEqual([
    { input: { 1: 0.5, 3: -20 }, output: '1' },
    { input: { 2: 0.5, 10: 1 }, output: '-1', group: '7' },
    { input: {}, output: '1' },
    { input: { 0: 1 }, output: 'cat' },
  ]);
});

test('keeps apart labels that a double would merge', () => {
  const labels = ['9007199254740992', '9007199254740993'];
  expect(read(labels.join('\n')).map(({ output }) => output)).toEqual(labels);
});

test.each([
  ['1 1:0,5', /"1:0,5" must be a finite number/],
  ['1 1:', /finite number/],
  ['1 1:nan', /finite number/],
  ['1 1:1e999', /finite number/],
  ['1 1:1 01:2', /index 1 is given twice/],
  ['1,2 1:1', /one label/],
  ['1:0.5 2:1', /no label.*multilabel/],
  ['My data', /found "data"/],
  ['Iris', /found only "Iris"/],
])('refuses the line %s', (line, message) => {
  expect(() => read(`1 1:1\n${line}`)).toThrow(/^a.libsvm, line 2: /);
  expect(() => read(line)).toThrow(message);
});

test('an answer replaces or adds the label and keeps the rest', () => {
  const model = { labels: ['-1', '1'], predict: (input) => (input[1] > 0 ? '1' : '-1') };
  expect(answer(libsvm, '# a\n0 1:2.0 # id\n\n1:-3', model)).toBe('# a\n1 1:2.0 # id\n\n-1 1:-3\n');
  expect(() => answer(libsvm, '\n1:1', { predict: () => 'a b' })).toThrow(/line 2: .*cannot hold the label/);
});

const SETS = '4 9 6\n2,+5 1:0.5\n 3:1 # none\n1, 2 ,1 qid:7 2:1\n0\n';

test.each(savedForms(SETS))('reads sets of labels %s', (_, text) => {
  expect([...readLibsvm(text, { multilabel: true })]).toEqual([
    { input: { 1: 0.5 }, output: ['2', '5'] },
    { input: { 3: 1 }, output: [] },
    { input: { 2: 1 }, output: ['1', '2'], group: '7' },
    { input: {}, output: ['0'] },
  ]);
  expect(libsvm.isMultilabel([{ text }], {})).toBe(true);
});

test('takes neither single labels nor a table for sets', () => {
  for (const text of [CLEAN, '1,2,3\n', '# 1,2 3:4\n'])
    expect(libsvm.isMultilabel([{ text }], {})).toBe(false);
  expect(() => [...readLibsvm('1,,2 1:1', { multilabel: true })]).toThrow(/line 1: .*empty label/);
});

test('an answer holds sets, the empty one too', () => {
  const model = { labels: ['1', '2'], predict: (input) => (input[1] > 0 ? ['1', '2'] : []) };
  expect(answer(libsvm, '1:2\n1, 3 1:-3\n', model, { structure: 'multilabel' })).toBe('1,2 1:2\n 1:-3\n');
});

test("SVMlight's cost is the weight, wherever it stands", () => {
  expect([...readLibsvm('+1 cost:2.5 qid:3 1:1 # a\n-1 2:1 cost:0\n')]).toEqual([
    { input: { 1: 1 }, output: '1', group: '3', weight: 2.5 },
    { input: { 2: 1 }, output: '-1', weight: 0 },
  ]);
  expect(() => [...readLibsvm('1 cost:-1 1:1')]).toThrow(/line 1: .*"cost:-1"/);
});

test("SVMhmm's lines make a chain for each qid", () => {
  const text = '# tags\n1 qid:1 1:1 # a\n2 qid:1 2:1\n1 qid:2.1 3:1\n1 qid:2.2 4:1\n';
  const options = { structure: 'chain' };
  expect([...readLibsvm(text, options)]).toEqual([
    { input: [{ 1: 1 }, { 2: 1 }], output: ['1', '2'] },
    { input: [{ 3: 1 }, { 4: 1 }], output: ['1', '1'] },
  ]);
  const model = { predict: (tokens) => tokens.map((_, i) => `${i + 7}`) };
  expect(answer(libsvm, text, model, options)).toBe(
    '# tags\n7 qid:1 1:1 # a\n8 qid:1 2:1\n7 qid:2.1 3:1\n8 qid:2.2 4:1\n',
  );
  expect(() => [...readLibsvm('1 1:1', options)]).toThrow(/line 1: .*has a qid/);
});
