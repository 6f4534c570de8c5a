import { expect, test } from 'vitest';
import { hasData, readText } from '../../bench/data/sets';
import { arff } from '../../src/formats/arff';
import { readArff } from '../../src/formats/index';
import { answer, savedForms } from './predictor';

const read = (text, options = {}) => [...readArff(text, { file: 'a.arff', ...options })];

const CLEAN = `% a comment, with a 'quote
@RELATION 'the weather'

@attribute size NUMERIC % in metres
@Attribute "the sky"\t{clear, 'dark, \\'ish', light blue}
@attribute __proto__ {0,1}
@attribute note string
@attribute class{no,yes}
@data
1.5, 'dark, \\'ish', 1, "50% off", yes
% between rows
0,clear,0,?,no % after a row
{}
{1 light blue, 0 -2e1, 3 '?', 4 yes}, {2.5}
?\t?\t?\tx\tno
`;

test.each(savedForms(CLEAN))('reads a file %s', (_, text) => {
  expect(read(text).map(({ input, ...rest }) => [Object.entries(input).sort().join('|'), rest])).toEqual([
    ["__proto__,1|note,50% off|size,1.5|the sky,dark, 'ish", { output: 'yes' }],
    ['note,|size,0|the sky,clear', { output: 'no' }],
    ['note,|size,0|the sky,clear', { output: 'no' }],
    ['note,?|size,-20|the sky,light blue', { output: 'yes', weight: 2.5 }],
    ['__proto__,|note,x|size,|the sky,', { output: 'no' }],
  ]);
});

/** Attributes a, b, c and d of these types, and one row. */
const file = (types: string, row = '1,0,1,1', relation = 'r') =>
  `@relation ${relation}\n${[...types]
    .map(
      (type, i) => `@attribute ${'abcd'[i]} ${{ n: 'real', b: '{0,1}', r: '{1,0}', m: '{0,1,2}' }[type]}\n`,
    )
    .join('')}@data\n${row}\n`;

test.each([
  [file('nnbb'), { structure: 'multilabel' }, { a: 1, b: 0 }, ['c', 'd']],
  [file('nnbr', '{}'), { structure: 'multilabel' }, {}, ['d']],
  [file('nnnb'), {}, { a: 1, b: 0, c: 1 }, '1'],
  [file('nnnb', '?,0,1,1'), { multilabel: true }, { a: null, b: 0, c: 1 }, ['d']],
  [file('nnbb'), { multilabel: false }, { a: 1, b: 0, c: 1 }, '1'],
  [file('nbbb').replace(' d ', ' Target '), {}, { a: 1, c: 1 }, '1'],
  [file('mnnn').replace(' a ', ' class '), {}, { b: 0, c: 1, d: 1 }, '1'],
  [file('nnbb').replace(' c ', ' tag1 ').replace(' d ', ' tag2 '), {}, { a: 1, b: 0 }, ['tag1', 'tag2']],
  [file('nnbb', undefined, "'r: -C 2'"), {}, { a: 1, b: 0 }, ['c', 'd']],
  [file('bnnm', undefined, "'r-weka.filters.Add -C 1'"), {}, { a: 1, b: 0, c: 1 }, '1'],
  [file('bbbb', undefined, "'r: -C 2 -split 9'"), {}, { c: 1, d: 1 }, ['a']],
  [file('bbbb', undefined, "'r: -C -3'"), {}, { a: 1 }, ['c', 'd']],
  [file('bbbb', undefined, "'r: -C 2'"), { labelCount: -2 }, { a: 1 }, ['c', 'd']],
  [file('nmnn'), { labelColumns: ['a', 'd'] }, { b: '0', c: 1 }, ['a', 'd']],
  [file('nmnn'), { labelColumn: 'b' }, { a: 1, c: 1, d: 1 }, '0'],
])('finds the labels: %#', (text, options, input, output) => {
  expect(read(text, options)).toEqual([{ input, output }]);
});

