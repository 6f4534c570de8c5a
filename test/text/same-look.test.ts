import { describe, expect, test } from 'vitest';
import { dependencyTree, evaluate, extractor, grammar, load, tagger, tokenize, train } from '../../src/index';
import { readModelFile, writeModelFile } from '../../src/model/file/container';
import { definitionOf } from '../../src/structures/kinds';
import { normalForm } from '../../src/text/normal-form';
import { draws, times } from '../structures/support';

const MARKS = [...'\u200e\u200f\u200b\u200c\u200d\xad\ufeff\ufe0f\u2060\u2066\u061c\u3164\u{e0100}'];
const { pick } = draws(5);

/** The same text to the eye: decomposed, with other spaces, and with marks anywhere. */
const disguise = (text: string) =>
  ['', ...text.normalize('NFD').replaceAll(' ', '\xa0')]
    .map((unit) => unit + pick(['', pick(MARKS)]))
    .join('');

const WORDS = ['phở', 'phố', '서울', 'été', 'reading', 'میروم', '12', '東', '.'];
const sentences = times(40, () => times(4, () => pick(WORDS)));
const labelOf = (word: string) => `L${WORDS.indexOf(word) % 4}`;
const marked = (words: string[], gap = ' ') => {
  let end = -gap.length;
  const output = words.map((word) => {
    const start = end + gap.length;
    end = start + word.length;
    return { start, end, label: labelOf(normalForm(word)), text: normalForm(word) };
  });
  return { input: words.join(gap), output };
};

describe('tokenize', () => {
  test.each(['words', 'whitespace'] as const)('%s finds the same tokens, in place', (tokenizer) => {
    for (const text of times(200, () => times(8, () => pick([...WORDS, ' ', ' ', '𠮷'])).join(''))) {
      const given = disguise(text);
      const tokens = tokenize(given, { tokenizer });
      expect(tokens.map((token) => normalForm(token.text))).toEqual(
        tokenize(text, { tokenizer }).map((token) => token.text),
      );
      for (const token of tokens) expect(given.slice(token.start, token.end)).toBe(token.text);
    }
  });

  test('a token has selectors and inner joiners, but no other mark at its edges', () => {
    const texts = ['❤\ufe0f', '👩\u200d🚀', 'می\u200cروم'];
    expect(tokenize(`\u200f${texts.join('\u200e \ufeff')}\u200b`).map(({ text }) => text)).toEqual(texts);
  });
});

test('an extractor learns from spans with marks at their edges, and finds them', async () => {
  const disguised = sentences.map((words) => marked(words.map(disguise), '\u202f'));
  const model = await train(extractor(), disguised);
  const plain = await train(
    extractor(),
    sentences.map((words) => marked(words)),
  );
  expect(model.save()).toEqual(plain.save());
  expect(evaluate(plain, disguised).f1).toBe(1);
});

const tagged = (input: string[]) => ({ input, output: input.map(labelOf) });
const parsed = (input: string[]) => ({ input, output: { heads: input.map((_, at) => at) } });
const bracketed = (input: string[]) => ({
  input,
  output: { label: 'S', children: input.map((word) => ({ label: labelOf(word), children: [word] })) },
});

test.each([
  ['tagger', tagger(), tagged],
  ['tagger with templates', tagger({ templates: 'U:%x[0,0]/%x[1,0]\nB' }), tagged],
  ['dependencyTree', dependencyTree(), parsed],
  ['second-order dependencyTree', dependencyTree({ order: 2 }), parsed],
  ['grammar', grammar(), bracketed],
])('a %s gives the same model and scores', async (_, structure, exampleOf) => {
  const examples = sentences.map(exampleOf);
  const disguised = examples.map(({ input, output }) => ({ input: input.map(disguise), output }));
  const model = load((await train(structure, examples)).save());
  expect((await train(structure, disguised)).save()).toEqual(model.save());
  examples.forEach(({ input, output }, at) => {
    expect(model.score(disguised[at].input, output)).toBe(model.score(input, output));
  });
});

test('%lower takes the dotted capital I for i', async () => {
  const model = await train(tagger({ templates: 'U:%lower[0,0]' }), [tagged(['a'])]);
  expect(model.attributes(['İZMİR'])[0].attribute).toBe('U:izmir');
});

test('a model without the normal form reads text as given, also when it is adapted', async () => {
  const structure = extractor({ templates: 'U:%lower[0,0]' });
  const examples = [marked(['phở', '12'])];
  const file = readModelFile((await train(structure, examples)).save(), definitionOf);
  const { normalForm: _, ...schema } = file.header.schema;
  const old = load(writeModelFile({ ...file, header: { ...file.header, schema } }), 'extractor');
  for (const model of [old, await train(structure, examples, { adapt: old })]) {
    const attributes = model.attributes('İe\u0301\u200bb\u200e').map(({ attribute }) => attribute);
    expect(attributes).toEqual(['U:i\u0307e\u0301', 'U:b', 'U:\u200e']);
  }
});
