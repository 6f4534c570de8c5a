import { expect, test, vi } from 'vitest';
import { chain, load, tagger, train } from '../../src/index';
import { Session } from '../../src/model/session';
import { draws, tagged, times } from '../structures/support';

const examples = ['a/B-X b/I-X c/O', 'b/B-Y a/I-Y a/B-X', 'c/O b/B-Y b/O'].map(tagged);
const span = { start: 1, end: 2, label: 'X' };

test.each([undefined, 'U:%x[0,0]\nB\nB:%x[0,0]'])(
  'all spans of a long input take one pass',
  async (templates) => {
    const model = await train(tagger({ templates }), examples, { learner: 'crf' });
    const { pick } = draws(1);
    const input = times(300, () => pick([...'abc']));
    const passes = vi.spyOn(Session.prototype, 'setScores');
    const found = times(298, (start) => model.probability(input, { start, end: start + 2, label: 'Y' }));
    expect(passes).toHaveBeenCalledTimes(1);
    passes.mockRestore();
    const others = model.labels.filter((label) => label !== 'I-Y');
    for (let start = 0; start < 298; start += 27) {
      const known = input.map((_, at) => ['B-Y', 'I-Y', others][at - start] ?? null);
      expect(found[start]).toBeCloseTo(model.probability(input, known), 4);
    }
  },
);

class Word {
  constructor(private readonly state: { text: string }) {}
  get text() {
    return this.state.text;
  }
}

test('an input or a constraint that was changed in place gets its own answer', async () => {
  const featuresOf = (word: string) => ({
    word,
    list: [word],
    vector: Float32Array.of(word === 'a' ? 1 : 0),
  });
  const featured = examples.map(({ input, output }) => ({ input: input.map(featuresOf), output }));
  const [words, features] = [
    await train(tagger(), examples, { learner: 'crf' }),
    await train(chain(), featured, { learner: 'crf' }),
  ];
  const state = { text: 'a' };
  const cyclic = { text: 'a' };
  Object.assign(cyclic, { before: cyclic, after: cyclic });
  const cases = [
    [words, [...'cab'], (input) => input.splice(2, 1, 'c')],
    [words, [...'cab'], (input) => input.pop()],
    [words, [['c'], ['a']], (input) => input[1].fill('b')],
    [words, ['c', new Word(state)], () => Object.assign(state, { text: 'b' })],
    [words, Object.freeze([['c'], ['a']]), (input) => input[1].fill('b')],
    [words, ['c', cyclic], () => Object.assign(cyclic, { text: 'b' })],
    [words, [...'cab'], (_, { allowed }) => allowed.splice(2, 1, 'O'), { allowed: [null, null, null] }],
    [features, [...'ca'].map(featuresOf), (input) => input[1].vector.fill(3)],
    [features, [...'ca'].map(featuresOf), (input) => input[1].list.push('b')],
    [features, [...'ca'].map(featuresOf), (input) => delete input[1].word],
    [features, [...'ca'].map(featuresOf), (input) => Object.assign(input[1], { 'word:b': 1 })],
  ];
  for (const [model, input, change, constraints] of cases) {
    const before = model.probability(input, span, constraints);
    change(input, constraints);
    const after = model.probability(input, span, constraints);
    expect(after).not.toBe(before);
    expect(after).toBe(load(model.save()).probability(input, span, constraints));
  }
});

test('other questions in between leave the answer as it is', async () => {
  const model = await train(tagger(), examples, { learner: 'crf' });
  const input = [...'cab'];
  const first = model.probability(input, span);
  model.marginals([...'bbbbb']);
  expect(model.probability(input, span)).toBe(first);
  expect(() => model.probability(input, { ...span, label: 'Z' })).toThrow('not one of');
  expect(model.probability(input, span)).toBe(first);
});