test.each([
  [file('bbbb'), {}, /line 2: the last 4 attributes are \{0,1}.*labelCount/],
  [file('nnbb'), {}, /line 4: .*unclear.*-2 takes them all/],
  [file('nbbb', undefined, "'r: -C 2'"), {}, /line 2: -C 2 .*"a", which is not nominal/],
  [file('mnbb'), {}, /line 4: .*unclear/],
  [file('nnnn'), {}, /line 5: .*is a number/],
  [file('nnmb'), { labelCount: -2 }, /line 4: .*"c" has other values/],
  [file('nnbb'), { labelCount: 5 }, /5 of 4 attributes/],
  [file('nnbb'), { labelColumn: 'e' }, /no attribute "e"/],
  [file('nnbb'), { labelColumn: 'd', labelCount: 1 }, /only one of/],
  [file('nnbb', '1,5,0,1,1'), { labelCount: -2 }, /line 7: the row has 5 values/],
  [file('nnbb', '1,,1,1'), { labelCount: -2 }, /line 7: .*missing/],
  [file('nnbb', 'x,0,1,1'), { labelCount: -2 }, /line 7: the attribute "a" must be a finite number/],
  [file('nnbb', '1,0,2,1'), { labelCount: -2 }, /line 7: "2" is not among/],
  [file('nnbb', '1,0,?,1'), { labelCount: -2 }, /line 7: the label "c" is missing/],
  [file('nnbb', '{4 1}'), { labelCount: -2 }, /line 7: .*from 0 to 3/],
  [file('nnbb', '{1 1, 1 2}'), {}, /line 7: .*twice/],
  [file('nnbb', '{1 1'), {}, /line 7: .*not closed/],
  [file('nnbb', "'1,0,1,1"), {}, /line 7: the quote/],
  [`My data\n${file('nnbb')}`, {}, /line 1: found "My data"/],
  ['@relation r\n@attribute a b real', {}, /line 2: .*needs quotes/],
  ['@relation r\n@attribute a real', {}, /without @data/],
])('refuses a file: %#', (text, options, message) => {
  expect(() => read(text, options)).toThrow(message);
});

test('an answer fills in the labels, and declares those that the file lacks', () => {
  const model = { labels: ['c', 'd'], predict: ({ a }) => (a > 0 ? ['d'] : []) };
  expect(answer(arff, file('nnbb', '1.0,0,?,? % id\n{2 1},{3}\n{0 2}'), model, { labelCount: -2 })).toBe(
    file('nnbb', '1.0,0,0,1 % id\n{},{3}\n{0 2,3 1}'),
  );
  expect(
    read(answer(arff, file('nn', '1,2'), model, { structure: 'multilabel' }), { labelCount: -2 })[0].output,
  ).toEqual(['d']);
  expect(() => answer(arff, file('nbbb'), model, { labelColumns: ['b', 'c'] })).toThrow(
    /line 7: the label "d"/,
  );
  const layout = arff.learnLayout([{ text: file('nnbb') }], { labelCount: -2 });
  expect(read(answer(arff, file('nn', '1,2'), model, { layout }), { labelCount: -2 })).toEqual([
    { input: { a: 1, b: 2 }, output: ['d'] },
  ]);
  expect(() => answer(arff, file('n', '1'), model, { layout })).toThrow(
    /no attribute "b" as in the training data/,
  );
});

test.skipIf(!hasData('multilabel'))("finds the labels of Mulan's emotions", () => {
  const examples = read(readText('multilabel', 'emotions-train.arff.gz'));
  const outputs = examples.flatMap(({ output }) => output);
  expect([examples.length, new Set(outputs).size]).toEqual([391, 6]);
  expect(outputs.length / 391).toBeCloseTo(1.81, 2);
});

test('the last attribute is not taken for the label where an earlier one is named as the class', () => {
  const text = '@relation r\n@attribute Class {a,b}\n@attribute colour {u,v}\n@data\na,u\nb,v\n';
  expect(() => [...readArff(text)]).toThrow(/line 2: "Class" is named as the class, but "colour" is last/);
  expect([...readArff(text, { labelColumn: 'Class' })].map(({ output }) => output)).toEqual(['a', 'b']);
});
