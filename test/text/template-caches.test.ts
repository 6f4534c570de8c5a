// A model remembers the tokens that it has seen, and that must never show in an answer.
import { expect, test } from 'vitest';
import { chain, InputError, load, tagger, train } from '../../src/index';
import { draws, recipes, times } from '../structures/support';

test('an input that is refused for its features leaves no trace', async () => {
  const model = await train(tagger(), recipes);
  const fresh = load(model.save(), 'tagger');
  expect(() => model.predict(['5', { text: 'Cups', features: { size: Infinity } }])).toThrow(InputError);
  for (const input of [
    ['Salt', '7'],
    ['5', 'Cups', 'Flour'],
  ])
    expect(model.explain(input)).toEqual(fresh.explain(input));
});

test('templates that differ by a shift share a cache, which may overflow', async () => {
  const rows = [7, -8];
  const templates = rows.map((row) => `U${row}:%x[${row},0]/%lower[${row + 1},0]`).join('\n');
  const expand = (words: string[]) => {
    const padded = (at: number, word?: string) =>
      word ?? (at < 0 ? `_B${at}` : `_B+${at - words.length + 1}`);
    const pairAt = (at: number) => `${padded(at, words[at])}/${padded(at + 1, words[at + 1]?.toLowerCase())}`;
    return words.map((_, position) => rows.map((row) => `U${row}:${pairAt(position + row)}`));
  };
  const { below, pick } = draws(1);
  // So few words that they are never forgotten, in more pairs than a cache holds.
  const examples = times(220, () => ({
    input: times(300, () => `W${below(2000)}`),
    output: times(300, () => pick(['X', 'Y'])),
  }));
  const options = { learner: 'perceptron', maxPasses: 1 } as const;
  const model = await train(tagger({ templates: `${templates}\nB` }), examples, options);
  const expanded = examples.map(({ input, output }) => ({ input: expand(input), output }));
  const twin = await train(chain({ bias: false }), expanded, options);
  for (const index of [...examples.keys(), 0]) {
    const { input, output } = examples[index];
    expect(model.score(input, output)).toBeCloseTo(twin.score(expanded[index].input, output), 3);
  }
});

test('attributes stay apart, though they are so many that some must share a hash', async () => {
  const model = await train(chain({ bias: false }), [{ input: [['a'], ['b']], output: ['X', 'Y'] }]);
  const input = times(300, (node) => times(1000, (i) => `${node}:${i}`));
  expect(new Set(model.attributes(input).map(({ attribute }) => attribute)).size).toBe(300_000);
});
