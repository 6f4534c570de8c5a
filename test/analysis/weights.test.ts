import { describe, expect, test } from 'vitest';
import { chain, InputError, load, multiclass, prune, train } from '../../src';
import { TrainedModel } from '../../src/analysis/model';
import { CASES, madeUp } from '../model/made-up';

/** The score of an output from weight records and the documented meaning of their fields. */
function scoreFromRecords(model, records, input, output) {
  const [items, labels] = model.kind === 'multiclass' ? [[input], [output]] : [input, output];
  const attributes = model.attributes(input);
  const valueAt = ({ attribute, component, previous }, at) => {
    if (attribute === null) return 1;
    if (component !== undefined) return items[at][attribute][component];
    if (previous !== undefined) return Number(attribute === 'B' || attribute === `B1:${items[at]}`);
    return sum(attributes.filter((a) => a.position === at && a.attribute === attribute).map((a) => a.value));
  };
  const uses = ({ label, previous }, at) =>
    label === labels[at] && (previous === undefined || previous === labels[at - 1]);
  return sum(
    labels.flatMap((_, at) => records.filter((r) => uses(r, at)).map((r) => r.weight * valueAt(r, at))),
  );
}

const sum = (values) => values.reduce((total, value) => total + value, 0);

describe.each(Object.keys(CASES))('%s', (name) => {
  test('the records account for every score', async () => {
    const { model, examples } = await madeUp(name);
    const records = [...model.weights()];
    expect(records.every(({ weight }) => weight !== 0)).toBe(true);
    for (const { input, output } of examples)
      expect(scoreFromRecords(model, records, input, output)).toBeCloseTo(model.score(input, output), 4);
  });

  test('label and top select as filtering and sorting would', async () => {
    const { model } = await madeUp(name);
    const ofLabel = [...model.weights()].filter(({ label }) => label === 'L1');
    expect([...model.weights({ label: 'L1' })]).toEqual(ofLabel);
    ofLabel.sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight));
    for (const top of [0, 1, 3, 1e15])
      expect([...model.weights({ label: 'L1', top })]).toEqual(ofLabel.slice(0, top));
  });

  test('contributions add up to the loss of score with the best other label', async () => {
    const { model, examples } = await madeUp(name);
    for (const { input } of examples.slice(0, 12)) {
      const predicted = [model.predict(input)].flat() as string[];
      const score = (labels) => model.score(input, model.kind === 'multiclass' ? labels[0] : labels);
      const records = model.explain(input);
      predicted.forEach((label, position) => {
        const drop = (other) =>
          score(predicted) - score(predicted.map((l, at) => (at === position ? other : l)));
        const margin = Math.min(...model.labels.filter((other) => other !== label).map(drop));
        const here = records.filter((record) => record.position === position);
        const contributions = here.map(({ contribution }) => contribution);
        expect(sum(contributions)).toBeCloseTo(margin, 4);
        expect(contributions).toEqual([...contributions].sort((a, b) => b - a));
        expect(new Set(here.map((r) => JSON.stringify([r.attribute, r.component, r.neighbour]))).size).toBe(
          here.length,
        );
        for (const record of here) {
          expect(record.label).toBe(label);
          expect(record.margin).toBeCloseTo(margin, 4);
          expect(drop(record.runnerUp)).toBeCloseTo(margin, 4);
        }
      });
    }
  });

  test('prune drops exactly the small weights, and at 0 writes the same sections', async () => {
    const { model, examples } = await madeUp(name);
    const all = [...model.weights()];
    const sizes = [...new Set(all.map(({ weight }) => Math.abs(weight)))].sort((a, b) => a - b);
    const threshold = sizes[Math.max(1, sizes.length >> 1)] ?? 2 * sizes[0];
    const pruned = load(prune(model, { threshold }).save());
    const kept = all.filter(({ weight }) => Math.abs(weight) >= threshold);
    expect(kept.length).toBeLessThan(all.length);
    expect([...pruned.weights()]).toEqual(kept);
    const { input, output } = examples[1];
    expect(pruned.score(input, output)).toBeCloseTo(scoreFromRecords(model, kept, input, output), 4);
    expect(pruned.report).toEqual({
      ...model.report,
      primal: null,
      dual: null,
      gap: null,
      certificate: 'none',
    });
    expect(prune(pruned, { threshold: 0 }).options.pruned).toBe(threshold);
    expect(TrainedModel.fileOf(prune(model, { threshold: 0 })).sections).toEqual(
      TrainedModel.fileOf(model).sections,
    );
  });
});

