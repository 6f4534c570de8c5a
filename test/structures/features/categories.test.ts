import { expect, test } from 'vitest';
import { evaluate, load, multiclass, train } from '../../../src';
import { readArff, readCsv } from '../../../src/formats';
import { withDeclaration } from '../../../src/structures/shared/features/declared';

const range = (length) => Array.from({ length }, (_, i) => i);
/** Neighbouring codes have opposite labels, so no function of their size fits. */
const CODES = range(30).map((i) => 10000 + 7 * i);
const ROWS = range(120)
  .map((i) => `${CODES[i % 30]},${'ab'[i % 2]}\n`)
  .join('');
const fromCsv = () => [...readCsv(`zip,y\n${ROWS}`, { textColumns: ['zip'] })];

test.each([
  ['textColumns', fromCsv],
  [
    'textColumns, sent to a worker',
    () => structuredClone(fromCsv().map(({ input, output }) => ({ input: withDeclaration(input), output }))),
  ],
  [
    'a nominal attribute',
    () => [...readArff(`@relation r\n@attribute zip {${CODES}}\n@attribute y {a,b}\n@data\n${ROWS}`)],
  ],
])('numerals stay categories under %s', async (_, read) => {
  const model = load((await train(multiclass(), read())).save());
  expect(evaluate(model, read()).accuracy).toBe(1);
  expect(CODES.map((zip) => model.predict({ zip }))).toEqual(range(30).map((i) => 'ab'[i % 2]));
  expect(JSON.stringify([...model.weights()])).not.toContain('categories');
});

test('a row with declared categories shows only its cells', () => {
  expect(fromCsv()[0].input).toStrictEqual({ zip: '10000' });
});

const sized = (inputOf) => range(100).map((i) => ({ input: inputOf(i), output: i < 50 ? 'low' : 'high' }));

test('a frequent note, even at the start, leaves a field one of numbers', async () => {
  const notes = range(60).map((i) => ({ input: { x: 'not asked' }, output: i % 2 ? 'low' : 'high' }));
  const model = await train(multiclass(), [...notes, ...sized((i) => ({ x: String(i) }))]);
  expect(['10.5', '\u200e90.5\u200b', '−3'].map((x) => model.predict({ x }))).toEqual(['low', 'high', 'low']);
});

test('a list of measurements as strings is a vector, and one of ids holds names', async () => {
  const model = await train(
    multiclass(),
    sized((i) => [String(i), '0.5']),
  );
  expect(
    [
      [10.5, 0.5],
      ['90.5', '0.5'],
    ].map((x) => model.predict(x)),
  ).toEqual(['low', 'high']);
  const named = await train(
    multiclass(),
    sized((i) => (i < 50 ? ['1', '2'] : ['3'])),
  );
  expect(named.predict(['3', '9', '8'])).toBe('high');
});

test.each([(i) => `$${i}`, (i) => `${i}%`, (i) => `${i + 1},000`])(
  'many amounts are not taken for categories',
  async (write) => {
    const examples = sized((i) => ({ x: write(i) }));
    await expect(train(multiclass(), examples)).rejects.toThrow(/"x" holds amounts such as/);
    const few = await train(
      multiclass(),
      sized((i) => ({ x: write(Math.floor(i / 10)) })),
    );
    expect(few.predict({ x: write(9) })).toBe('high');
  },
);
