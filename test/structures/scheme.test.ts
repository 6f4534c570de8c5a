import { expect, test } from 'vitest';
import { load, tagger, train } from '../../src/index';
import { allSequences, draws, tagged, times } from './support';

const BIO = ['a/B-X b/I-X c/O', 'd/B-Y e/I-Y e/I-Y a/B-X', 'c/O d/B-Y'];
const BIOES = ['a/B-X b/I-X c/E-X d/O', 'e/S-Y a/B-Y c/E-Y', 'd/O e/S-X'];
const BILOU = BIOES.map((text) => text.replaceAll('E-', 'L-').replaceAll('S-', 'U-'));
const BMES = ['a/B b/M c/E d/S', 'e/S a/B c/E'];

test.each([
  ['BIO', BIO, /^(O |B-(.) (I-\2 )*)*$/],
  ['BIOES', BIOES, /^(O |S-. |B-(.) (I-\2 )*E-\2 )*$/],
  ['BILOU', BILOU, /^(O |U-. |B-(.) (I-\2 )*L-\2 )*$/],
  ['BMES', BMES, /^(S |B (M )*E )*$/],
])('%s: a prediction is the best of the well-formed outputs', async (_, texts, grammar) => {
  const fit = async (scheme) =>
    load(
      (await train(tagger({ templates: 'U:%x[0,0]\nB', scheme }), texts.map(tagged), { C: 10 })).save(),
      'tagger',
    );
  const [model, free] = [await fit('auto'), await fit('none')];
  const isWellFormed = (output: string[]) => grammar.test(output.map((label) => `${label} `).join(''));
  const { pick } = draws(1);
  const inputs = times(60, (i) => times(1 + (i % 3), () => pick([...'abcde'])));
  for (const input of inputs) {
    const outputs = allSequences(model.labels, input.length).filter(isWellFormed);
    const best = Math.max(...outputs.map((output) => free.score(input, output)));
    expect(model.predict(input)).toSatisfy(isWellFormed);
    expect(model.score(input, model.predict(input))).toBeCloseTo(best, 5);
  }
  expect(inputs.some((input) => !isWellFormed(free.predict(input)))).toBe(true);
});

test.each([
  ['bio', BIO],
  ['bioes', BIOES],
  ['bioes', ['a/U-X b/O']],
  ['bio', ['a/B b/I c/O']],
  ['bio', ['a/B-X b/I-X c/OTHER']],
  ['none', [...BIO, 'c/O b/I-X']],
  ['none', [...BIO, 'b/I-X']],
  ['none', [...BIO, 'a/B-X b/I-Y']],
  ['none', [...BIOES, 'a/B-X']],
  ['none', ['a/NOUN b/VERB']],
  ['none', ['a/NAME b/S-CORP']],
  ['none', ['a/B b/M']],
])('auto comes to %s for %j', async (scheme, texts) => {
  expect((await train(tagger(), texts.map(tagged))).options.scheme).toBe(scheme);
});

test('a declared scheme holds even if the data breaks it', async () => {
  const examples = ['b/I-X', 'b/I-X', 'a/B-X c/O'].map(tagged);
  expect((await train(tagger(), examples)).predict(['b'])).toEqual(['I-X']);
  expect((await train(tagger({ scheme: 'bio' }), examples)).predict(['b'])).not.toEqual(['I-X']);
});

test.each([
  ['bioes', BIO],
  ['bio', ['a/I-X b/O']],
])('%s is refused where it would forbid every chunk', async (scheme, texts) => {
  await expect(train(tagger({ scheme }), texts.map(tagged))).rejects.toThrow('would forbid every chunk');
});
