import { describe, expect, test } from 'vitest';
import { TrainedModel } from '../../src/analysis/model';
import {
  calibrate,
  chain,
  crossValidate,
  dependencyTree,
  evaluate,
  extractor,
  grammar,
  graph,
  multiclass,
  multilabel,
  tagger,
  train,
} from '../../src/index';
import { times } from './support';

const [CAFE, DECOMPOSED] = ['caf\u00e9', 'cafe\u0301'];
const ODD = { [CAFE]: [DECOMPOSED, ` ${CAFE}`, `\u200e${CAFE}`], 1: ['1.0', '1\r', '+1.00'] };

/** For each kind: an example with the label `a` for the word `x`, and `b` for `y`. */
const kinds = {
  multiclass: [multiclass, (a, b, i) => (i % 2 ? { input: ['x'], output: a } : { input: ['y'], output: b })],
  multilabel: [
    multilabel,
    (a, b, i) => (i % 2 ? { input: ['x'], output: [a, CAFE] } : { input: ['y'], output: [b] }),
  ],
  tagger: [tagger, (a, b) => ({ input: ['x', 'y'], output: [a, b] })],
  chain: [chain, (a, b) => ({ input: [['x'], ['y']], output: [a, b] })],
  graph: [graph, (a, b) => ({ input: { nodes: [['x'], ['y']], edges: [[0, 1]] }, output: [a, b] })],
  extractor: [
    extractor,
    (a, b, i) => ({
      input: i % 3 ? 'x x y' : 'x   y',
      output: [
        { start: 0, end: i % 3 ? 3 : 1, label: a },
        { start: 4, end: 5, label: b },
      ],
    }),
  ],
  dependencyTree: [
    dependencyTree,
    (a, b) => ({ input: ['x', 'y'], output: { heads: [0, 1], labels: [a, b] } }),
  ],
  grammar: [
    grammar,
    (a, b) => ({ input: ['x', 'y'], output: { label: a, children: ['x', { label: b, children: ['y'] }] } }),
  ],
};

describe.each(Object.entries(kinds))('%s', (kind, [structure, exampleOf]) => {
  const clean = times(12, (i) => exampleOf(CAFE, '1', i));
  const odd = times(12, (i) => exampleOf(ODD[CAFE][i % 3], ODD[1][i % 3], i));
  const mixed = [...odd.slice(0, 6), ...clean.slice(6)];

  test('spellings of a label train the model that clean labels do', async () => {
    const [model, twin] = [await train(structure(), mixed), await train(structure(), clean)];
    expect([...model.labels].sort()).toEqual(['1', CAFE]);
    expect(evaluate(model, odd)).toEqual(evaluate(twin, clean));
    expect(model.score(odd[1].input, odd[1].output)).toBeCloseTo(
      twin.score(clean[1].input, clean[1].output),
      1,
    );
    expect(calibrate(twin, odd).temperature).toBe(calibrate(twin, clean).temperature);
    const scores = async (examples) => (await crossValidate(structure(), examples, { folds: 2 })).best.scores;
    expect(await scores(mixed)).toEqual(await scores(clean));
  });

  test('declared labels and those of an old model keep their spelling', async () => {
    const model = await train(structure({ labels: [DECOMPOSED, '1.0', '1.00'] }), clean);
    expect(model.labels).toEqual([DECOMPOSED, '1.0']);
    if (kind === 'grammar') return;
    for (const labels of [undefined, ['1', CAFE]])
      expect((await train(structure({ labels }), mixed, { adapt: model })).labels).toEqual(model.labels);
  });
});

test('labels that are spelled one way, or that differ, stay as they are', async () => {
  const labels = ['01', '1', '1.1', '1.10', '2.0', '0E1', '0E2', '', ' ', '\n', 'A', 'a', DECOMPOSED];
  const model = await train(
    multiclass(),
    labels.map((output, i) => ({ input: [`${i}`], output })),
  );
  expect(model.labels).toEqual(labels.sort());
});

test('constraints, costs and questions take any spelling', async () => {
  const examples = times(4, (i) => kinds.multiclass[1](CAFE, '1', i));
  const model = calibrate(
    await train(multiclass(), examples, { costs: { [DECOMPOSED]: { '1.0': 2 } } }),
    examples,
  );
  expect(model.predict(['x'], { allowed: '1.0' })).toBe('1');
  expect(model.probability(['x'], DECOMPOSED)).toBe(model.probability(['x'], CAFE));
  expect([...model.weights({ label: '1 ' })]).toEqual([...model.weights({ label: '1' })]);
});

test('stray white space does not switch the scheme off', async () => {
  const outputs = [
    ['O', 'B-X', 'I-X\n'],
    ['O ', 'B-X', 'I-X'],
  ];
  const model = await train(
    tagger(),
    outputs.map((output) => ({ input: [...'abc'], output })),
  );
  expect([model.labels, model.options.scheme]).toEqual([['B-X', 'I-X', 'O'], 'bio']);
});

test('a saved model that has two spellings keeps both', async () => {
  const examples = times(4, (i) => kinds.multiclass[1]('a', 'b', i));
  const file = TrainedModel.fileOf(await train(multiclass(), examples));
  const schema = { ...file.header.schema, labels: ['1', '1.0'] };
  const old = new TrainedModel({ ...file, header: { ...file.header, schema } });
  expect([['x'], ['y']].map(old.predict)).toEqual(['1', '1.0']);
  expect(old.predict(['x'], { allowed: '1.0' })).toBe('1.0');
  expect(evaluate(old, [{ input: ['y'], output: '1' }]).accuracy).toBe(0);
});

test('so does a saved extractor', async () => {
  const example = kinds.extractor[1]('a', 'b', 1);
  const model = await train(extractor(), [example], { learner: 'crf' });
  const file = TrainedModel.fileOf(model);
  const rename = (label: string) => label.replace('a', '1').replace('b', '1.0');
  const schema = { ...file.header.schema, labels: file.header.schema.labels.map(rename) };
  const old = new TrainedModel({ ...file, header: { ...file.header, schema } });
  for (const span of example.output)
    expect(old.probability(example.input, { ...span, label: rename(span.label) })).toBe(
      model.probability(example.input, span),
    );
});

test('a chunk tag is one label whatever the case of its letter and its separator', async () => {
  const sentence = (begin, inside) => ({ input: ['ask', 'Ann', 'Lee'], output: ['O', begin, inside] });
  const model = await train(tagger(), [sentence('b_PER', 'i_PER'), sentence('B-PER', 'I-PER')]);
  expect(model.labels).toEqual(['B-PER', 'I-PER', 'O']);
  expect(evaluate(model, [sentence('B_PER', 'i-PER')])).toMatchObject({ accuracy: 1, f1: 1 });
});
