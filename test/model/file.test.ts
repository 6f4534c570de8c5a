import { describe, expect, test } from 'vitest';
import { chain, load, ModelError, multiclass, tagger, train } from '../../src/index';
import { failureOf, recipes } from '../structures/support';
import {
  bucketOf,
  f32,
  fileOf,
  mapOf,
  numbers,
  oldFileOf,
  outcomeOf,
  sealed,
  textOf,
  xxh32,
} from './by-hand';

const model = await train(tagger({ templates: 'U:%x[0,0]\nB\nB:%suffix[0,0,1]' }), recipes);
const bytes = model.save();

describe('a round trip', () => {
  const padded = new Uint8Array([9, ...bytes, 9]);
  const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
  shared.set(bytes);

  test.each([
    ['a Uint8Array', bytes],
    ['an ArrayBuffer', bytes.buffer],
    ['a SharedArrayBuffer', shared.buffer],
    ['a Buffer', Buffer.from(bytes)],
    ['a view at an odd offset', padded.subarray(1, -1)],
    ['a DataView', new DataView(padded.buffer, 1, bytes.length)],
  ])('through %s keeps everything', (_, source) => {
    const loaded = load(source, 'tagger');
    expect({ ...loaded }).toEqual({ ...model });
    expect(loaded.save()).toEqual(bytes);
    for (const { input, output } of recipes)
      expect(loaded.score(input, output)).toBe(model.score(input, output));
  });

  test('keeps a large model whole, before and after use and after a failure', async () => {
    const examples = Array.from({ length: 9000 }, (_, i) => ({
      input: [`w${i}`, `v${i}`],
      output: [`${i % 7}`, 'x'],
    }));
    const saved = (await train(tagger(), examples, { maxPasses: 1 })).save();
    const source = saved.slice();
    const loaded = load(source, 'tagger');
    source.fill(0);
    expect(saved.length).toBeGreaterThan(2 ** 18);
    expect(Buffer.from(loaded.save()).equals(saved)).toBe(true);
    const best = loaded.nBest(['w3', 'v3'], 2);
    expect(() => loaded.nBest(['w3'], -1)).toThrow('whole number');
    expect(loaded.nBest(['w3', 'v3'], 2)).toEqual(best);
    expect(Buffer.from(loaded.save()).equals(saved)).toBe(true);
  });

  test('shares no memory with the caller', () => {
    const source = Buffer.from(bytes);
    const loaded = load(source);
    source.fill(0);
    loaded.save().fill(0);
    expect(loaded.save()).toEqual(bytes);
    expect(() => (loaded.labels as string[]).push('x')).toThrow(TypeError);
  });
});

describe('names made to fall in one bucket', () => {
  async function expectAllKept(names: string[]) {
    const examples = names.map((name, index) => ({ input: [name], output: `y${index % 2}` }));
    const { predict } = load((await train(multiclass(), examples)).save(), 'multiclass');
    expect(examples.filter(({ input, output }) => predict(input) !== output)).toEqual([]);
  }

  test('by changes that cancel in a hash of one round', async () => {
    // Their bytes differ in bit 63 of one word, and in bits 31 and 63 of the next.
    const twins = ['aaaaaaaA\x01aaA\x01aaA\x01aaaaaaa', 'aaaaaaaÁaaÁaaÁaaaaaaa'];
    const nameOf = (bits: number) => Array.from({ length: 7 }, (_, bit) => twins[(bits >> bit) & 1]).join('');
    await expectAllKept(Array.from({ length: 128 }, (_, bits) => nameOf(bits)));
  });

  test('by a search, for each of the counts of buckets that are tried first', async () => {
    const names: string[] = [];
    for (let count = 20, next = 0; count < 23; count++) {
      for (const end = names.length + 65; names.length < end; next++)
        if (bucketOf(textOf(`n${next}`), count) === 0) names.push(`n${next}`);
    }
    await expectAllKept(names);
  });
});

