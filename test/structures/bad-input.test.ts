import { describe, expect, test } from 'vitest';
import { chain, InputError, LimitError, load, tagger, train } from '../../src/index';
import { failureOf, recipes, times } from './support';

const cycle: Record<string, unknown> = {};
cycle.self = cycle;

describe('a bad example is named with its place', () => {
  const good = { chain: { input: [['a']], output: ['A'] }, tagger: { input: ['a'], output: ['A'] } };
  const second = (item: unknown, first: unknown = ['a']) => ({ input: [first, item], output: ['A', 'A'] });

  test.each([
    ['chain', second({ k: Infinity }), 1, 'feature "k" must be a finite number, not Infinity'],
    ['chain', second({ n: { k: -Infinity } }), 1, 'feature "n:k" must be a finite number, not -Infinity'],
    ['chain', second({ k: 1e139 }), 1, 'at most 1e100'],
    ['chain', second([1, Infinity]), 1, 'item 1 of the dense vector'],
    ['chain', second([1, 2]), 1, 'none at the start of training'],
    ['chain', second(['a', 1]), 1, 'only names or only numbers'],
    ['chain', second([['a']]), 1, 'only names or only numbers'],
    ['chain', second(new Map([['a', 1]])), 1, 'class Map'],
    ['chain', second({ k: new Set('a') }), 1, 'class Set'],
    ['chain', second({ k: 5n }), 1, 'the bigint 5'],
    ['chain', second(cycle), 1, 'cycle'],
    ['chain', { input: ['a', 'b'], output: ['A', 'A'] }, 0, 'one level of nesting'],
    ['chain', { input: [0.5, 1], output: ['A', 'A'] }, 0, 'one level of nesting'],
    ['tagger', { input: 'a b', output: ['A', 'A'] }, undefined, 'input must be an array'],
    ['tagger', { input: ['a'], output: 'A' }, undefined, 'output must be an array'],
    ['tagger', { input: ['a', 'b'], output: ['A'] }, undefined, '2 positions but the output has 1 label'],
    ['tagger', { input: [], output: ['A'] }, undefined, '0 positions'],
    ['tagger', { input: ['a', 'b'], output: ['A', 1] }, 1, 'a label must be a string, not 1'],
    ['tagger', { input: ['a'], output: new Array(1) }, 0, 'a label must be a string, not undefined'],
    ['tagger', second(7), 1, 'a token is a string'],
    ['tagger', second(null), 1, 'a token is a string'],
    ['tagger', second({ word: 'b' }), 1, 'a token is a string'],
    ['tagger', second([7]), 1, 'column 0 must be a string'],
    ['tagger', second(['b', 'NN']), 1, 'has 2 columns, but training began with 1'],
    ['tagger', [['a'], ['A']], undefined, 'must be { input, output }'],
    ['tagger', { tokens: ['a'], output: ['A'] }, undefined, 'no input; its keys are "tokens"'],
    ['tagger', { ...good.tagger, weight: -1 }, undefined, 'weight must be'],
    ['tagger', { ...good.tagger, weight: Number.NaN }, undefined, 'weight must be'],
  ])('%s, case %#', async (kind, example, position, message) => {
    const error = await failureOf(() => train({ chain, tagger }[kind](), [good[kind], example]));
    expect(error).toBeInstanceOf(InputError);
    expect(error.place).toEqual({ example: 1, position });
    expect(error.message).toContain(message);
  });
});

test.each([
  [[], 'the training set is empty'],
  [[{ input: [], output: [] }], 'empty or has weight 0'],
  [[{ ...recipes[0], weight: 0 }], 'empty or has weight 0'],
  [recipes[0], 'examples must be an array'],
  [undefined, 'examples must be an array'],
])('the training set %j is refused', async (examples, message) => {
  expect((await failureOf(() => train(tagger(), examples))).message).toContain(message);
});

test('a template that names a missing column is quoted', async () => {
  const error = await failureOf(() => train(tagger({ templates: 'B\nU:%x[0,1]' }), recipes));
  expect(error.message).toMatch(/line 2.*"U:%x\[0,1\]" names column 1, but tokens have 1 column/);
});

test('declared labels keep their order and refuse others', async () => {
  const labels = ['UNIT', 'unused', 'QTY', 'NAME'];
  expect((await train(tagger({ labels }), recipes)).labels).toEqual(labels);
  const error = await failureOf(() => train(tagger({ labels: ['QTY', 'NAME'] }), recipes));
  expect(error.message).toBe('example 0, position 1: the label "UNIT" is not one of "QTY", "NAME"');
});

test('any string is a token and a label', async () => {
  const strings = [
    '__proto__',
    'constructor',
    '',
    ' ',
    '\n',
    '\0',
    '👩‍👩‍👧',
    '\ud800',
    '\udc00',
    '%x[0,0]',
    'é'.repeat(5000),
  ];
  const examples = strings.map((string) => ({ input: [string], output: [string] }));
  const model = load((await train(tagger(), examples, { C: 10 })).save(), 'tagger');
  expect(model.labels).toEqual(strings.toSorted());
  expect(strings.flatMap((string) => model.predict([string]))).toEqual(strings);
});

test('an empty sequence trains nothing and predicts []', async () => {
  const empty = { input: [], output: [] };
  const words = await train(tagger(), [empty, ...recipes, empty]);
  const vectors = await train(chain(), [empty, { input: [[1, 2]], output: ['A'] }]);
  expect([words.predict([]), vectors.predict([]), words.score([], [])]).toEqual([[], [], 0]);
  expect(words.predict(recipes[0].input)).toEqual(recipes[0].output);
});

test('the largest values give a finite model', async () => {
  const examples = [{ input: [{ a: 1e12 }, { a: -1e12, b: 1e-30 }], output: ['A', 'Z'], weight: 1e9 }];
  const model = await train(chain(), examples, { C: 1e9 });
  expect(model.predict(examples[0].input)).toEqual(['A', 'Z']);
  expect(model.report.primal).toSatisfy(Number.isFinite);
});

describe('limits', () => {
  test('memory past what WebAssembly addresses is refused with numbers and a remedy', async () => {
    const structure = tagger({ labels: times(2000, String), templates: 'B:%x[0,0]' });
    const error = await failureOf(() =>
      train(structure, [{ input: times(100, String), output: times(100, String) }]),
    );
    expect(error).toBeInstanceOf(LimitError);
    expect(error.message).toMatch(/needs 1,52\d MB.*minCount.*fewer labels/);
  });

  test('a model outlives an input that is too large for it', async () => {
    const structure = tagger({ labels: times(300, String), templates: 'U:%x[0,0]\nB:%x[0,0]' });
    const model = await train(structure, [{ input: ['a', 'b'], output: ['7', '8'] }]);
    expect(await failureOf(() => model.predict(times(5000, String)))).toBeInstanceOf(LimitError);
    expect(model.predict(['a', 'b'])).toEqual(['7', '8']);
  });

  test.each([
    [{ input: times(2001, String), output: times(2001, String) }, 'more than 2000 labels'],
    [{ input: [times(257, String)], output: ['A'] }, 'the limit is 256'],
  ])('case %#', async (example, message) => {
    const error = await failureOf(() => train(tagger(), [example]));
    expect([error.code, error.message]).toEqual(['limit', expect.stringContaining(message)]);
  });
});