test('a contribution is the value times the difference of two listed weights', async () => {
  const { model } = await madeUp('chain');
  const item = { w: ['tea', 'tea'], size: 0.5, u: [2, 0], v: [-1] };
  const [predicted, records, weights] = [
    model.predict([item, item]),
    model.explain([item, item]),
    model.weights(),
  ];
  for (const { attribute, component, neighbour, position, label, runnerUp, value, contribution } of records) {
    const weightWith = (own) => {
      const other = predicted[neighbour];
      const [previous, next] = neighbour > position ? [own, other] : [other, own];
      const wanted = JSON.stringify([attribute, component, previous, next]);
      return [...weights].find(
        (w) => JSON.stringify([w.attribute, w.component, w.previous, w.label]) === wanted,
      );
    };
    const difference = (weightWith(label)?.weight ?? 0) - (weightWith(runnerUp)?.weight ?? 0);
    expect(contribution).toBeCloseTo(value * difference, 10);
  }
  const first = records.filter(({ position }) => position === 0);
  expect(first.map((r) => `${r.attribute} ${r.component} ${r.neighbour} ${r.value}`).sort()).toEqual([
    'null undefined 1 1',
    'null undefined undefined 1',
    'size undefined undefined 0.5',
    'u 0 undefined 2',
    'v 0 undefined -1',
    'w:tea undefined undefined 2',
  ]);
});

test('a label that a constraint forced has a negative margin', async () => {
  const { model } = await madeUp('tagger');
  const [best] = model.predict(['tea']) as string[];
  const label = model.labels.find((other) => other !== best);
  const [record] = model.explain(['tea'], { allowed: [label] });
  expect(record).toMatchObject({ label, runnerUp: best });
  expect(record.margin).toBeLessThan(0);
});

test('there is nothing to explain without positions or without a second label', async () => {
  expect((await madeUp('chain')).model.explain([])).toEqual([]);
  expect((await train(chain(), [{ input: [['a']], output: ['X'] }])).explain([['a'], ['a']])).toEqual([]);
});

test('listing is not disturbed by other calls', async () => {
  const { model, examples } = await madeUp('tagger');
  const listed = [];
  for (const record of model.weights()) {
    model.explain(examples[listed.push(record) % examples.length].input);
    expect(() => model.predict([1])).toThrow(InputError);
  }
  expect(listed).toEqual([...model.weights()]);
});

test('bad options and kernel models are refused by name', async () => {
  const model = await train(multiclass(), [
    { input: ['a'], output: 'spam' },
    { input: ['b'], output: 'ham' },
  ]);
  expect(() => model.weights({ label: 'span' })).toThrow(/no label "span"; did you mean 'spam'/);
  expect(() => model.weights({ top: -1 })).toThrow(/top must be a whole number/);
  expect(() => prune(model, {} as never)).toThrow(/needs either bytes or a threshold/);
  expect(() => prune(model, { threshold: Number.NaN })).toThrow(/threshold must be a number/);
  const kernel = (await madeUp('multiclass', { kernel: { kind: 'rbf', gamma: 1 } })).model;
  for (const call of [
    () => kernel.weights(),
    () => kernel.explain(['a']),
    () => prune(kernel, { threshold: 1 }),
  ])
    expect(call).toThrow(
      expect.objectContaining({ code: 'model', message: expect.stringMatching(/kernel/) }),
    );
});