describe('version 2, written by hand', () => {
  const templates = 'Ua:%x[0,0]\nUb:%x[-1,0]/%x[0,0]\nUc:%x[1,0]!\nB';
  const header = {
    structure: { kind: 'tagger', options: { scheme: 'auto' } },
    schema: { labels: ['X', 'Y'], dense: [], columns: 1, resolved: { scheme: 'none', templates } },
    training: {},
    report: null,
  };
  const spelled = (text: string) => [2 * textOf(text).length, ...textOf(text)];
  const head = (weightBytes: number, scale: number) => [weightBytes, 0, 47, 0, ...f32(scale)];
  const nodes = [
    head(1, 0.5),
    [0], // the constant
    mapOf([[textOf('é'), [4, 6, 1]]]), // a feature: 6 for state 1
    mapOf([[textOf('tea'), [1]]]), // piece 0
    mapOf([
      [[1], [4 * 6 + 2, 0, 2, 0, 0, 256 - 4, 8]], // "tea": the row of Uc, and then that of Ua
      [spelled('\ud800'), [4, 100, 5]],
    ]),
    mapOf([
      [
        [...spelled('a'), ...spelled('b'), 1],
        [4, 20, 0],
      ],
    ]), // "a/b/tea"
  ].flat();
  const edges = [head(2, 1), [0], mapOf([]), mapOf([]), mapOf([[[0], [4, 0xe8, 3, 4]]])].flat(); // from Y to X

  test('means what the docs say', () => {
    const loaded = load(fileOf(header, { table0: nodes, table1: edges }), 'tagger');
    expect(loaded.score(['tea'], ['X'])).toBe(-2);
    expect(loaded.score([{ text: '\ud800', features: { é: 2 } }], ['Y'])).toBe(50 + 6);
    expect(loaded.score(['a/b', 'tea'], ['Y', 'X'])).toBe(1 + 1000 - 2 + 10);
    expect(loaded.score(['a', 'b/tea'], ['X', 'X'])).toBe(10);
    expect(
      [...loaded.weights()].map(({ attribute, label, weight }) => `${attribute} ${label} ${weight}`),
    ).toEqual([
      'Ua:tea X -2',
      'Ua:tea Y 4',
      'Ua:\ud800 Y 50',
      'Ub:a/b/tea X 10',
      'Uc:tea! Y 1',
      'é Y 3',
      'B X 1000',
    ]);
  });

  test('cannot ask for memory with more dense components than it has bytes', () => {
    const schema = { ...header.schema, dense: [{ name: 'v', width: 2 ** 24 }] };
    expect(() => load(fileOf({ ...header, schema }, { table0: nodes, table1: edges }))).toThrow('too short');
  });

  test('is at fault itself if it has more labels than any training takes', () => {
    const schema = { ...header.schema, labels: Array.from({ length: 2001 }, (_, index) => `y${index}`) };
    const file = fileOf({ ...header, schema }, { table0: nodes, table1: edges });
    expect(() => load(file).predict(['tea'])).toThrow(ModelError);
  });

  test('has the checksum XXH32', () => {
    // The published value for this text, which has 39 bytes.
    expect(xxh32(Buffer.from('Nobody inspects the spammish repetition'))).toBe(0xe2293b2f);
    expect(sealed(bytes.subarray(0, -4))).toEqual(Buffer.from(bytes));
  });

  const withEdges = (block: number[]) => ({
    table0: nodes,
    table1: [head(4, 1), [0], mapOf([]), mapOf([]), mapOf([[[0], block]])].flat(),
  });

  test.each([
    ['an unknown section', { table0: nodes, table1: edges, extra: [] }, 'unknown section "extra"'],
    ['a missing section', { table0: nodes }, 'lacks the section "table1"'],
    ['an empty section', { table0: nodes, table1: [] }, 'damaged'],
    ['a missing window', { table0: nodes, table1: [head(4, 1), [0], mapOf([])].flat() }, 'damaged'],
    ['a weight that is NaN', withEdges([6, ...f32(Number.NaN)]), 'damaged'],
    ['an endless weight', withEdges([6, ...f32(-Infinity)]), 'damaged'],
    ['more weights than states', withEdges([...numbers(4 * 9 + 2), ...Array(36).fill(0)]), 'damaged'],
    ['a block that runs past the end', withEdges([4 * 8 + 2]), 'damaged'],
  ])('with %s is refused', async (_, sections, message) => {
    const error = await failureOf(() => load(fileOf(header, sections)).predict(['a', 'b']));
    expect([error.code, error.message]).toEqual(['model', expect.stringContaining(message)]);
  });
});

