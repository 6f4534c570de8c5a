import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { dependencyTree, evaluate, InputError, load, multiclass, prune, tagger, train } from '../../src';
import { seeded } from '../model/made-up';
import { customChain } from '../structures/custom-chain';
import { randomTrees } from '../structures/dependency/support';

const folder = new URL('../model/released/', import.meta.url);
const answers = Object.assign(
  {},
  ...readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => JSON.parse(readFileSync(new URL(name, folder), 'utf8'))),
);

const sizeOf = (model) => model.save().length;

/** The least budget, as its refusal gives it. */
function leastOf(model, options = {}): number {
  try {
    prune(model, { bytes: 1, ...options });
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    return Number(/at least ([\d,]+)/.exec(error.message)[1].replaceAll(',', ''));
  }
  throw new Error('a model of one byte');
}

const wordOf = (below, count) => Math.floor(count ** (below(1000) / 1000));
const spell = (id) =>
  [...(id + 30).toString(26)].map((digit) => String.fromCharCode(97 + Number.parseInt(digit, 26))).join('');

/** A word decides its tag, and words follow Zipf's law. */
function sentences(count, seed) {
  const below = seeded(seed);
  return Array.from({ length: count }, () => {
    const ids = Array.from({ length: 8 }, () => wordOf(below, 3000));
    const input = ids.map((id, at) => (at === 0 ? spell(id).toUpperCase() : spell(id)));
    return { input, output: ids.map((id) => `T${id % 6}`) };
  });
}

/** One of a label's four words among eleven that say nothing. */
function texts(count, seed) {
  const below = seeded(seed);
  return Array.from({ length: count }, () => {
    const key = below(20);
    const words = Array.from({ length: 12 }, () => spell(wordOf(below, 5000)));
    words[below(12)] = `key${spell(997 * key)}`;
    return { input: words.join(' '), output: `L${key % 5}` };
  });
}

const tagging = await train(tagger(), sentences(600, 1));
const heldOut = sentences(200, 2);

describe('every saved model with weights meets any budget from the least on', () => {
  const names = Object.keys(answers).filter((name) => !answers[name].options.kernel);
  test.each(names)('%s', (name) => {
    const code = name.includes('custom') ? customChain(['y0', 'y1', 'y2']) : undefined;
    const model = load(readFileSync(new URL(name, folder)), code);
    const [least, whole] = [leastOf(model), sizeOf(model)];
    expect(least).toBeLessThanOrEqual(whole);
    expect(() => prune(model, { bytes: least - 1 })).toThrow(/at least/);
    for (const share of [0, 0.3, 0.9, 1]) {
      const bytes = Math.floor(least + share * (whole - least));
      const saved = prune(model, { bytes }).save();
      expect(saved.length).toBeLessThanOrEqual(bytes);
      expect(load(saved, code).predict(answers[name].input)).toBeDefined();
    }
  });
});

test('a model that fits is left as it is', () => {
  expect(Buffer.compare(prune(tagging, { bytes: sizeOf(tagging) }).save(), tagging.save())).toBe(0);
});

test('a budget is used, and what is kept is near to what was there', () => {
  const keyOf = ({ attribute, previous, label }) => JSON.stringify([attribute, previous, label]);
  const before = new Map([...tagging.weights()].map((record) => [keyOf(record), record.weight]));
  const largest = Math.max(...[...tagging.weights({ top: 1 })].map(({ weight }) => Math.abs(weight)));
  let fewer = 0;
  for (const bytes of [10_000, 30_000, 90_000]) {
    const small = prune(tagging, { bytes });
    expect(sizeOf(small)).toBeLessThanOrEqual(bytes);
    expect(sizeOf(small)).toBeGreaterThan(0.9 * bytes);
    const kept = [...small.weights()];
    expect(kept.length).toBeGreaterThan(fewer);
    expect(kept.every((record) => Math.abs(record.weight - before.get(keyOf(record))) <= largest / 127)).toBe(
      true,
    );
    expect(small.report).toMatchObject({ primal: null, gap: null, certificate: 'none' });
    fewer = kept.length;
  }
});

test('a budget gives a better model than a threshold does in as many bytes', () => {
  const plain = prune(tagging, { threshold: 0.1 });
  const fitted = prune(tagging, { bytes: sizeOf(plain) });
  expect(evaluate(fitted, heldOut).accuracy).toBeGreaterThan(evaluate(plain, heldOut).accuracy);
});

test('a classifier of text loses the idf of what it drops, and keeps its key words', async () => {
  const model = await train(multiclass(), texts(1000, 1));
  const small = prune(model, { bytes: 6000 });
  expect(sizeOf(prune(model, { threshold: 1e9 }))).toBeGreaterThan(30_000);
  expect(evaluate(small, texts(200, 2)).accuracy).toBeGreaterThan(0.97);
});

test('a tagger loses the words that it has no weights for, and a parser the weights of its pruner', async () => {
  const parser = await train(dependencyTree({ order: 2 }), randomTrees(1, Array(30).fill(6), ['x', 'y']));
  for (const model of [tagging, parser])
    expect(leastOf(model)).toBeLessThan(sizeOf(prune(model, { threshold: 1e9 })) - 1000);
});

test('examples say what it cost, within the budget, and a later prune forgets that', () => {
  for (const options of [{ bytes: 8000 }, { threshold: 0.1 }, { bytes: sizeOf(tagging) }]) {
    const small = load(prune(tagging, { ...options, examples: heldOut.values() }).save());
    const [before, after] = [tagging, small].map((model) => evaluate(model, heldOut).f1);
    expect(small.report.pruning).toEqual({ figure: 'f1', before, after });
    expect(sizeOf(small)).toBeLessThanOrEqual(options.bytes ?? Infinity);
    expect(prune(small, { threshold: 0.2 }).report.pruning).toBeUndefined();
  }
  const bytes = leastOf(tagging, { examples: heldOut });
  expect(sizeOf(prune(tagging, { bytes, examples: heldOut }))).toBeLessThanOrEqual(bytes);
});

test('bad options are refused', async () => {
  for (const [options, message] of [
    [{ bytes: 9000, threshold: 1 }, /either bytes or a threshold/],
    [{ bytes: '300k' }, /bytes must be a whole number/],
    [{ byte: 9000 }, /did you mean 'bytes'/],
    [{ bytes: 9000, examples: [] }, /no examples/],
    [{ bytes: 9000, examples: 3 }, /examples must/],
    [9000, /options/],
  ])
    expect(() => prune(tagging, options)).toThrow(message);
  const points = [1, 2].map((x) => ({ input: [x], output: `L${x}` }));
  const kernel = await train(multiclass(), points, { kernel: { kind: 'rbf', gamma: 1 } });
  expect(() => prune(kernel, { bytes: 100 })).toThrow(/kernel model/);
});
