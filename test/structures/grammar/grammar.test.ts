import { describe, expect, test } from 'vitest';
import { TrainedModel } from '../../../src/analysis/model';
import { crossValidate, evaluate, grammar, load, prune, train } from '../../../src/index';
import { failureOf, times } from '../support';
import { exampleOf, show, TAGGED, TANGLED, taggedExampleOf, treeOf, wordsOf } from './support';

const FIT = { C: 10 };
const relabelled = (node, names) =>
  typeof node === 'string'
    ? node
    : {
        label: names[node.label] ?? node.label,
        children: node.children.map((child) => relabelled(child, names)),
      };

describe('tags', () => {
  test('are copied from a column that always held them, even unseen ones', async () => {
    const model = load((await train(grammar(), TAGGED, FIT)).save(), 'grammar');
    for (const { input, output } of TAGGED) expect(model.predict(input)).toEqual(output);
    const { input, output } = taggedExampleOf('(S (NP (DT the) (NEW dog)) (VP (VBD ran)) (. .))');
    expect(model.predict(input)).toEqual(output);
    expect(model.predict(input.map(([text, tag]) => ({ text, columns: [tag] })))).toEqual(output);
    expect(model.predict(input, { allowed: [{ start: 1, end: 2, label: 'NEW' }] })).toEqual(output);
    expect((await failureOf(() => model.score(input, TAGGED[0].output))).message).toMatch(
      /position 1.*"NEW"/,
    );
  });

  test('are predicted from words alone', async () => {
    const examples = TAGGED.map(({ output }) => ({ input: wordsOf(output), output }));
    const model = await train(grammar(), examples, FIT);
    for (const { input, output } of examples) expect(model.predict(input)).toEqual(output);
  });

  test('are only features if the trees lack them', async () => {
    const output = treeOf('(S (NP the dog) ran .)');
    const { input } = TAGGED[0];
    expect((await train(grammar(), [{ input, output }], FIT)).predict(input)).toEqual(output);
  });

  test('may be the whole tree', async () => {
    const lone = taggedExampleOf('(NN dog)');
    for (const examples of [[lone], [lone, ...TAGGED]])
      expect(load((await train(grammar(), examples, FIT)).save()).predict(lone.input)).toEqual(lone.output);
  });
});

test('long rules, unary chains and repeated labels come back as they were, whatever the labels', async () => {
  const names = { A: '__proto__', B: 'C…', D: '<word>', E: '', F: 'C → C\n😀', G: 'C (2)' };
  const examples = ['(A (B (C (C a b c d))) (D e) f (E (F (G g))))', '(C (A (C h)) i)']
    .map(exampleOf)
    .map(({ input, output }) => ({ input, output: relabelled(output, names) }));
  const model = load((await train(grammar(), examples, FIT)).save());
  for (const { input, output } of examples) expect(model.predict(input)).toEqual(output);
});

test("a token's own features count", async () => {
  const examples = [1, -1].map((value) => ({
    input: ['a', 'b'].map((text) => ({ text, features: [value, 1] })),
    output: treeOf(value > 0 ? '(P a b)' : '(N a b)'),
  }));
  const model = await train(grammar(), examples, FIT);
  for (const { input, output } of examples) expect(model.predict(input)).toEqual(output);
});

test('a sentence that the grammar cannot derive gets the fewest pieces, marked as a fallback', async () => {
  const model = await train(grammar(), [exampleOf('(S (NP a b) (VP c d))')], { learner: 'crf' });
  const fallback = model.predict(['a', 'b', 'c', 'd', 'a', 'b']);
  expect([show(fallback), fallback.fallback]).toEqual([
    expect.stringMatching(/^\(S \(\w+ .*\) \(\w+ .*\)\)$/),
    true,
  ]);
  expect([fallback.children.length, wordsOf(fallback).join('')]).toEqual([2, 'abcdab']);
  expect(model.predict(['x'])).toEqual({ label: 'S', children: ['x'], fallback: true });
  expect(model.predict([])).toEqual({ label: 'S', children: [], fallback: true });
  expect(model.nBest(['x'], 3).map(({ output }) => output)).toEqual([model.predict(['x'])]);
  expect((await failureOf(() => model.marginals(['x']))).message).toMatch(/cannot derive/);
  expect(evaluate(model, [exampleOf('(S x)')]).fallbacks).toBe(1);
});

test('brackets are counted as by evalb', async () => {
  const model = await train(grammar(), TAGGED, FIT);
  const against = (text) => evaluate(model, [taggedExampleOf(text)]);
  // The prediction is (S (NP the dog) (VP ran) .).
  expect(against('(TOP (S (NP (DT the) (NN dog)) (VP (VBD ran) (X (. .)))))')).toMatchObject({
    f1: 1,
    exactMatch: 1,
    tokens: 3,
    accuracy: 1,
  });
  expect(against('(S (NP (NP (DT the) (NN dog))) (ADJP (VBD ran)) (. .))')).toMatchObject({
    precision: 2 / 3,
    recall: 2 / 4,
    exactMatch: 0,
  });
  expect(against('(S (VP (VB look) (ADVP (RP up))))').f1).toBe(1);
  const bare = await train(grammar(), [exampleOf('(S (NP dogs) bark)')]);
  expect(evaluate(bare, [exampleOf('(S dogs (VP bark))')])).toMatchObject({
    precision: 0.5,
    recall: 0.5,
    accuracy: 0,
  });
});

