import { expect, test } from 'vitest';
import { evaluate, tagger, train } from '../../src/index';
import { draws, failureOf, times } from '../structures/support';

/** A model that predicts its own tokens, so that a test chooses the predictions. */
const echo = (labels: string[]) =>
  train(
    tagger({ templates: 'U:%x[0,0]', scheme: 'none' }),
    labels.map((label) => ({ input: [label], output: [label] })),
  );

/** Chunks as `type start end`, by conlleval's tables of prefix pairs. */
function conllChunks(tags: string[]): string[] {
  const chunks = [];
  let [lastPrefix, lastType, start] = ['O', '', 0];
  for (const [at, tag] of [...tags, 'O'].entries()) {
    const [, prefix, type] = tag.match(/^([^-]*)-?(.*)$/);
    const pair = lastPrefix + prefix;
    if ('BB BO IB IO EE EI EO'.split(' ').includes(pair) || (lastPrefix !== 'O' && type !== lastType))
      chunks.push(`${lastType} ${start} ${at}`);
    if ('BB IB OB OI OE EE EI'.split(' ').includes(pair) || (prefix !== 'O' && type !== lastType)) start = at;
    [lastPrefix, lastType] = [prefix, type];
  }
  return chunks;
}

/** conlleval knows no S and no step from E to B, so BIOES goes to it as BIO. */
const toBio = (tags: string[]) =>
  tags.map((tag, at) =>
    /^S/.test(tag) || /^[ES]/.test(tags[at - 1] ?? '') ? tag.replace(/^[IES]/, 'B') : tag.replace(/^E/, 'I'),
  );

test.each([
  ['BIO', ['O', 'B-X', 'I-X', 'B-Y-Z', 'I-Y-Z'], ['B-NEW', 'I-NEW'], (tags) => tags],
  ['IOE', ['O', 'I-X', 'E-X', 'I-Y', 'E-Y'], ['E-NEW'], (tags) => tags],
  ['bare BIO', ['O', 'B', 'I'], [], (tags) => tags],
  ['BIOES', ['O', 'B-X', 'I-X', 'E-X', 'S-X', 'B-Y', 'E-Y'], ['S-NEW'], toBio],
])(
  '%s, ill-formed and with test-only labels, scores as in conlleval',
  async (_, labels, testOnly, convert) => {
    const { below, pick } = draws(labels.length);
    const examples = times(400, () => {
      const input = times(below(8), () => pick(labels));
      return { input, output: input.map((tag) => (below(4) ? tag : pick([...labels, ...testOnly]))) };
    });
    const chunks = (key: string) =>
      examples.flatMap((example, i) => conllChunks(convert(example[key])).map((chunk) => `${chunk} ${i}`));
    const [truth, guess] = [chunks('output'), chunks('input')];
    const scores = (keeps: (chunk: string) => boolean) => {
      const [support, predicted] = [truth.filter(keeps).length, guess.filter(keeps).length];
      const correct = guess.filter((chunk) => keeps(chunk) && truth.includes(chunk)).length;
      const [precision, recall] = [correct / predicted || 0, correct / support || 0];
      const f1 = expect.closeTo((2 * precision * recall) / (precision + recall) || 0, 12);
      return { precision, recall, f1, support, predicted, correct };
    };
    const { precision, recall, f1 } = scores(() => true);
    const matches = examples.map(({ input, output }) => input.map((tag, at) => tag === output[at]));
    const types = [...new Set([...truth, ...guess].map((chunk) => chunk.split(' ')[0]))].sort();
    expect(evaluate(await echo(labels), examples)).toEqual({
      examples: 400,
      tokens: matches.flat().length,
      accuracy: matches.flat().filter(Boolean).length / matches.flat().length,
      sequenceAccuracy: matches.filter((row) => row.every(Boolean)).length / 400,
      exactMatch: matches.filter((row) => row.every(Boolean)).length / 400,
      unit: 'chunk',
      precision,
      recall,
      f1,
      perLabel: types.map((label) => ({ label, ...scores((chunk) => chunk.startsWith(`${label} `)) })),
    });
  },
);

test('plain labels are scored by token, even one that looks like a tag', async () => {
  const model = await echo(['E-MAIL', '__proto__']);
  const result = evaluate(model, [
    { input: ['E-MAIL', 'E-MAIL', '__proto__'], output: ['E-MAIL', 'new', '__proto__'] },
  ]);
  expect(result).toMatchObject({ unit: 'token', accuracy: 2 / 3, f1: 2 / 3, sequenceAccuracy: 0 });
  expect(result.perLabel).toEqual([
    { label: 'E-MAIL', precision: 0.5, recall: 1, f1: 2 / 3, support: 1, predicted: 2, correct: 1 },
    { label: '__proto__', precision: 1, recall: 1, f1: 1, support: 1, predicted: 1, correct: 1 },
    { label: 'new', precision: 0, recall: 0, f1: 0, support: 1, predicted: 0, correct: 0 },
  ]);
});

test('pinned tokens are not scored, nor a chunk that has no others', async () => {
  const example = {
    input: ['B-X', 'B-X', 'I-X', 'B-X'],
    output: ['B-X', 'B-X', 'I-X', 'O'],
    allowed: ['B-X', ['B-X'], null, ['B-X', 'O']],
  };
  const result = evaluate(await echo(['O', 'B-X', 'I-X']), [example]);
  expect(result).toMatchObject({ tokens: 2, accuracy: 0.5, precision: 0.5, recall: 1 });
  const plain = { input: ['A', 'A'], output: ['A', 'Z'], allowed: ['A', null] };
  expect(evaluate(await echo(['A', 'Z']), [plain])).toMatchObject({ tokens: 1, accuracy: 0, f1: 0 });
});

test('no chunks give zeros, not NaN', async () => {
  const result = evaluate(await echo(['O', 'B-X']), [{ input: ['O'], output: ['O'] }]);
  expect(result).toMatchObject({ accuracy: 1, precision: 0, recall: 0, f1: 0, perLabel: [] });
});

test('bad arguments are named', async () => {
  const pending = echo(['A', 'Z']);
  const model = await pending;
  const good = { input: ['A'], output: ['A'] };
  for (const [work, message] of [
    [() => evaluate(model, []), 'no examples'],
    [() => evaluate(model, good), 'must be an array'],
    [() => evaluate(pending, [good]), 'await train first'],
    [() => evaluate(model, [good, { input: ['A'], output: [] }]), 'example 1: the input has 1 position'],
    [() => evaluate(model, [good, { input: ['A'], output: [0] }]), 'example 1, position 0: a label must'],
  ])
    expect((await failureOf(work)).message).toContain(message);
});

test('examples with none of the labels of the model are refused, as validation too', async () => {
  const examples = ['a', 'b', 'a'].map((label) => ({ input: [label], output: [label] }));
  const others = examples.map(({ input }) => ({ input, output: [`${input}!`] }));
  const model = await train(tagger(), examples);
  expect(() => evaluate(model, others)).toThrow(/none of these labels \("a!", "b!"\)/);
  await expect(train(tagger(), examples, { validation: others })).rejects.toThrow(/validation: .*none of/);
  expect(evaluate(model, others.slice(0, 1)).accuracy).toBe(0);
  expect(evaluate(model, [...others, examples[0]]).accuracy).toBe(1 / 4);
});
