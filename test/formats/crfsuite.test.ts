import { expect, test } from 'vitest';
import { crfsuite } from '../../src/formats/crfsuite/index';
import { readCrfsuite } from '../../src/formats/index';
import { answer, savedForms } from './predictor';

const CLEAN = '@weight:2.5\nB\tw=New York\tlen:3\nI\t\tw=b\tn:2\tn:-.5\n\nO\tw=c\tn:1\n';
const read = (text) => [...readCrfsuite(text, { file: 'a.crfsuite' })];

test.each(savedForms(CLEAN))('reads a file %s', (_, text) => {
  expect(read(text)).toEqual([
    {
      input: [
        { 'w=New York': 1, len: 3 },
        { 'w=b': 1, n: 1.5 },
      ],
      output: ['B', 'I'],
      weight: 2.5,
    },
    { input: [['w=c', 'n']], output: ['O'] },
  ]);
});

test.each([
  ['w=a\\:b', ['w=a:b']],
  ['a\\\\:2', { 'a\\': 2 }],
  ['a\\b', ['a\\b']],
  ['w=a:b', ['w=a:b']],
  ['url=http://x.org', ['url=http://x.org']],
  ['w=:', ['w=']],
  [':', [':']],
  ['emb:0:0.25', { 'emb:0': 0.25 }],
  ['t=12\\:30', ['t=12:30']],
  ['t=12:30.0', { 't=12': 30 }],
  ['12:30\t13:4', { 12: 30, 13: 4 }],
  ['__proto__:2', { ['__proto__']: 2 }],
])('reads the field %s', (field, item) => expect(read(`X\t${field}`)[0].input).toEqual([item]));

test('a label keeps its colon, escaped or not', () => {
  expect(read('nmod:poss\ta\n\\:\tb\n#\tc\nO')[0].output).toEqual(['nmod:poss', ':', '#', 'O']);
});

test.each([
  ['X\tt=12:30', /time of day.*\\:.*30\.0/],
  ['X\t12:30', /time of day/],
  ['X\tt=12:30:45', /time of day/],
  ['X\tn:1,5', /number that cannot be used/],
  ['X\tn:NaN', /number that cannot be used/],
  ['\tw=a\tw=b', /no label/],
  ['X w=a w=b', /separated by tabs/],
  ['# comment', /no titles or comments/],
  ['@user\tw=a', /no label can/],
  ['@weight:-1', /@weight:2.5/],
])('refuses the line %j', (line, message) => {
  expect(() => read(`O\tw=a\n${line}`)).toThrow(/^a.crfsuite, line 2: /);
  expect(() => read(`O\tw=a\n${line}`)).toThrow(message);
});

test('an answer replaces or adds the labels, and can be read back', () => {
  const model = { predict: (input) => input.map((_, i) => `L:${i}`) };
  const text = answer(crfsuite, '@weight:2\nO\ta\\:b\n\tc:2\n', model);
  expect(text).toBe('@weight:2\nL\\:0\ta\\:b\nL\\:1\tc:2\n\n');
  expect(read(text)[0].output).toEqual(['L:0', 'L:1']);
});

test('spaces at the ends of all lines are padding, and otherwise part of a name', () => {
  const inputs = (text) => Array.from(readCrfsuite(text), ({ input }) => input.flat());
  expect(inputs('A\tx \nB\ty  \n\nA\tx \nB\ty\n\nA\tw= \n')).toEqual([['x', 'y'], ['x ', 'y'], ['w= ']]);
});
