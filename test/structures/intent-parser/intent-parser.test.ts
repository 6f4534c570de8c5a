import { describe, expect, test } from 'vitest';
import { readVectors } from '../../../src/formats/index';
import {
  calibrate,
  crossValidate,
  evaluate,
  intentParser,
  load,
  prune,
  train,
  uncertain,
} from '../../../src/index';
import * as predict from '../../../src/predict';
import { withoutOffsets } from '../extractor/support';
import { allSequences, failureOf } from '../support';
import { request, requests } from './support';

const model = await train(intentParser(), requests);
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

test('learns intents and slots, and answers alike once saved', () => {
  expect([model.intents, model.labels]).toEqual([
    ['greet', 'play', 'weather'],
    ['city', 'song'],
  ]);
  const bytes = model.save();
  for (const each of [model, load(bytes, 'intentParser'), predict.load(bytes, 'intentParser')]) {
    for (const { input, output } of requests) expect(each.predict(input)).toMatchObject(output);
    expect(each.predict('IS IT COLD IN ROME')).toEqual({
      intent: 'weather',
      slots: [{ start: 14, end: 18, label: 'city', text: 'ROME' }],
    });
    expect(each.predict(' ').slots).toEqual([]);
  }
});

test.each([
  { learner: 'crf' },
  { learner: 'perceptron' },
  { learner: 'maxendnet' },
  { kernel: { kind: 'polynomial', degree: 2 } },
  { pairs: 'seen' },
  { l1: 0.01 },
  { partial: true },
] as const)('trains with %j', async (options) => {
  const trained = await train(intentParser(), requests, options as object);
  expect(evaluate(load(trained.save(), 'intentParser'), requests).exactMatch).toBe(1);
});

describe('against all outputs', async () => {
  const crf = await train(intentParser(), requests, { learner: 'crf', C: 0.3 });
  const outputsOf = (text: string) => {
    const words = [...text.matchAll(/\S+/g)];
    const sequences = allSequences(['O', 'B-city', 'I-city', 'B-song', 'I-song'], words.length).filter(
      (tags) => tags.every((tag, at) => tag[0] !== 'I' || tags[at - 1]?.slice(1) === tag.slice(1)),
    );
    return sequences.flatMap((tags) => {
      const slots = [];
      for (const [at, tag] of tags.entries()) {
        const end = words[at].index + words[at][0].length;
        if (tag[0] === 'B') slots.push({ start: words[at].index, end, label: tag.slice(2) });
        if (tag[0] === 'I') slots.at(-1).end = end;
      }
      return crf.intents.map((intent) => ({ intent, slots, score: crf.score(text, { intent, slots }) }));
    });
  };

  test.each(['', 'Paris', 'play Paris', 'cold moon in York'])('%j', (text) => {
    const all = outputsOf(text).sort((a, b) => b.score - a.score);
    const best = ({ intent, slots }) => ({ intent, slots });
    expect(crf.predict(text)).toMatchObject(best(all[0]));
    const ranked = crf.nBest(text, Infinity);
    expect(new Set(ranked.map(({ output }) => JSON.stringify(output))).size).toBe(all.length);
    for (const [rank, { output, score }] of ranked.entries()) {
      expect(score).toBeCloseTo(all[rank].score, 4);
      expect(crf.score(text, output)).toBeCloseTo(score, 4);
    }
    expect(crf.nBest(text, 2)).toEqual(ranked.slice(0, 2));

    const massOf = (holds) => sum(all.filter(holds).map(({ score }) => Math.exp(score)));
    const total = massOf(() => true);
    expect(crf.probability(text, best(all[1]))).toBeCloseTo(Math.exp(all[1].score) / total, 4);
    for (const intent of crf.intents) {
      const has = (output) => output.intent === intent;
      expect(crf.predict(text, { intent })).toMatchObject(best(all.find(has)));
      expect(crf.probability(text, { intent })).toBeCloseTo(massOf(has) / total, 4);
    }
    const slot = all.find(({ slots }) => slots.length > 0)?.slots[0];
    if (slot === undefined) return;
    const hasSlot = ({ slots }) => slots.some((each) => JSON.stringify(each) === JSON.stringify(slot));
    expect(crf.probability(text, slot)).toBeCloseTo(massOf(hasSlot) / total, 4);
    expect(crf.predict(text, { allowed: [slot], intent: ['greet', 'play'] })).toMatchObject(
      best(all.find((output) => hasSlot(output) && output.intent !== 'weather')),
    );
  });
});

test('the intent speaks for its own slots', () => {
  const scoreOf = (intent, label) => model.score('Paris', { intent, slots: [{ start: 0, end: 5, label }] });
  const leadOfCity = (intent) => scoreOf(intent, 'city') - scoreOf(intent, 'song');
  expect(leadOfCity('weather')).toBeGreaterThan(leadOfCity('play') + 0.05);
});

test('explain accounts for the lead of the intent and of each tag', () => {
  const text = 'rain in Paris';
  const [answer, all] = [model.predict(text), model.explain(text)];
  for (const position of [null, 0, 1, 2]) {
    const own = all.filter((each) => each.position === position);
    expect(sum(own.map(({ contribution }) => contribution))).toBeCloseTo(own[0].margin, 3);
  }
  const [{ label, runnerUp, margin }] = all;
  expect(label).toBe('weather');
  expect(margin).toBeCloseTo(
    model.score(text, answer) - model.score(text, { ...answer, intent: runnerUp }),
    3,
  );
  expect(all.map(({ attribute }) => attribute)).toContain('intent:weather');
});

