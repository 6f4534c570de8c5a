import { describe, expect, test } from 'vitest';
import { evaluate, load, multiclass, multilabel, prune, train } from '../../../src/index';
import { draws, times } from '../support';
import { tickets } from './tickets';

/** The formula of docs/classifying.md, for lower-case words between single spaces. */
function blocksOf(text: string): string[][] {
  const words = text.split(' ');
  const pairs = [1, 2].flatMap((step) => words.slice(step).map((word, at) => `${words[at]} ${word}`));
  const pieces = words.flatMap((word) => {
    const padded = [...`<${word}>`];
    return [2, 3, 4]
      .flatMap((size) =>
        times(Math.max(0, padded.length - size + 1), (at) => padded.slice(at, at + size).join('')),
      )
      .filter((piece) => piece !== `<${word}>`)
      .map((piece) => `*${piece}*`.replace('*<', '').replace('>*', ''));
  });
  return [[...words, ...pairs, `^${words[0]}`, `${words.at(-1)}$`], pieces];
}

function tfIdf(corpus: readonly string[], text: string): Map<string, number> {
  const documents = corpus.map((each) => new Set(blocksOf(each).flat()));
  const entries = blocksOf(text).flatMap((block) => {
    const raw = [...new Set(block)].map((ngram) => {
      const frequency = Math.max(1, documents.filter((document) => document.has(ngram)).length);
      const idf = 1 + Math.log((1 + corpus.length) / (1 + frequency));
      return [ngram, (1 + Math.log(block.filter((each) => each === ngram).length)) * idf] as const;
    });
    const norm = Math.SQRT2 * Math.hypot(...raw.map(([, value]) => value));
    return raw.map(([ngram, value]) => [ngram, value / norm] as const);
  });
  return new Map(entries);
}

const examples = tickets(40);
const model = await train(multiclass(), examples);
const namesOf = (text: string) => model.attributes(text).map(({ attribute }) => attribute);

describe('the attributes of a text', () => {
  test.each(['i need a refund', 'refund refund banana', 'x', 'naïve 𐐨𐐩𐐪𐐫 error'])(
    'of "%s" follow the formula',
    (text) => {
      const expected = tfIdf(
        examples.map(({ input }) => input),
        text,
      );
      const attributes = load(model.save(), 'multiclass').attributes(text);
      expect(attributes.map(({ attribute }) => attribute).sort()).toEqual([...expected.keys()].sort());
      for (const { attribute, value } of attributes)
        expect(value).toBeCloseTo(expected.get(attribute) as number, 6);
    },
  );

  test('are those that the score and explain use', () => {
    const text = 'we need our refund, banana';
    const weights = new Map(
      [...model.weights({ label: 'billing' })].map((each) => [each.attribute, each.weight]),
    );
    const score = model
      .attributes(text)
      .reduce(
        (sum, { attribute, value }) => sum + value * (weights.get(attribute) ?? 0),
        weights.get(null) ?? 0,
      );
    expect(model.score(text, 'billing')).toBeCloseTo(score, 5);
    expect(model.explain(text)[0].attribute).toBe('refund');
  });

  test('are characters, pairs and triples in a script without spaces', () => {
    expect(namesOf('请退款').sort()).toEqual(
      ['请', '退', '款', '请退', '退款', '请退款', '^请', '款$'].sort(),
    );
  });

  test('are the same for texts that look the same', () => {
    expect(model.attributes('  CAFE\u0301\u00a0re\u00adfund\r\nSTRASSE ')).toEqual(
      model.attributes('café refund straße'),
    );
  });

  test('keep their values when weights are pruned', () => {
    const pruned = prune(model, { threshold: Math.abs([...model.weights({ top: 80 })][79].weight) });
    const kept = load(pruned.save(), 'multiclass').explain('i need a refund');
    const values = new Map(model.attributes('i need a refund').map((each) => [each.attribute, each.value]));
    expect(kept.filter(({ attribute }) => attribute !== null).length).toBeGreaterThan(0);
    for (const { attribute, value } of kept)
      expect(value).toBe(attribute === null ? 1 : values.get(attribute));
  });

  test('do not depend on the texts read before', () => {
    const { below } = draws(3);
    const before = model.score('i need a refund', 'billing');
    // More n-grams than the cache holds.
    model.predict(times(400_000, () => String.fromCharCode(0x4e00 + below(20_000))).join(''));
    expect(model.score('i need a refund', 'billing')).toBe(before);
  });
});

test.each([
  ['Chinese', '我们今天想要请问这个东西为什么还是', ['退款', '款退']],
  ['Japanese', 'これはですがのでしょうかを', ['へんきん', 'きんへん']],
  ['Thai', 'ขอบคณมากนะครบวนนเรา', ['คืนเงิน', 'แอปค้าง']],
])('%s is learned without spaces', async (_, fillers, cues) => {
  const { pick } = draws(5);
  const filler = () => times(8, () => pick([...fillers])).join('');
  const rows = times(300, (at) => ({
    input: { note: filler() + cues[at % 2] + filler() },
    output: `y${at % 2}`,
  }));
  const trained = await train(multiclass(), rows.slice(0, 200));
  expect(trained.options.text).toEqual(['note']);
  expect(evaluate(trained, rows.slice(200)).accuracy).toBeGreaterThan(0.95);
});

test('a word that was never seen is known by its parts', () => {
  expect(['Refunded?', 'it crashed'].map((text) => model.predict(text))).toEqual(['billing', 'bug']);
});

test('an empty text has no attributes, and gets the commonest label', async () => {
  const empty = times(6, () => ({ input: '', output: 'billing' }));
  const trained = await train(multiclass(), [...examples, ...empty]);
  for (const text of ['', ' \n', '\u200b', null]) {
    expect(trained.attributes(text)).toEqual([]);
    expect(trained.predict(text)).toBe('billing');
  }
});

test('a text of megabytes, or one word as long, leaves the model small', async () => {
  const long = [
    { input: 'we need our refund '.repeat(100_000), output: 'billing' },
    { input: 'z'.repeat(2_000_000), output: 'bug' },
  ];
  const trained = await train(multiclass(), [...examples, ...long]);
  expect(trained.save().length).toBeLessThan(model.save().length + 2000);
  expect(trained.predict(long[0].input)).toBe('billing');
});

test.each(['none', 'tree', 'all'] as const)('multilabel reads text with edges: %s', async (edges) => {
  const rows = tickets(200).map(({ input, output }, at) =>
    at % 3 ? { input, output: [output] } : { input: `${input} asap`, output: [output, 'urgent'] },
  );
  const trained = load((await train(multilabel({ edges }), rows)).save(), 'multilabel');
  expect(trained.predict('we need our refund asap')).toEqual(['billing', 'urgent']);
  expect(trained.predict('our screen freezes very much')).toEqual(['bug']);
});
