import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { chain, evaluate, load, tagger, train } from '../../src/index';
import { draws, failureOf, times } from './support';

const sparse = await train(chain(), [{ input: [['a'], ['b']], output: ['A', 'Z'] }]);

test.each([
  [['a', 'b', 'a'], 'a=1 b=1 a=1'],
  [{ k: 'v', empty: '' }, 'k:v=1 empty:=1'],
  [{ k: ['x', 'y'] }, 'k:x=1 k:y=1'],
  [{ k: -2.5, yes: true, no: false, zero: 0 }, 'yes=1 k=-2.5'],
  [{ p: { k: 'v', q: { n: 3, list: ['x'] } } }, 'p:k:v=1 p:q:list:x=1 p:q:n=3'],
  [{ a: null, b: undefined, c: [], d: {}, e: new Float32Array() }, ''],
  [JSON.parse('{"__proto__": "😀\\n"}'), '__proto__:😀\n=1'],
  [Object.assign(Object.create(null), { k: 'v' }), 'k:v=1'],
  [runInNewContext('({ k: ["v"] })'), 'k:v=1'],
  [null, ''],
])('the attributes of %j', (features, expected) => {
  const found = sparse.attributes([features]).map(({ attribute, value }) => `${attribute}=${value}`);
  expect(found.join(' ')).toBe(expected);
});

test('repeats add up, and unknown attributes are ignored', () => {
  const score = (features: object) => sparse.score([features], ['A']);
  const weight = score(['a']) - score([]);
  expect(weight).toBeGreaterThan(0.01);
  expect(score(['a', 'a', 'new']) - score([])).toBeCloseTo(2 * weight, 6);
  expect(score({ a: -3 }) - score([])).toBeCloseTo(-3 * weight, 6);
});

describe.each([
  [3, 0],
  [3, 0.7],
  [40, 0.3],
])('with %i labels and a share %f of zeros, every form of a vector', (labelCount, zeros) => {
  const { uniform, below } = draws(labelCount);
  const vector = () => times(7, () => (uniform() < zeros ? 0 : below(9) - 4));
  const data = times(20, () => times(1 + below(4), vector)).map((input) => ({
    input,
    output: input.map(() => `y${below(labelCount)}`),
  }));
  const named = (values: number[]) => Object.fromEntries(values.map((value, i) => [`f${i}`, value]));
  const fit = (form: (values: number[]) => object) =>
    train(
      chain(),
      data.map(({ input, output }) => ({ input: input.map(form), output })),
      { tolerance: 1e-5, maxPasses: 20_000, C: 0.02 },
    );

  test.each([
    ['an array', (v) => v],
    ['a Float64Array', (v) => Float64Array.from(v)],
    ['an Int8Array', (v) => Int8Array.from(v)],
    ['mixed', (v) => ({ ...named(v.slice(0, 2)), rest: Float32Array.from(v.slice(2)) })],
    [
      'two vectors, in either order',
      (v) =>
        v[0] > 0 ? { a: v.slice(0, 3), n: { b: v.slice(3) } } : { n: { b: v.slice(3) }, a: v.slice(0, 3) },
    ],
  ])('gives the optimum of named values: %s', async (_, form) => {
    const [reference, model] = [await fit(named), load((await fit(form)).save(), 'chain')];
    expect(model.report.primal / reference.report.primal).toBeCloseTo(1, 4);
    for (const { input, output } of data)
      expect(model.score(input.map(form), output)).toBeCloseTo(reference.score(input.map(named), output), 1);
  });
});

test('without the bias, nothing scores 0', async () => {
  const examples = times(3, () => ({ input: [['a']], output: ['A'] }));
  const scoreOfNothing = async (bias: boolean) =>
    (await train(chain({ bias, labels: ['A', 'Z'] }), examples)).score([[]], ['A']);
  expect(await scoreOfNothing(false)).toBe(0);
  expect(await scoreOfNothing(true)).toBeGreaterThan(0);
});

describe('embeddings on tokens', async () => {
  const { uniform, below } = draws(3);
  // Every word is new, so only its vector tells its label.
  const examples = times(80, () => {
    const output = times(5, () => (below(2) ? 'up' : 'down'));
    const input = output.map((label) => ({
      text: `w${below(1e9)}`,
      features: Float32Array.of(uniform(), (label === 'up' ? 2 : -2) + uniform(), uniform()),
    }));
    return { input, output };
  });
  const model = load((await train(tagger(), examples.slice(0, 40))).save(), 'tagger');

  test('decide where the text cannot', () => {
    expect(evaluate(model, examples.slice(40)).accuracy).toBe(1);
  });

  test.each([
    ['word', 'position 1: the dense vector of width 3 is missing'],
    [{ text: 'word', features: [1, 2] }, 'position 1: the dense vector has width 2, not 3'],
    [{ text: 'word', features: [1, Infinity, 2] }, 'position 1: item 1 of the dense vector'],
  ])('%j is refused and leaves no trace', async (token, message) => {
    const { input, output } = examples[0];
    const before = model.score(input, output);
    expect((await failureOf(() => model.predict([input[0], token]))).message).toContain(message);
    expect(model.score(input, output)).toBe(before);
  });
});

test('the forms of a token are alike, and its features apply at its position', async () => {
  const model = await train(tagger({ templates: 'U:%x[0,0]/%x[0,1]' }), [
    { input: [['a', 'x'], { text: 'b', columns: ['y'], features: { listed: true } }], output: ['A', 'Z'] },
  ]);
  expect(model.attributes([{ text: 'a', columns: ['x'], features: ['listed'] }, ['a', 'x']])).toEqual([
    { position: 0, attribute: 'U:a/x', value: 1 },
    { position: 0, attribute: 'listed', value: 1 },
    { position: 1, attribute: 'U:a/x', value: 1 },
  ]);
  expect(model.predict([{ text: 'c', columns: ['z'], features: ['listed'] }])).toEqual(['Z']);
});
