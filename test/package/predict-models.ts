// Models of every sort that maxmargin/predict opens, each with the calls to make on it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cases } from './consumer/cases.mjs';
import { repository } from './project';

const examplesOf = (name: string) => cases.find((each) => each.name === name).examples();
const recipes = examplesOf('tagger with built-in features');
const readings = examplesOf('chain with sparse and dense features');
const lines = examplesOf('extractor');

const rows = readings.map(({ input: [{ signal }], output: [output] }, index) => ({
  input: { height: 1000 * signal[0], day: `2024-01-${10 + (index % 20)}`, age: index % 5 ? index : null },
  output,
}));
const texts = recipes.map(({ input, output }) => ({ input: input.join(' '), output: output[1] }));
const sets = recipes.map(({ input, output }) => ({ input, output: [...new Set(output)] }));
const cased = ['Ann', 'Bo', 'Cyd', 'Rose'].flatMap((name) =>
  ['met', 'saw', 'rose for'].map((verb) => ({
    input: `we ${verb} ${name} today`,
    output: [{ start: verb.length + 4, end: verb.length + 4 + name.length, label: 'PER' }],
  })),
);

/** Constraints that a kind takes, given one of its labels. */
const CONSTRAINTS = {
  tagger: (label, input) => ({ allowed: input.map((_, at) => (at === 0 ? label : null)) }),
  chain: (label) => ({ forbidden: [[label, label]] }),
  multiclass: (label) => ({ allowed: [label] }),
  multilabel: (label) => ({ forbidden: [label] }),
  extractor: () => undefined,
};

function callsOn(model, input) {
  const best = model.predict(input);
  const constraints = CONSTRAINTS[model.kind](model.labels[0], input);
  const span = { tagger: { start: 0, end: 1, label: 'QTY' }, extractor: best[0] }[model.kind];
  return [
    ['predict', input],
    ['predict', input, constraints],
    ['nBest', input, 3],
    ['marginals', input, constraints],
    ['probability', input, best],
    ['probability', input, span ?? best],
    ['predict', 7],
  ];
}

export async function modelsOf(library, formats) {
  const { calibrate, chain, extractor, multiclass, multilabel, prune, tagger, train } = library;
  const crf = { learner: 'crf' };
  const tokens = ['2', 'Tbsp', 'crème', '醤油', '🍋', 'UNSEEN'];
  const m3n = await train(tagger(), recipes);
  const imported = readFileSync(join(repository, 'test/formats/import/fixtures/orders.crfsuite'));
  const models = {
    M3N: [m3n, tokens],
    CRF: [await train(tagger(), recipes, crf), tokens],
    calibrated: [
      await calibrate(m3n, [...recipes, { input: ['2', 'g'], output: ['B-QTY', 'B-NAME'] }]),
      tokens,
    ],
    pruned: [await prune(m3n, { bytes: Math.floor(0.8 * m3n.save().length) }), tokens],
    imported: [formats.importCrfsuite(imported), [['w=two'], ['w=cups']]],
    'dense vectors': [await train(chain(), readings, crf), readings[1].input],
    'hidden states': [await train(chain(), readings, { ...crf, hiddenStates: 2 }), readings[1].input],
    spans: [await train(extractor(), lines, crf), '(250 g\u200b sa\u0301lt!)'],
    'caseless weights': [await train(extractor(), cased, crf), 'WE MET ANN TODAY'],
    scales: [await train(multiclass(), rows, crf), { height: 900, day: '2024-01-15' }],
    'raw text': [await train(multiclass(), texts, crf), '2 Cups of Crème 醤油, 2 cups'],
  };
  for (const edges of ['none', 'tree', 'all'])
    models[`labels with edges: ${edges}`] = [await train(multilabel({ edges }), sets, crf), tokens];
  return Object.entries(models).map(([name, [model, input]]) => ({
    name,
    bytes: [...model.save()],
    calls: callsOn(model, input).map((call) => call.filter((value) => value !== undefined)),
  }));
}
