// What every runtime trains. To cover another structure or learner, add a case.

import { structuredCases } from './structured-cases.mjs';

/** Integer arithmetic alone, so that every runtime draws the same data. */
function seededDraw(seed) {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % bound;
  };
}

const AMOUNTS = ['1', '2', '12', '1/2', '½', '250'];
const UNITS = ['cups', 'tsp', 'g', 'Tbsp', 'стакана'];
const NAMES = ['flour', 'salt', 'olive oil', 'Crème fraîche', 'İncir', '醤油', '🍋 zest', '__proto__'];

function ingredients() {
  const draw = seededDraw(1);
  const pick = (list) => list[draw(list.length)];
  return Array.from({ length: 200 }, () => {
    const name = pick(NAMES).split(' ');
    const unit = draw(4) === 0 ? [] : [pick(UNITS)];
    return {
      input: [pick(AMOUNTS), ...unit, ...name],
      output: ['B-QTY', ...unit.map(() => 'B-UNIT'), ...name.map((_, i) => (i === 0 ? 'B-NAME' : 'I-NAME'))],
    };
  });
}

const LEVELS = ['low', 'middle', 'high'];
const reading = (level, noise = 0) => ({
  band: String(Math.round(level + noise)),
  signal: LEVELS.map((_, i) => (i === level ? 1 : 0) + noise * (i - 1)),
});

/** The classes overlap, so the solver takes many fractional steps, where rounding would show. */
function readings() {
  const draw = seededDraw(2);
  return Array.from({ length: 100 }, (_, index) => {
    const levels = Array.from({ length: 2 + draw(8) }, () => draw(3));
    return {
      input: levels.map((level) => reading(level, (draw(201) - 100) / 110)),
      output: levels.map((level) => LEVELS[level]),
      weight: 1 + (index % 3) / 2,
    };
  });
}

const recipe = {
  examples: ingredients,
  input: ['2', 'tsp', 'olive', 'oil'],
  expected: ['B-QTY', 'B-UNIT', 'B-NAME', 'I-NAME'],
};

export const cases = [
  ...structuredCases(seededDraw),
  { name: 'tagger with built-in features', structure: ({ tagger }) => tagger(), ...recipe },
  {
    name: 'tagger with templates',
    structure: ({ tagger }) =>
      tagger({
        templates: 'U0:%x[0,0]\nU1:%lower[-1,0]/%shape[0,0]\nU2:%suffix[0,0,2]\nB\nB1:%shape[0,0]\n',
      }),
    options: { C: 1, seed: 7 },
    ...recipe,
  },
  {
    name: 'chain with sparse and dense features',
    structure: ({ chain }) => chain(),
    options: { tolerance: 0.001 },
    examples: readings,
    input: [reading(0), reading(2), reading(1)],
    expected: ['low', 'high', 'middle'],
  },
  ...[
    { learner: 'crf' },
    { learner: 'crf', solver: 'lbfgs', l1: 0.1, pairs: 'seen' },
    { learner: 'maxendnet' },
    { learner: 'maxendnet', prior: { kind: 'laplace', method: 'variational' }, solver: 'frank-wolfe' },
    { learner: 'perceptron' },
    { solver: 'cutting-plane', l1: 0.1, l2: 0 },
    { solver: 'subgradient' },
    { solver: 'eg', costs: { low: 2 } },
    { kernel: { kind: 'rbf' }, C: 1 },
  ].map((options) => ({
    name: `chain with ${JSON.stringify(options)}`,
    structure: ({ chain }) => chain(),
    options: { maxPasses: 30, ...options },
    examples: readings,
    input: [reading(0), reading(2), reading(1)],
    expected: ['low', 'high', 'middle'],
  })),
  {
    name: 'multiclass with a polynomial kernel',
    structure: ({ multiclass }) => multiclass(),
    options: { kernel: { kind: 'polynomial', degree: 2 } },
    examples: () => readings().map(({ input, output }) => ({ input: input[0], output: output[0] })),
    input: reading(2),
    expected: 'high',
  },
  {
    name: 'extractor',
    structure: ({ extractor }) => extractor(),
    examples: () =>
      ingredients().map(({ input }) => ({
        input: input.join(' '),
        output: [{ start: 0, end: input[0].length, label: 'QTY' }],
      })),
    input: '250 g salt',
    expected: [{ start: 0, end: 3, label: 'QTY', text: '250' }],
  },
];