test('evaluate scores the intents, the slots and both', () => {
  const altered = ['play: rain in [New York|city]?', 'play: play [blue|song] moon', 'unseen: hello'].map(
    request,
  );
  expect(evaluate(model, [requests[1], ...altered])).toMatchObject({
    intentAccuracy: 0.5,
    exactMatch: 0.25,
    f1: 2 / 3,
    perIntent: [
      { label: 'greet' },
      { label: 'play', support: 3, correct: 2 },
      { label: 'unseen' },
      { label: 'weather' },
    ],
  });
});

test('slots may lack offsets or be left out, and either part may be unknown', async () => {
  const loose = requests.map(({ input, output: { intent, slots } }) => ({
    input,
    output:
      slots.length === 0 ? { intent } : { intent, slots: withoutOffsets({ input, output: slots }).output },
  }));
  expect((await train(intentParser(), loose)).save()).toEqual(model.save());
  const more = [
    { input: 'see you later', output: { intent: 'bye', slots: null } },
    { input: 'snow in Oslo in May', output: { intent: null, slots: [{ label: 'city', text: 'oslo' }] } },
    { input: 'play play', output: { intent: 'play', slots: [{ label: 'song', text: 'play' }] } },
    { input: 'hello there' },
  ];
  const partial = await train(intentParser(), [...requests, ...more], { partial: true });
  expect(partial.predict('see you later').intent).toBe('bye');
  expect(partial.predict('snow in Oslo in May')).toMatchObject({
    intent: 'weather',
    slots: [{ text: 'Oslo' }],
  });
  expect(partial.predict('play play').slots.at(-1)).toMatchObject({ start: 5 });
});

test('intents alone are learned, and texts of any length', async () => {
  const examples = ['yes', 'no', 'yes', 'no', 'yes', 'no', 'yes', 'no'].map((intent, index) => ({
    input: 'and so on '.repeat(300 - 7 * index) + `${intent} `.repeat(30),
    output: { intent },
  }));
  const model = await train(intentParser(), examples);
  expect(model.report.stop).toBe('converged');
  expect(evaluate(model, examples).intentAccuracy).toBe(1);
});

test('lexicons and vectors speak for unseen words, in the intent and in the slots', async () => {
  const towns = ['oslo', 'rome', 'lima', 'kyiv', 'bern', 'baku', 'riga', 'doha'];
  const tunes = ['help', 'jump', 'hurt', 'fame', 'gold', 'kiss', 'time', 'rain'];
  const examples = [
    ...towns.slice(1).map((town) => request(`weather: [${town}|city]`)),
    ...tunes.slice(1).map((tune) => request(`play: [${tune}|song]`)),
  ];
  const rows = [
    ...towns.map((town, at) => `${town} 1 0.${at}`),
    ...tunes.map((tune, at) => `${tune} -1 0.${at}`),
  ];
  for (const options of [{ lexicons: { towns, tunes } }, { vectors: readVectors(rows.join('\n')) }]) {
    const trained = predict.load((await train(intentParser(options), examples)).save(), 'intentParser');
    expect(trained.predict('oslo')).toMatchObject({ intent: 'weather', slots: [{ label: 'city' }] });
    expect(trained.predict('help')).toMatchObject({ intent: 'play', slots: [{ label: 'song' }] });
  }
});

test("a CRF's text outvotes a slot of another intent, also once it is adapted", async () => {
  const crf = await train(intentParser(), requests, { learner: 'crf' });
  const adapted = await train(intentParser(), ['stop: stop [now|time]'].map(request), { adapt: crf });
  const allowed = [{ start: 5, end: 19, label: 'city' }];
  for (const each of [crf, adapted])
    expect(predict.load(each.save(), 'intentParser').predict('play a b c d e f gh', { allowed }).intent).toBe(
      'play',
    );
});

test('the tools for models take it', async () => {
  const adapted = await train(intentParser(), ['stop: stop [now|time]'].map(request), { adapt: model });
  expect(adapted.intents).toEqual([...model.intents, 'stop']);
  expect(['stop now', 'rain in Paris'].map((text) => adapted.predict(text).intent)).toEqual([
    'stop',
    'weather',
  ]);
  const small = prune(model, { bytes: Math.round(model.save().length / 2) });
  expect(evaluate(small, requests).intentAccuracy).toBe(1);
  expect(calibrate(model, requests).probability('hello', { intent: 'greet' })).toBeGreaterThan(0.5);
  expect(uncertain(model, ['hello', 'xyz'])[0].input).toBe('xyz');
  expect((await crossValidate(intentParser(), requests, { folds: 2 })).metric).toBe('exactMatch');
});

test.each([
  [[], 'output must be { intent, slots }'],
  [{ slots: [] }, 'the intent must be a string, not undefined'],
  [{ intent: 'play', entities: [] }, 'has "entities"'],
  [{ intent: 'play', slots: {} }, 'slots must be an array'],
  [{ intent: null }, 'partial: true'],
  [{ intent: 'play', slots: null }, 'partial: true'],
  [{ intent: 'other' }, '"other" is not one of'],
])('the output %j is refused', async (output, message) => {
  const examples = [requests[0], { input: 'a', output }];
  const failure = await failureOf(() => train(intentParser({ intents: ['play'] }), examples as never));
  expect(failure.message).toMatch(/^example 1/);
  expect(failure.message).toContain(message);
});

test('transitions that read tokens are refused', () => {
  expect(() => intentParser({ templates: 'U:%x[0,0]\nB:%x[0,0]' })).toThrow('line 2');
});
