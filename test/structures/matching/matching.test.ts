import { describe, expect, test } from 'vitest';
import { madeUpLinkage } from '../../../examples/made-up-records';
import { calibrate, crossValidate, evaluate, load, matching, prune, train } from '../../../src/index';
import { failureOf } from '../support';
import { allMatchings, idsOf, keysOf, noisyExamples } from './support';

const examples = noisyExamples(1, 40, 4);
const model = await train(matching(), examples, { C: 1 });
const [{ input }] = noisyExamples(2, 1, 4, 0.8);

/** Takes the pairs marked `good`, and leaves those marked `bad`. */
const single = (name, output) => ({ input: { pairs: [['l', 'r', [name]]] }, output });
const plain = await train(matching({ bias: false }), [single('good', [['l', 'r']]), single('bad', [])], {
  C: 10,
});
const [good, bad] = [['good'], ['bad']];

describe('a model', () => {
  const ranked = allMatchings(input.pairs)
    .map((matched) => ({ keys: keysOf(matched), score: model.score(input, idsOf(matched)) }))
    .sort((a, b) => b.score - a.score);

  test('predicts and ranks as enumeration does', () => {
    expect(keysOf(model.predict(input))).toEqual(ranked[0].keys);
    const all = model.nBest(input, Infinity);
    expect(all.map(({ output }) => keysOf(output))).toEqual(ranked.map(({ keys }) => keys));
    for (const [rank, { score }] of all.entries()) expect(score).toBeCloseTo(ranked[rank].score, 5);
  });

  test('obeys constraints, and forgets them afterwards', () => {
    for (const pair of idsOf(input.pairs)) {
      const has = ({ keys }) => keys.includes(keysOf([pair])[0]);
      expect(keysOf(model.predict(input, { forbidden: [pair, [9, 9]] }))).toEqual(
        ranked.find((each) => !has(each)).keys,
      );
      expect(keysOf(model.predict(input, { allowed: [pair, pair] }))).toEqual(ranked.find(has).keys);
      expect(model.nBest(input, 1000, { allowed: [pair] })).toHaveLength(ranked.filter(has).length);
      expect(keysOf(model.predict(input))).toEqual(ranked[0].keys);
    }
  });

  test('explains each candidate', () => {
    const records = model.explain(input);
    expect(records.map(({ position, left, right }) => [position, left, right])).toEqual(
      input.pairs.map(([left, right], position) => [position, left, right]),
    );
    expect(keysOf(records.filter(({ chosen }) => chosen).map(({ left, right }) => [left, right]))).toEqual(
      ranked[0].keys,
    );
    for (const { left, right, score } of records)
      expect(score).toBeCloseTo(model.score(input, [[left, right]]), 5);
    const { weight } = [...plain.weights()].find(({ attribute }) => attribute === 'good');
    expect(plain.explain({ pairs: [['a', 1, { good: 2, unknown: 1 }]] }, { forbidden: [['a', 1]] })).toEqual([
      {
        position: 0,
        left: 'a',
        right: 1,
        score: 2 * weight,
        chosen: false,
        contributions: [{ attribute: 'good', value: 2, contribution: 2 * weight }],
      },
    ]);
  });

  test('keeps ids apart by type and by side', () => {
    const ids = [
      [1, 1],
      ['1', '1'],
      ['__proto__', ''],
      ['', '__proto__'],
      [0.5, '🙂\n'],
    ];
    expect(plain.predict({ pairs: ids.map((pair) => [...pair, good]) })).toEqual(ids);
  });

  test('answers an input without pairs', () => {
    const none = { pairs: [] };
    expect([model.predict(none), model.explain(none), model.score(none, [])]).toEqual([[], [], 0]);
    expect(model.nBest(none, 2)).toEqual([{ output: [], score: 0 }]);
  });

  test('is saved, loaded and pruned, and lists its attributes', () => {
    expect(load(model.save(), 'matching').nBest(input, 3)).toEqual(model.nBest(input, 3));
    expect(prune(model, { threshold: 1e6 }).predict(input)).toEqual([]);
    expect(
      plain.attributes({
        pairs: [
          [0, 0],
          [0, 1, good],
        ],
      }),
    ).toEqual([{ position: 1, attribute: 'good', value: 1 }]);
  });
});

