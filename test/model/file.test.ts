import { crc32 } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { chain, load, MaxMarginError, ModelError, tagger, train } from '../../src/index';
import { failureOf, recipes } from '../structures/support';

const model = await train(tagger({ templates: 'U:%x[0,0]\nB\nB:%suffix[0,0,1]' }), recipes);
const bytes = model.save();

const u32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const f32 = (value: number) => [...new Uint8Array(Float32Array.of(value).buffer)];
const sealed = (body: Uint8Array) => Buffer.concat([body, u32(crc32(body))]);

/** A file as docs/model-files.md lays it out. */
function fileOf(header: unknown, sections: number[][], version = 1) {
  const blocks = [Buffer.from(JSON.stringify(header)), ...sections.map((section) => Buffer.from(section))];
  const body = Buffer.concat(blocks.flatMap((block) => [u32(block.length), block]));
  return sealed(Buffer.concat([Buffer.from('MXMG'), u32(version), u32(body.length + 16), body]));
}

function outcomeOf(work: () => unknown) {
  try {
    work();
    return 'works';
  } catch (error) {
    return error instanceof MaxMarginError ? error.code : error;
  }
}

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

  test('shares no memory with the caller', () => {
    const source = Buffer.from(bytes);
    const loaded = load(source);
    source.fill(0);
    loaded.save().fill(0);
    expect(loaded.save()).toEqual(bytes);
    expect(() => (loaded.labels as string[]).push('x')).toThrow(TypeError);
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
    const loaded = load(fileOf(header, [nodes, edges]), 'chain');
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
    const loaded = load(fileOf(header, [[names.length, 0, 0, ...rows], edges]), 'chain');
    const scores = names.map((name) => loaded.score([{ v: [0], [name]: 1 }], ['X']));
    expect(scores).toEqual(names.map((_, index) => index + 1));
  });

  test.each([
    ['names out of order', fileOf(header, [named([0, 1, 98], [0, 1, 97]), edges]), 'damaged'],
    ['a name twice', fileOf(header, [named([0, 2, 97, 98], [1, 1, 98]), edges]), 'damaged'],
    ['a name twice, all shared', fileOf(header, [named([0, 1, 97], [1, 0]), edges]), 'damaged'],
    ['a name that runs past the end', fileOf(header, [[1, 0, 0, 0, 3, 97, 98], edges]), 'damaged'],
    ['a later version', fileOf(header, [nodes, edges], 2), 'upgrade maxmargin'],
    ['an unknown key', fileOf({ ...header, kernel: 1 }, [nodes, edges]), 'unknown key "kernel"'],
    ['an unknown kind', fileOf({ ...header, structure: { kind: 'new' } }, [nodes, edges]), '"new"'],
    ['a missing section', fileOf(header, [nodes]), 'section'],
    ['a weight that is NaN', fileOf(header, [nodes, [0, 2, 5, ...f32(Number.NaN)]]), 'damaged'],
    ['a state past the last', fileOf(header, [nodes, [0, 2, 9, ...f32(1)]]), 'damaged'],
    ['a huge count', fileOf(header, [nodes, [255, 255, 255, 255, 7, 0]]), 'damaged'],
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
