import { describe, expect, test } from 'vitest';
import { evaluate, load, multiclass, train } from '../../../src/index';
import { draws, times } from '../support';
import { tickets } from './tickets';

const withField = (values: readonly string[]) =>
  values.map((value, at) => ({ input: { value }, output: `y${at % 2}` }));
const cycle = (values: readonly string[]) => times(120, (at) => values[at % values.length]);
const sentences = tickets(60).map(({ input }) => input);

describe('with no option', () => {
  test.each([
    ['places', cycle(['New York', 'Salt Lake City', 'Rio de Janeiro', 'United States of America'])],
    ['a few places', ['New York', 'Paris', 'Salt Lake City', 'Rome']],
    ['census values', cycle(['Married-civ-spouse', 'Outlying-US(Guam-USVI-etc)', 'Some college, no degree'])],
    ['a scale', cycle(['Strongly agree', 'Neither agree nor disagree', 'Do not agree at all'])],
    ['Chinese provinces', cycle(['北京市', '内蒙古自治区', '新疆维吾尔自治区'])],
    ['ids', times(100, (at) => `ord-${at}f-4c1e-a${at}`)],
    ['codes', times(100, (at) => `GB${at} NWBK 6016 1331 ${at}A`)],
    ['times', times(100, (at) => `Mon ${at % 28} Jan 2024 10:${at % 60}`)],
    ['addresses of pages', times(100, (at) => `https://example.com/a/b/c?page=${at}`)],
    ['blanks', ['', ' ']],
  ])('%s stay categories', async (_, values) => {
    expect((await train(multiclass(), withField(values))).options.text).toBeUndefined();
  });

  test.each([
    ['sentences', sentences],
    ['two requests', ['refund my order', 'the app crashes']],
    ['sentences that recur', cycle(sentences.slice(0, 10))],
    ['sentences after many short values', [...times(3000, (at) => ['', 'n/a', 'ok'][at % 3]), ...sentences]],
  ])('%s are prose', async (_, values) => {
    expect((await train(multiclass(), withField(values))).options.text).toEqual(['value']);
  });
});

describe('prose beside other features', () => {
  const { below, pick } = draws(9);
  const [subjects, bodies] = [tickets(600, 2), tickets(600, 3)];
  // Each label needs another of the four features.
  const rows = subjects.map(({ input, output }, at) => {
    const [plan, amount, body] = [pick(['Free trial', 'Pro', 'Team', 'Plus']), below(5) / 4, pick(bodies)];
    const subject = at % 10 > 1 ? input : { billing: 'refund', bug: 'error' }[output];
    const label = plan === 'Free trial' ? 'trial' : amount === 1 ? 'large' : `${output} ${body.output}`;
    const features = { subject, plan, mail: { body: body.input }, amount, vector: [below(3), 1] };
    return { input: features, output: label };
  });
  const [training, held] = [rows.slice(0, 500), rows.slice(500)];

  test('is found in one pass, and read as if it had been named', async () => {
    const found = await train(multiclass(), training.values());
    const named = await train(multiclass({ text: ['mail:body', 'subject'] }), training);
    expect(found.options.text).toEqual(['mail:body', 'subject']);
    expect([...found.weights()]).toEqual([...named.weights()]);
    expect(evaluate(load(found.save(), 'multiclass'), held).accuracy).toBeGreaterThan(0.85);
  });

  test('keeps no whole text, even in a model that keeps attributes without weights', async () => {
    const model = await train(multiclass(), training.slice(0, 60), { learner: 'maxendnet' });
    const names = new Set([...model.posterior.weights()].map(({ attribute }) => attribute));
    expect([...names]).toEqual(
      expect.arrayContaining(['plan:Free trial', 'subject:refund', 'mail:body:inv*']),
    );
    expect([...names].filter((name) => name !== null && name.split(' ').length > 2)).toEqual([]);
  });

  test('leaves the input as it was', async () => {
    const model = await train(multiclass({ text: ['mail:body'] }), training.slice(0, 20));
    const copy = structuredClone(held[0].input);
    model.predict(copy);
    expect(copy).toEqual(held[0].input);
  });
});

test.each([
  ['numerals', ['42', '1.50', '007', 'n/a']],
  ['numbers', [42, 1.5, '3', null]],
  ['texts that are not in normal form', ['cafe\u0301\u00a0au lait', '\u200eit was\u2026 fine']],
])('%s in a field of prose are text, whether it is found or named', async (_, odd) => {
  const values = [...sentences, ...odd, ...odd];
  const rows = values.map((value, at) => ({
    input: { 'resume\u0301': value, size: at % 9 },
    output: `y${at % 2}`,
  }));
  const [found, named] = await Promise.all(
    [undefined, ['resum\u00e9']].map((text) => train(multiclass({ text }), rows, { learner: 'maxendnet' })),
  );
  expect([...found.posterior.weights()]).toEqual([...named.posterior.weights()]);
  expect(found.attributes({ 'resum\u00e9': 42 })).toEqual(named.attributes({ 'resume\u0301': '42' }));
});

test('the option text says which fields are prose, and that no others are', async () => {
  const rows = tickets(20).map(({ input, output }) => ({ input: { note: input, city: 'New York' }, output }));
  const namesWith = async (text: string[]) =>
    (await train(multiclass({ text }), rows)).attributes(rows[0].input).map(({ attribute }) => attribute);
  expect(await namesWith(['city'])).toEqual(
    expect.arrayContaining(['city:york', `note:${rows[0].input.note}`]),
  );
  expect(await namesWith([])).toEqual([`note:${rows[0].input.note}`, 'city:New York']);
});

test('a string stands for the only field of prose', async () => {
  const model = await train(multiclass(), withField(sentences));
  expect(model.attributes('my refund')).toEqual(model.attributes({ value: 'my refund' }));
});

test('inputs of the wrong form are refused', async () => {
  const rows = tickets(10);
  const features = { input: ['a'], output: 'bug' };
  const pairs = rows.map(({ input, output }) => ({ input: { a: input, b: input }, output }));
  await expect(train(multiclass({ text: ['c'] }), pairs)).rejects.toThrow(/no input has one in "c"/);
  await expect(train(multiclass(), [...rows, features])).rejects.toThrow(/example 10.*must be a string/);
  await expect(train(multiclass(), [features, ...rows])).rejects.toThrow(
    /example 1\b.*those before it are features/,
  );
  const [ofStrings, ofPairs, ofFeatures] = await Promise.all(
    [rows, pairs, [features]].map((examples) => train(multiclass(), examples)),
  );
  expect(() => ofStrings.predict(['refund'])).toThrow(/must be a string/);
  expect(() => ofPairs.predict('refund')).toThrow(/the fields "a", "b"/);
  expect(() => ofFeatures.predict('refund')).toThrow(/has no text/);
});