test('pruning, rare attributes, seen pairs, the perceptron and cross-validation work', async () => {
  for (const options of [
    { minCount: 2, ...FIT },
    { pairs: 'seen', ...FIT },
    { learner: 'perceptron' },
  ] as const)
    expect(evaluate(await train(grammar(), TAGGED, options), TAGGED).f1).toBe(1);
  const model = await train(grammar(), TAGGED, FIT);
  const kept = [...model.weights()].filter(({ weight }) => Math.abs(weight) >= 0.05);
  expect([...prune(model, { threshold: 0.05 }).weights()]).toEqual(kept);
  expect(model.attributes([['Dog', 'NN']])).toContainEqual({ position: 0, attribute: 'Ul:dog', value: 1 });
  const { best } = await crossValidate(grammar(), [...TAGGED, ...TAGGED, ...TAGGED, ...TAGGED], {
    folds: 2,
    ...FIT,
  });
  expect(best.mean).toBeGreaterThan(0.7);
});

describe('bad input', () => {
  const loop = { label: 'X', children: [] };
  loop.children.push(loop);
  test.each([
    ['(X a b)', /example 1, position 0: a tree is \{ label, children/],
    [treeOf('(X a c)'), /example 1, position 1: the tree has the word "c" where the input has "b"/],
    [treeOf('(X a)'), /the input has 2 words but the tree has 1/],
    [treeOf('(X a b c)'), /the input has 2 words but the tree has more/],
    [treeOf('(X a (Y) b)'), /position 1: the node "Y" has no children/],
    [{ label: 3, children: ['a', 'b'] }, /a label must be a string, not 3/],
    [{ label: 'X', children: ['a', null] }, /position 1: a child is a word or/],
    [loop, /does it contain itself/],
    [treeOf(`${'(X '.repeat(21)}a b${')'.repeat(21)}`), /more than 20 nodes/],
  ])('tree %#', async (output, message) => {
    const failure = await failureOf(() => train(grammar(), [TANGLED[0], { input: ['a', 'b'], output }]));
    expect(failure.message).toMatch(message);
  });

  test.each([
    [
      () => train(grammar({ labels: ['X'] }), TANGLED),
      /example 1, position 0: the label "Y" is not one of "X"/,
    ],
    [() => grammar({ templates: 'U:%x[0,0]\nB' }), /line 2.*only U templates/],
    [() => train(grammar(), TANGLED, { costs: { X: 2 } }), /cannot do costs/],
    [() => train(grammar(), TANGLED, { kernel: { kind: 'rbf' } }), /cannot do kernel/],
    [
      () => train(grammar(), [{ input: [[]], output: treeOf('(X a)') }]),
      /position 0: this token has 0 columns/,
    ],
  ])('options %#', async (work, message) => expect((await failureOf(work)).message).toMatch(message));

  test.each([
    [['X', null], /a bracket is \{ start, end, label\? \}/],
    [[{ start: 1, end: 3 }], /0 ≤ start < end ≤ 2/],
    [[{ start: 0, end: 1, label: 'Z' }], /the label "Z" is not one of/],
    [{ start: 0, end: 1 }, /allowed and required must each be a list/],
  ])('brackets %j', async (allowed, message) => {
    const model = await train(grammar(), TANGLED);
    expect((await failureOf(() => model.predict(['a', 'b'], { allowed }))).message).toMatch(message);
  });

  test('a long sentence is refused, or skipped in training', async () => {
    const flat = (length) => exampleOf(`(Z ${times(length, () => 'a').join(' ')})`);
    expect(await failureOf(() => train(grammar(), [...TANGLED, flat(401)]))).toMatchObject({
      code: 'limit',
      message: expect.stringMatching(/example 7.*401 words and the limit is 400.*skipLongerThan/),
    });
    const [skipping, without] = await Promise.all(
      [[flat(401), ...TANGLED], TANGLED].map((examples) => train(grammar({ skipLongerThan: 3 }), examples)),
    );
    expect([...skipping.weights()]).toEqual([...without.weights()]);
    expect(wordsOf(skipping.predict(flat(400).input))).toHaveLength(400);
    expect((await failureOf(() => skipping.predict(flat(401).input))).code).toBe('limit');
    expect(
      await failureOf(() => train(grammar(), [...TANGLED, flat(400)], { solver: 'min-max' })),
    ).toMatchObject({
      code: 'limit',
      message: expect.stringMatching(/compact QP.*example 7/),
    });
  });

  test.each([
    { productions: [[0, 9]] },
    { productions: [[3, 0, -2, -2]] },
    { productions: [] },
    { root: -1 },
    { tagColumn: 1 },
    { spanTemplates: [32] },
    { more: 1 },
  ])('a model file with the details %j', async (change) => {
    const { header, sections } = TrainedModel.fileOf(await train(grammar(), TANGLED));
    const schema = { ...header.schema, details: { ...header.schema.details, ...change } };
    const bytes = new TrainedModel({ header: { ...header, schema }, sections }).save();
    expect((await failureOf(() => load(bytes))).message).toMatch(/its grammar is ill-formed/);
  });
});
