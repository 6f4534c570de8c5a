import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { extractor, InputError, load, ModelError, tagger, train } from '../../src';

const examples = [{ input: ['2', 'eggs'], output: ['QTY', 'NAME'] }];

test('a model without a posterior can be logged, copied and matched', async () => {
  const model = await train(tagger(), examples);
  expect(inspect(model, { showHidden: true, getters: true })).not.toMatch(/threw/);
  expect(JSON.parse(JSON.stringify(model))).toEqual({ ...model });
  expect(model).toStrictEqual(load(model.save()));
  expect(model).toHaveProperty('posterior');
  expect(() => expect(model).toMatchObject({ kind: 'chain' })).toThrow(/to match object/);
});

test('save refuses a path, to which it would write nothing', async () => {
  const model = await train(tagger(), examples);
  expect(() => model.save('model.bin')).toThrow("save returns the model's bytes");
});

test('predictMany refuses constraints, which it would not obey', async () => {
  const model = await train(tagger(), examples);
  await expect(model.predictMany([['2']], { allowed: ['NAME'] })).rejects.toThrow(InputError);
  expect(await model.predictMany([['2', 'eggs']], {})).toEqual([['QTY', 'NAME']]);
});

test('predictMany can be a callback', async () => {
  const model = await train(tagger(), examples);
  const [{ input, output }] = examples;
  expect(await model.predictMany([input], null)).toEqual([output]);
  const batches = [[input], [input]];
  const answers = [[output], [output]];
  expect(await model.predictMany([input], 1, batches)).toEqual([output]);
  expect(await Promise.all(batches.map(model.predictMany))).toEqual(answers);
  expect(await Promise.all(Array.from(batches, load(model.save()).predictMany))).toEqual(answers);
});

test('an extractor says that it has no marginals before it asks to be calibrated', async () => {
  const model = await train(extractor(), [{ input: 'a b', output: [{ start: 0, end: 1, label: 'A' }] }]);
  expect(() => model.marginals('a')).toThrow(ModelError);
  expect(() => model.marginals('a')).toThrow('an extractor has no marginals');
});

test("an extractor's posterior has only the transitions that its templates name", async () => {
  const spans = [{ input: '2 eggs', output: [{ start: 0, end: 1, label: 'QTY' }] }];
  const { posterior } = await train(extractor(), spans, { learner: 'maxendnet' });
  const transitions = [...posterior.weights()].filter(({ previous }) => previous !== undefined);
  expect(new Set(transitions.map(({ attribute }) => attribute))).toEqual(new Set(['B']));
});

test("an extractor's weights carry its tags, and add up to its score", async () => {
  const output = [
    { start: 0, end: 1, label: 'QTY' },
    { start: 5, end: 13, label: 'NAME' },
  ];
  const input = '2 of sea salt';
  const model = await train(extractor({ templates: 'U:%x[0,0]\nB' }), [{ input, output }]);
  const used = [
    'U:2 B-QTY',
    'U:of O',
    'U:sea B-NAME',
    'U:salt I-NAME',
    'B-QTY O',
    'O B-NAME',
    'B-NAME I-NAME',
  ];
  const total = [...model.weights()]
    .filter(({ previous, attribute, label }) => used.includes(`${previous ?? attribute} ${label}`))
    .reduce((sum, { weight }) => sum + weight, 0);
  expect(total).toBeCloseTo(model.score(input, output), 5);
  const tagsOf = (label) => new Set([...model.weights({ label })].map((weight) => weight.label));
  expect(tagsOf('NAME')).toEqual(new Set(['B-NAME', 'I-NAME']));
  expect(tagsOf('O')).toEqual(new Set(['O']));
});