describe('training', () => {
  const heldOut = noisyExamples(3, 40, 4);

  test.each([
    { learner: 'perceptron' },
    { learner: 'maxendnet' },
    { kernel: { kind: 'rbf' }, C: 1 },
    { pairs: 'seen', minCount: 2 },
    { validation: examples, keepBest: true },
  ])('learns under options %#', async (options) => {
    expect(evaluate(await train(matching(), examples, options), heldOut).f1).toBeGreaterThan(0.7);
  });

  test('adapts, and may then skip missing pairs', async () => {
    const more = [
      {
        ...single('new', []),
        output: [
          ['l', 'r'],
          ['x', 'y'],
        ],
      },
    ];
    const adapted = await train(matching({ missingPairs: 'skip' }), more, { adapt: plain });
    expect(
      adapted.predict({
        pairs: [
          [0, 0, good],
          [1, 1, bad],
          [2, 2, ['new']],
        ],
      }),
    ).toEqual([
      [0, 0],
      [2, 2],
    ]);
  });

  test('costs trade precision for recall', async () => {
    const [known, fresh] = [1, 2].map((seed) => madeUpLinkage(1000, 'blocks', seed));
    const scoresUnder = async (costs) => evaluate(await train(matching(), [known], { costs }), [fresh]);
    const [eager, wary] = [await scoresUnder({ missed: 10 }), await scoresUnder({ spurious: 10 })];
    expect(eager.recall).toBeGreaterThan(wary.recall + 0.02);
    expect(wary.precision).toBeGreaterThan(eager.precision + 0.02);
  });

  test('the perceptron takes no optional pair for a mistake', async () => {
    const data = [single('good', [['l', 'r']]), single('good', [['l', 'r', 'optional']])];
    expect((await train(matching(), data, { learner: 'perceptron' })).report.stop).toBe('converged');
  });

  test('counts the true outputs that it replaces', async () => {
    const pairs = [
      [0, 0, good],
      [0, 1, good],
    ];
    const outputs = [
      [
        [0, 0],
        [0, 1],
      ],
      [
        [0, 0],
        [5, 5],
      ],
      [
        [0, 0],
        [0, 0],
        [0, 1, 'optional'],
        [5, 5, 'optional'],
      ],
    ];
    const data = outputs.map((output) => ({ input: { pairs }, output }));
    expect((await train(matching({ missingPairs: 'skip' }), data)).report.replaced).toBe(2);
  });

  test('takes cutting planes where one component is much of the data, unless told otherwise', async () => {
    const solverFor = async (layout, options = {}) => {
      const trained = await train(matching(), [madeUpLinkage(500, layout, 1)], options);
      expect(trained.report.stop).toBe('converged');
      return trained.options.solver;
    };
    expect(await solverFor('blocks')).toBe('smo');
    expect(await solverFor('scattered')).toBe('cutting-plane');
    expect(await solverFor('scattered', { solver: 'smo' })).toBe('smo');
    expect(await solverFor('scattered', { learner: 'maxendnet' })).toBe('cutting-plane');
  });

  test('is cross-validated by F1', async () => {
    const { metric, best } = await crossValidate(matching(), examples, { folds: 2 });
    expect(metric).toBe('f1');
    expect(best.mean).toBeGreaterThan(0.7);
  });
});

describe('evaluate', () => {
  const pairs = [
    [0, 0, good],
    [1, 1, good],
    [2, 2, good],
    [3, 3, bad],
    [4, 4, bad],
    [5, 5, bad],
    [0, 1, bad],
  ];
  const output = [
    [0, 0],
    [0, 0, 'optional'],
    [1, 1, 'optional'],
    [3, 3],
    [5, 5, 'optional'],
    [0, 9],
    [8, 8, 'optional'],
  ];

  test('gives the alignment error rate, and counts a pair that is no candidate as missed', () => {
    // Predicted: one required, one optional and one wrong. Required: three.
    const scores = { precision: 2 / 3, recall: 1 / 3, f1: (1 + 2) / (3 + 3) };
    expect(evaluate(plain, [{ input: { pairs }, output }])).toEqual({
      examples: 1,
      accuracy: 3 / 6,
      unit: 'pair',
      ...scores,
      missingPairs: 1,
      perLabel: [{ label: 'match', ...scores, support: 3, predicted: 3, correct: 1 }],
    });
  });

  test('scores no pair of an item that allowed pins', () => {
    const { perLabel, missingPairs, accuracy } = evaluate(plain, [
      { input: { pairs }, output, allowed: [[0, 1]] },
    ]);
    expect(perLabel).toMatchObject([{ support: 1, predicted: 1, correct: 0 }]);
    expect([missingPairs, accuracy]).toEqual([0, 1 / 3]);
  });
});