describe('version 1, written by hand', () => {
  const header = {
    structure: { kind: 'chain', options: { scheme: 'auto', bias: true } },
    schema: { labels: ['X', 'Y', 'Z'], dense: [{ name: 'v', width: 1 }], resolved: { scheme: 'none' } },
    training: {},
    report: null,
  };
  const nodes = [
    [2], // two named rows
    [6, ...f32(1), ...f32(2), ...f32(3)], // the constant: every state
    [2, 2, ...f32(0.5)], // the vector's component: state 2
    [0, 2, 97, 98, 4, 0, ...f32(10), 1, ...f32(30)], // "ab": states 0 and 2
    [1, 1, 0xe9, 0x01, 5], // "aé": as row 2
  ].flat();
  const edges = [0, 2, 5, ...f32(100)]; // from Y to Z

  test('means what the docs say', () => {
    const loaded = load(oldFileOf(header, [nodes, edges]), 'chain');
    expect(loaded.score([{ v: [4] }], ['Z'])).toBe(3 + 2);
    expect(loaded.score([{ v: [0], ab: 1, aé: 2 }], ['Z'])).toBe(3 + 30 + 60);
    expect(loaded.score([{ v: [0], ab: 1 }, { v: [0] }], ['Y', 'Z'])).toBe(2 + 3 + 100);
  });

  const named = (...names: number[][]) => [names.length, 0, 0, ...names.flatMap((name) => [...name, 0])];

  test('may have names of any length and alphabet', () => {
    const names = [1, 15, 16, 17, 40].flatMap((length) =>
      ['x', 'é'].map((last) => `${length}`.padEnd(length - 1, '.').slice(0, length - 1) + last),
    );
    const units = (name: string) =>
      [...name].flatMap((unit) => (unit === 'é' ? [0xe9, 1] : unit.charCodeAt(0)));
    const rows = names
      .sort()
      .flatMap((name, index) => [0, name.length, ...units(name), 2, 0, ...f32(index + 1)]);
    const loaded = load(oldFileOf(header, [[names.length, 0, 0, ...rows], edges]), 'chain');
    const scores = names.map((name) => loaded.score([{ v: [0], [name]: 1 }], ['X']));
    expect(scores).toEqual(names.map((_, index) => index + 1));
  });

  test.each([
    ['names out of order', oldFileOf(header, [named([0, 1, 98], [0, 1, 97]), edges]), 'damaged'],
    ['a name twice', oldFileOf(header, [named([0, 2, 97, 98], [1, 1, 98]), edges]), 'damaged'],
    ['a name twice, all shared', oldFileOf(header, [named([0, 1, 97], [1, 0]), edges]), 'damaged'],
    ['a name that runs past the end', oldFileOf(header, [[1, 0, 0, 0, 3, 97, 98], edges]), 'damaged'],
    ['a later version', oldFileOf(header, [nodes, edges], 3), 'upgrade maxmargin'],
    ['an unknown key', oldFileOf({ ...header, kernel: 1 }, [nodes, edges]), 'unknown key "kernel"'],
    ['an unknown kind', oldFileOf({ ...header, structure: { kind: 'new' } }, [nodes, edges]), '"new"'],
    ['a missing section', oldFileOf(header, [nodes]), 'section'],
    ['a weight that is NaN', oldFileOf(header, [nodes, [0, 2, 5, ...f32(Number.NaN)]]), 'damaged'],
    ['a state past the last', oldFileOf(header, [nodes, [0, 2, 9, ...f32(1)]]), 'damaged'],
    ['a huge count', oldFileOf(header, [nodes, [255, 255, 255, 255, 7, 0]]), 'damaged'],
  ])('with %s is refused', async (_, file, message) => {
    const error = await failureOf(() => load(file).predict([{ v: [0] }]));
    expect([error.code, error.message]).toEqual(['model', expect.stringContaining(message)]);
  });
});

describe('damage', () => {
  test('every truncation is refused, and so is an added byte', () => {
    for (let length = 0; length < bytes.length; length++)
      expect(() => load(bytes.subarray(0, length))).toThrow(length < 4 ? ModelError : /truncated/);
    expect(() => load(new Uint8Array([...bytes, 10]))).toThrow('damaged');
  });

  test('a change to any one byte is refused', () => {
    const outcomes = new Set();
    for (let at = 0; at < bytes.length; at++)
      for (const flip of [1, 2, 4, 8, 16, 32, 64, 128, 255])
        outcomes.add(outcomeOf(() => load(bytes.with(at, bytes[at] ^ flip))));
    expect([...outcomes]).toEqual(['model']);
  });

  test('behind a right checksum gives a result or a typed error', () => {
    const outcomes = new Set();
    for (let at = 0; at < bytes.length - 4; at++) {
      for (const flip of [1, 6, 128]) {
        const file = sealed(bytes.slice(0, -4).with(at, bytes[at] ^ flip));
        outcomes.add(outcomeOf(() => load(file).predict(recipes[3].input)));
      }
    }
    outcomes.delete('input');
    expect(outcomes).toEqual(new Set(['model', 'works']));
  });
});

test.each([
  [() => load('model.bin'), 'takes the bytes'],
  [() => load(Buffer.from('<!doctype html><title>404</title>')), 'not a maxmargin model'],
  [() => load(Buffer.from('lCRF and so on')), 'importCrfsuite'],
  [() => load(bytes, 'chain'), 'a "tagger" model, not "chain"'],
  [() => load(bytes, chain()), 'a "tagger" model, not "chain"'],
  [() => load(bytes, tagger({ labels: ['QTY', 'NAME'] })), 'the label "UNIT"'],
])('load names a wrong argument, case %#', async (work, message) => {
  const error = await failureOf(work);
  expect([error.code, error.message]).toEqual(['model', expect.stringContaining(message)]);
});
