import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { calibrate, crossValidate, extractor, intentParser, load, tagger, train } from '../../../src/index';
import * as predict from '../../../src/predict';
import { seeded } from '../../model/made-up';
import { marked } from './support';

/** After `to` comes a city nine times in ten, and after `with` a person six times in ten. Names are never seen twice. */
function trips(count: number, seed: number, isSwapped = false) {
  const below = seeded(seed);
  return Array.from({ length: count }, () => {
    const name = Array.from({ length: 6 }, () => 'abcdefghijklmnopqrstuvwxyz'[below(26)]).join('');
    const [word, tenths] = below(2) ? ['to', 9] : ['with', 4];
    return marked(`we go ${word} [${name}|${below(10) < tenths !== isSwapped ? 'CITY' : 'PER'}] today`);
  });
}

/** The mean confidence and the precision, in the texts that have a word. */
function figuresOf(model, examples, word: string): number[] {
  const spans = examples
    .filter(({ input }) => input.includes(` ${word} `))
    .flatMap(({ input, output }) =>
      model
        .predict(input, { confidence: true })
        .map((span) => [span.confidence, Number(span.label === output[0].label)]),
    );
  return [0, 1].map((column) => spans.reduce((sum, row) => sum + row[column], 0) / spans.length);
}

const model = await train(extractor(), trips(600, 1));

test.each(['m3n', 'crf', 'perceptron'] as const)(
  'confidence is how often a span is right, under %s',
  async (learner) => {
    const trained = learner === 'm3n' ? model : await train(extractor(), trips(600, 1), { learner });
    const [easy, hard, all] = ['to', 'with', 'go'].map((word) => figuresOf(trained, trips(1500, 2), word));
    expect(Math.abs(all[0] - all[1])).toBeLessThan(0.06);
    expect(easy[0]).toBeGreaterThan(hard[0] + 0.03);
  },
);

test("a model that cross-validation hands to a metric has train's confidence", async () => {
  const examples = trips(60, 1);
  const folds = [{ train: [...examples.keys()].slice(10), test: [0, 1] }];
  const metric = (_, each) => each.predict('we go to oslo today', { confidence: true })[0].confidence;
  const { best } = await crossValidate(extractor(), examples, { folds, metric });
  expect(best.mean).toBe(metric(null, await train(extractor(), examples.slice(10))));
});

test('it is saved, goes with constraints, and changes no span', () => {
  const text = 'we go to oslo today';
  const [span] = model.predict(text, { confidence: true });
  expect(model.predict(text)).toEqual([{ ...span, confidence: undefined }]);
  expect(model.predict(text, { confidence: false })).toEqual(model.predict(text));
  for (const each of [load(model.save(), 'extractor'), predict.load(model.save(), 'extractor')])
    expect(each.predict(text, { confidence: true })).toEqual([span]);
  const allowed = [{ start: 9, end: 13, label: 'PER' }];
  expect(model.predict(text, { confidence: true, allowed })[0].confidence).toBeGreaterThan(span.confidence);
  expect(model.predict('', { confidence: true })).toEqual([]);
});

test('calibrate and validation fit it to other text', async () => {
  const held = trips(300, 3, true);
  for (const fitted of [
    calibrate(model, held),
    await train(extractor(), trips(200, 1), { validation: held }),
  ]) {
    const [confidence, precision] = figuresOf(fitted, trips(800, 4, true), 'go');
    expect(precision).toBeLessThan(0.4);
    expect(Math.abs(confidence - precision)).toBeLessThan(0.07);
  }
});

test('an intent has a confidence too', async () => {
  const parses = (count, seed) =>
    trips(count, seed).map(({ input, output }) => ({
      input,
      output: { intent: output[0].label, slots: output },
    }));
  const parser = predict.load((await train(intentParser(), parses(400, 1))).save(), 'intentParser');
  const answers = parses(800, 2).map(({ input, output }) => ({
    ...parser.predict(input, { confidence: true }),
    output,
  }));
  const excess = answers.reduce(
    (sum, { confidence, intent, output }) => sum + confidence - Number(intent === output.intent),
    0,
  );
  expect(Math.abs(excess / answers.length)).toBeLessThan(0.07);
  expect(answers[0].slots[0].confidence).toBeGreaterThan(0);
});

test('it is refused where it means nothing', async () => {
  const tags = await train(tagger(), [{ input: ['a'], output: ['A'] }]);
  expect(() => tags.predict(['a'], { confidence: true } as never)).toThrow(
    'is for extractor and intentParser',
  );
  expect(() => model.predict('a', { confidence: 1 } as never)).toThrow('a boolean');
});

test('a saved model keeps its confidence', () => {
  const saved = readFileSync(new URL('../../model/released/v2-extractor-confidence.bin', import.meta.url));
  const [span] = predict.load(saved, 'extractor').predict('we are 4 and 5', { confidence: true });
  expect(span.confidence).toBeCloseTo(0.99535, 4);
});