describe('bad input', () => {
  const pairs = [
    ['a', 1, good],
    ['b', 1, bad],
  ];
  const fine = { input: { pairs }, output: [['a', 1]] };

  test.each([
    [
      { output: [['a', 2]] },
      `example 1: the true pair ["a", 2] is not a candidate; add it to pairs, or set missingPairs to 'skip'`,
    ],
    [{ output: [['a', '1']] }, 'though ["a", 1] is (a number and a string are different ids)'],
    [{ output: [[1, 'a']] }, 'though ["a", 1] is (left comes first)'],
    [{ output: [['a', 1, 'P']] }, `only 'optional' may follow the ids of the true pair ["a", 1], not "P"`],
    [
      { output: ['a', 1] },
      'example 1: output must be a list of [left, right, \'optional\'?], but item 0 is "a"',
    ],
    [{ output: { a: 1 } }, 'not an object'],
    [{ input: pairs }, 'example 1: input must be { pairs: [[left, right, features], …] }, not an array'],
    [
      { input: { pairs: [...pairs, ['a', 1]] } },
      'example 1, position 2: the candidate ["a", 1] is also at position 0',
    ],
    [{ input: { pairs: [['a']] } }, 'item 0 has 1 element'],
    [
      { input: { pairs: [['a', null]] } },
      'an id must be a string or a finite number, but item 0 of pairs has null',
    ],
    [{ input: { pairs: [[Number.NaN, 1]] } }, 'has NaN'],
    [{ input: { pairs: [...pairs, ['c', 1, { x: Infinity }]] } }, 'example 1, position 2: feature "x"'],
    [
      { input: { pairs: [['a', 1, 0.9]] } },
      'features must be a list of names, a vector or an object, not 0.9',
    ],
    [{ input: { pairs: new Array(10_000_001) } }, 'one input may have 10,000,000 candidate pairs'],
  ])('in an example: %#', async (change, message) => {
    expect((await failureOf(() => train(matching(), [fine, { ...fine, ...change }]))).message).toContain(
      message,
    );
  });

  test.each([
    [() => train(matching(), [fine], { learner: 'crf' }), 'matching() cannot do the learner crf'],
    [() => train(matching(), [fine], { solver: 'eg' }), 'matching() cannot do the solver eg'],
    [() => calibrate(plain, [fine]), 'matching() cannot do calibrate'],
    [() => plain.marginals(fine.input), 'matching() cannot do marginals'],
    [
      async () => (await train(matching(), [fine], { learner: 'maxendnet' })).posterior.pacBayes([fine]),
      'cannot do pacBayes',
    ],
    [() => train(matching(), [fine], { costs: { mised: 2 } }), "did you mean 'missed'?"],
    [() => train(matching(), [fine], { costs: { spurious: -1 } }), 'costs.spurious must be a number from 0'],
    [() => matching({ missingPairs: 'ignore' }), 'missingPairs must be one of error, skip'],
    [
      () => plain.predict(fine.input, { allowed: idsOf(pairs) }),
      '["a", 1] and ["b", 1] share an item; to rule pairs out, use forbidden',
    ],
    [
      () => plain.predict(fine.input, { allowed: [['c', 1]] }),
      'the allowed pair ["c", 1] is not a candidate',
    ],
    [
      () => plain.predict(fine.input, { allowed: [['a', 1]], forbidden: [['a', 1]] }),
      'both allowed and forbidden',
    ],
    [() => plain.score(fine.input, idsOf(pairs)), 'only a matching has a score'],
    [() => evaluate(plain, [fine, { ...fine, output: [[]] }]), 'example 1: output must be a list'],
    [() => plain.nBest(madeUpLinkage(100, 'blocks', 1).input, Infinity), 'at most 25000 outputs'],
  ])('in a call: %#', async (work, message) => {
    expect((await failureOf(work)).message).toContain(message);
    expect(plain.predict(fine.input)).toEqual(fine.output);
  });
});
