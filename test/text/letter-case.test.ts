import { describe, expect, test } from 'vitest';
import { calibrate, crossValidate, evaluate, extractor, load, prune, tagger, train } from '../../src/index';
import { draws, failureOf, times } from '../structures/support';

const { pick } = draws(3);
const COMMON = 'they sent their report after lunch with some notes about this plan'.split(' ');
const newName = () => pick([...'BDKMŠ']) + times(5, () => pick([...'aeiolnrté'])).join('');

/** Only its capital shows where the name is, and no name comes twice. */
function sentence() {
  const input = times(7, () => pick(COMMON));
  const at = pick([0, 1, 2, 3, 4, 5, 6]);
  input[at] = newName();
  return { input, output: input.map((_, i): string => (i === at ? 'B-PER' : 'O')) };
}
type Sentence = ReturnType<typeof sentence>;

const recased = (list: Sentence[], change: (word: string) => string) =>
  list.map(({ input, output }) => ({ input: input.map(change), output }));
const lower = (word: string) => word.toLowerCase();
const upper = (word: string) => word.toUpperCase();
const title = (word: string) => upper(word[0]) + word.slice(1);

function asText({ input, output }: Sentence) {
  const name = input[output.indexOf('B-PER')];
  const start = input.join(' ').indexOf(name);
  return { input: input.join(' '), output: [{ start, end: start + name.length, label: 'PER' }] };
}

const [examples, unseen] = [times(120, sentence), times(40, sentence)];
const model = load((await train(tagger(), examples)).save(), 'tagger');
const isCaseless = ({ attribute }: { attribute: string | null }) => attribute?.startsWith('caseless:');

test.each([lower, upper, title])('new names are found in another case, %#', async (change) => {
  expect(evaluate(model, recased(unseen, change)).f1).toBeGreaterThan(0.95);
  const spans = await train(extractor(), examples.map(asText));
  expect(evaluate(spans, recased(unseen, change).map(asText)).f1).toBeGreaterThan(0.95);
});

test('the weights for cased text are those of the same templates alone', async () => {
  const options = { C: 0.1, tolerance: 1e-5 };
  const both = await train(tagger(), examples, options);
  const plain = await train(tagger({ templates: both.options.templates }), examples, options);
  expect([...plain.weights()].some(isCaseless)).toBe(false);
  for (const { input, output } of unseen)
    expect(both.score(input, output)).toBeCloseTo(plain.score(input, output), 1);
});

test.each([
  ['they sent Mira', false],
  ['Mira Balor Kenta', false],
  ['12 東京', false],
  ['they sent mira', true],
  ['THEY SENT STRAßE', true],
  ['Mira Sent a Report', true],
])('%s takes one set of weights, caseless: %s', (text, expected) => {
  const input = text.split(' ');
  const used = [...model.attributes(input), ...model.explain(input)];
  expect(new Set(used.map(isCaseless))).toEqual(new Set([expected]));
  const [{ output, score }] = model.nBest(input, 1);
  expect(output).toEqual(model.predict(input));
  expect(model.score(input, output)).toBeCloseTo(score, 4);
});

test.each([lower, upper])(
  'data in one case pays for no second set, and takes any case, %#',
  async (change) => {
    const single = await train(tagger(), recased(examples, change));
    expect([...single.weights()].some(isCaseless)).toBe(false);
    for (const { input } of unseen)
      expect(single.nBest(input, 2)).toEqual(single.nBest(input.map(change), 2));
  },
);

test('case still counts where it is all that tells inputs apart', async () => {
  const words = COMMON.flatMap((word) => [word, upper(word)]);
  const labelled = words.map((word) => ({ input: [word], output: [word === lower(word) ? 'word' : 'code'] }));
  expect(evaluate(await train(tagger(), labelled), labelled).accuracy).toBe(1);
});

describe('caseless weights go with', () => {
  const lowered = recased(unseen, lower);

  test('adapt, prune and calibrate', async () => {
    const more = times(40, sentence).map(({ input, output }) => ({
      input,
      output: output.map((label) => label.replace('PER', 'ORG')),
    }));
    const adapted = await train(tagger(), more, { adapt: model, C: 10 });
    expect(lowered.flatMap(({ input }) => adapted.predict(input))).toContain('B-ORG');
    expect(evaluate(prune(model, { threshold: 0.01 }), lowered).f1).toBeGreaterThan(0.95);
    const [{ input, output }] = lowered;
    expect(calibrate(model, lowered).probability(input, output)).toBeGreaterThan(0.5);
  });

  test('partial labels and cross-validation', async () => {
    const open = examples.map(({ input, output }) => ({ input, output: [null, ...output.slice(1)] }));
    expect(evaluate(await train(tagger(), open, { partial: true }), lowered).f1).toBeGreaterThan(0.9);
    expect((await crossValidate(tagger(), examples, { folds: 2 })).best.mean).toBeGreaterThan(0.95);
  });

  test('a source that fills one example anew, and errors that name their example', async () => {
    function* refilled() {
      const example: Sentence = { input: [], output: [] };
      for (const { input, output } of examples) {
        example.input.splice(0, 7, ...input);
        example.output.splice(0, 7, ...output);
        yield example;
      }
    }
    expect((await train(tagger(), refilled())).save()).toEqual(model.save());
    for (const bad of [null, { input: 7, output: [] }, { input: [null], output: ['O'] }])
      expect((await failureOf(() => train(tagger(), [...examples, bad]))).message).toContain('example 120');
  });
});

test('a source may also fill the same tokens and spans anew', async () => {
  const sentences = times(20, sentence);
  const cells = times(7, () => ['']);
  function* tokens() {
    for (const { input, output } of sentences) {
      for (const [at, word] of input.entries()) cells[at][0] = word;
      yield { input: cells, output };
    }
  }
  const apart = sentences.map(({ input, output }) => ({ input: input.map((word) => [word]), output }));
  expect((await train(tagger(), tokens())).save()).toEqual((await train(tagger(), apart)).save());

  const exampleOf = (name, span) => ({
    input: `ask ${name} now`,
    output: [Object.assign(span, { start: 4, end: 4 + name.length, label: 'name' })],
  });
  const names = ['Ann', 'Bob Lee', 'Christopher'];
  function* spans(span) {
    for (const name of names) yield exampleOf(name, span);
  }
  const fresh = names.map((name) => exampleOf(name, {}));
  expect((await train(extractor(), spans({}))).save()).toEqual((await train(extractor(), fresh)).save());
});
