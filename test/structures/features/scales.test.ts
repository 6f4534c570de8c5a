import { describe, expect, test } from 'vitest';
import {
  chain,
  evaluate,
  graph,
  load,
  matching,
  multiclass,
  multilabel,
  prune,
  tagger,
  train,
} from '../../../src';

function draws(seed) {
  let state = seed;
  return () => {
    state = (state * 16807) % 2147483647;
    return state / 2147483647;
  };
}

/** A flat sells if it is large for its rent. The year says nothing. */
function flats(count, seed) {
  const random = draws(seed);
  return Array.from({ length: count }, () => {
    const [area, rent] = [20 + Math.floor(100 * random()), 400 + Math.floor(2000 * random())];
    const input = { area, rent, year: 1900 + Math.floor(120 * random()) };
    return { input, output: 20 * area > rent ? 'let' : 'empty' };
  });
}

const [training, heldOut] = [flats(400, 11), flats(400, 12)];
const changed = (examples, change) => examples.map((each, i) => ({ ...each, input: change(each.input, i) }));
const accuracyOf = (model, examples) => evaluate(model, examples).accuracy;
const inOtherUnits = ({ area, rent, year }) => ({
  area: area * 1e-7,
  rent: rent / 3 - 5e5,
  year: year + 1.7e12,
});

const pairsOf = (examples, make) =>
  examples.flatMap((each, i) => (i % 2 ? [make([examples[i - 1], each])] : []));
const inputsOf = (pair) => pair.map(({ input }) => input);
const outputsOf = (pair) => pair.map(({ output }) => output);
const asVector = ({ input, output }) => ({ input: Object.values(input), output });

const tasks = {
  multiclass: [multiclass(), (rows) => rows],
  'multiclass, vectors': [multiclass(), (rows) => rows.map(asVector)],
  'multiclass, rbf': [multiclass(), (rows) => rows, { kernel: { kind: 'rbf' } }],
  'multiclass, crf': [multiclass(), (rows) => rows, { learner: 'crf' }],
  multilabel: [multilabel(), (rows) => rows.map(({ input, output }) => ({ input, output: [output] }))],
  chain: [chain(), (rows) => pairsOf(rows, (pair) => ({ input: inputsOf(pair), output: outputsOf(pair) }))],
  tagger: [
    tagger(),
    (rows) =>
      rows.map(({ input, output }) => ({ input: [{ text: 'flat', features: input }], output: [output] })),
  ],
  'graph, a matrix': [
    graph(),
    (rows) =>
      pairsOf(rows, (pair) => ({
        input: {
          nodes: { data: inputsOf(pair).flatMap(Object.values), columns: 3 },
          edges: [[0, 1, { year: pair[0].input.year }]],
        },
        output: outputsOf(pair),
      })),
  ],
  matching: [
    matching(),
    (rows) =>
      rows.map(({ input, output }) => ({
        input: { pairs: [[0, 0, input]] },
        output: output === 'let' ? [[0, 0]] : [],
      })),
  ],
};

describe.each(Object.entries(tasks))('%s', (_, [structure, examplesOf, options]) => {
  test('learns from raw numbers, and predicts the same in any units', async () => {
    const model = await train(structure, examplesOf(training), options);
    expect(evaluate(model, examplesOf(heldOut)).f1).toBeGreaterThan(0.92);
    const other = load((await train(structure, examplesOf(changed(training, inOtherUnits)), options)).save());
    expect(examplesOf(changed(heldOut, inOtherUnits)).map(({ input }) => other.predict(input))).toEqual(
      examplesOf(heldOut).map(({ input }) => model.predict(input)),
    );
  });
});

test('bins let a linear model find a band', async () => {
  const banded = (rows) =>
    rows.map(({ input }) => ({ input, output: Math.abs(input.area - 70) < 20 ? 'in' : 'out' }));
  expect(accuracyOf(await train(multiclass(), banded(training)), banded(heldOut))).toBeGreaterThan(0.9);
});

test('a short table of columns with long tails is learned', async () => {
  const random = draws(11);
  const rows = Array.from({ length: 650 }, () => {
    const [a, b] = [random(), random()];
    return { input: { a: 1e7 ** a, b: -(1e7 ** b) }, output: a + b > 0.8 ? 'large' : 'small' };
  });
  expect(accuracyOf(await train(multiclass(), rows.slice(0, 150)), rows.slice(150))).toBeGreaterThan(0.85);
});

test('a code for "unknown" does not flatten a column that is too short for bins', async () => {
  const slipped = changed(training.slice(0, 60), (input, i) =>
    i === 7 ? { ...input, area: 99_999_999 } : input,
  );
  expect(accuracyOf(await train(multiclass(), slipped), heldOut)).toBeGreaterThan(0.88);
});

test('indicators, and all numbers under scale: false, stay as they are', async () => {
  const examples = changed(training, ({ area, rent }) => ({
    large: Number(area > 70),
    v: [Number(rent > 900), 1],
  }));
  const [scaled, plain] = [
    await train(multiclass(), examples),
    await train(multiclass(), examples, { scale: false }),
  ];
  expect([...scaled.weights()]).toEqual([...plain.weights()]);
  expect([scaled.options.scale, plain.options.scale]).toEqual(['auto', false]);
});

describe('missing values', () => {
  const forms = {
    null: (input) => ({ ...input, year: null }),
    NaN: (input) => ({ ...input, year: Number.NaN }),
    'left out': ({ area, rent }) => ({ area, rent }),
    'n/a': (input) => ({ ...input, year: 'n/a' }),
  };

  test.each(Object.entries(forms))(
    '%s counts as a usual value, though training met none',
    async (_, hide) => {
      expect(accuracyOf(await train(multiclass(), training), changed(heldOut, hide))).toBeGreaterThan(0.92);
    },
  );

  test.each([0.2, 0.8])('a gap in a share of %s of the rows can itself be the signal', async (share) => {
    const gappy = (rows, gap) =>
      rows.map(({ input: { year, area } }, i) => {
        const isGap = i % 10 < 10 * share;
        return { input: gap(area, isGap ? null : year), output: isGap ? 'gap' : year < 1960 ? 'old' : 'new' };
      });
    for (const gap of [
      (area, year) => ({ area, year }),
      (area, year) => [year, area],
      (area, year) => Float32Array.of(year ?? Number.NaN, area),
    ])
      expect(
        accuracyOf(await train(multiclass(), gappy(training, gap)), gappy(heldOut, gap)),
      ).toBeGreaterThan(0.95);
  });
});

describe("in the user's units", () => {
  const examples = changed(training, ({ area, rent, year }, i) => ({
    area,
    floor: i % 4 ? undefined : 10 + (year % 7),
    v: [rent, i % 9 ? year : null],
  }));

  test.each([0, 1, 4])('weights times values give the score of example %i', async (index) => {
    const model = await train(multiclass(), examples);
    const { input } = examples[index];
    const reasons = model.explain(input);
    const [{ label, runnerUp, margin }] = reasons;
    expect(margin).toBeCloseTo(model.score(input, label) - model.score(input, runnerUp), 4);
    const weights = [...model.weights()];
    let total = 0;
    for (const { attribute, component, value, contribution } of reasons) {
      const weightOf = (wanted) =>
        weights.find((w) => w.label === wanted && w.attribute === attribute && w.component === component)
          ?.weight ?? 0;
      expect(contribution).toBeCloseTo(value * (weightOf(label) - weightOf(runnerUp)), 8);
      total += contribution;
    }
    expect(total).toBeCloseTo(margin, 4);
    expect(reasons.find(({ attribute }) => attribute === 'area').value).toBe(input.area);
    expect(reasons.find(({ component }) => component === 0).value).toBe(input.v[0]);
    expect(model.attributes(input)).toContainEqual({ position: 0, attribute: 'area', value: input.area });
  });

  test('a weight and its variance follow the unit', async () => {
    const areaOf = async (factor) => {
      const rows = changed(training, (input) => ({ ...input, area: factor * input.area }));
      const { posterior } = await train(multiclass(), rows, { learner: 'maxendnet' });
      return [...posterior.weights({ label: 'let' })].find(({ attribute }) => attribute === 'area');
    };
    const [metres, decimetres] = [await areaOf(1), await areaOf(100)];
    expect(metres.mean / decimetres.mean).toBeCloseTo(100, 3);
    expect(metres.variance / decimetres.variance).toBeCloseTo(1e4, 1);
  });
});

test('adapt and prune keep the scales', async () => {
  const model = await train(multiclass(), training);
  const small = heldOut.filter(({ input }) => input.area < 40).slice(0, 10);
  expect(accuracyOf(await train(multiclass(), small, { adapt: model }), heldOut)).toBeGreaterThan(0.9);
  expect(accuracyOf(prune(model, { threshold: 0.05 }), heldOut)).toBeGreaterThan(0.9);
  await expect(train(multiclass(), small, { adapt: model, scale: false })).rejects.toThrow(
    /scale of the old model/,
  );
});

describe('strings', () => {
  const typed = (input) =>
    Object.fromEntries(Object.entries(input).map(([key, value]) => [key, ` ${value}.0`]));

  test.each(['auto', false])(
    'numerals are numbers in training and in prediction, with scale: %s',
    async (scale) => {
      const options = { scale, maxPasses: 3 };
      const model = await train(multiclass(), training, options);
      const mixed = changed(training, (input, i) => (i % 3 ? typed(input) : input));
      expect([...(await train(multiclass(), mixed, options)).weights()]).toEqual([...model.weights()]);
      const { input } = heldOut[0];
      expect(load(model.save()).score(typed(input), 'let')).toBe(model.score(input, 'let'));
    },
  );

  test('a vector may come as strings too', async () => {
    const model = await train(multiclass(), training.map(asVector));
    expect(model.score(['50', '', '1950'], 'let')).toBe(model.score([50, null, 1950], 'let'));
  });

  test('a word in place of a number is refused by name', async () => {
    const model = await train(multiclass(), training);
    expect(() => model.predict({ area: '52 m²' })).toThrow('feature "area" was a number in training');
  });

  test('one code makes codes of its whole field, wherever it stands and however they are typed', async () => {
    const zips = ['10115', 10116, '10117', '02139'];
    const examples = zips.flatMap((zip, i) =>
      Array(30).fill({ input: { zip }, output: i % 2 ? 'odd' : 'even' }),
    );
    const model = load((await train(multiclass(), examples)).save());
    expect([10115, '10116', 10117, '02139'].map((zip) => model.predict({ zip }))).toEqual([
      'even',
      'odd',
      'even',
      'odd',
    ]);
    expect(new Set(Array.from(model.weights(), ({ attribute }) => attribute)).has('zip')).toBe(false);
  });

  test('numerals among words are words, as they are spelled', async () => {
    const words = ['1.50', '2', 'cups', 'of', 'tea'];
    const output = ['price', 'count', 'unit', 'other', 'name'];
    const input = words.map((word) => ({ word }));
    const model = await train(chain(), [{ input, output }]);
    expect(model.attributes(input).map(({ attribute }) => attribute)).toEqual(
      words.map((word) => `word:${word}`),
    );
    expect([...model.weights({ label: 'price' })].some(({ attribute }) => attribute === 'word:1.50')).toBe(
      true,
    );
  });

  test('names and values that look the same are the same', async () => {
    const examples = ['café', 'thé'].map((drink) => ({ input: { boisson: drink }, output: drink }));
    const model = await train(multiclass(), examples);
    expect(
      examples.map(({ output }) => model.predict({ boisson: `\u200e${output.normalize('NFD')}` })),
    ).toEqual(['café', 'thé']);
  });
});

test('numbers keep their rows in a table too large for one page of held numbers', async () => {
  const names = Array.from({ length: 300 }, (_, column) => `c${column}`);
  const random = draws(5);
  const examples = Array.from({ length: 4000 }, (_, row) => {
    const order = row % 3 === 0 ? [...names].reverse() : names;
    const input = Object.fromEntries(order.map((name) => [name, random() - 0.5]));
    return { input, output: input.c7 > 0 ? 'high' : 'low' };
  });
  const options = { scale: false, learner: 'm3n', C: 1, maxPasses: 2 } as const;
  const model = await train(multiclass(), examples, options);
  const squaredNorm = [...model.weights()].reduce((sum, { weight }) => sum + weight * weight, 0);
  const slack = examples.reduce((sum, { input, output }) => {
    const [best, second] = model.nBest(input, 2);
    return sum + Math.max(0, 1 - (best.output === output ? 1 : -1) * (best.score - second.score));
  }, 0);
  expect(model.report.primal / (squaredNorm / 2 + slack)).toBeCloseTo(1, 3);
});

test('a matching with few true pairs among its candidates gets few bins', async () => {
  const random = draws(3);
  const binsWith = async (rivals) => {
    const examples = Array.from({ length: 4000 / (rivals + 1) }, () => ({
      input: {
        pairs: Array.from({ length: rivals + 1 }, (_, j) => [0, j, { likeness: random() + Number(j === 0) }]),
      },
      output: [[0, 0]],
    }));
    const model = await train(matching(), examples);
    const bins = examples.flatMap(({ input }) => model.attributes(input).map(({ attribute }) => attribute));
    return new Set(bins.filter((name) => name.startsWith('likeness:'))).size;
  };
  expect(await binsWith(1)).toBeGreaterThan(20);
  expect(await binsWith(39)).toBeLessThan(5);
});

test('dates are numbers, so a trend reaches days that training never saw', async () => {
  const day = (count) => new Date(Date.UTC(2020, 0, 1 + count)).toISOString().slice(0, 10);
  const rows = Array.from({ length: 300 }, (_, i) => ({
    input: { sold: day(3 * i) },
    output: i < 100 ? 'old' : 'new',
  }));
  const model = await load((await train(multiclass(), rows)).save());
  const unseen = ['2001-05-05', day(100), `${day(700)} 09:30`, '2030-01-01T00:00:00+02:00'];
  expect(unseen.map((sold) => model.predict({ sold }))).toEqual(['old', 'old', 'new', 'new']);
  expect(model.attributes({ sold: day(0) }).map(({ attribute }) => attribute)).toContainEqual(
    expect.stringMatching(/^sold:<2020-\d\d-\d\d$/),
  );
  expect(() => model.predict({ sold: '5 May' })).toThrow(/was a date like 2024-01-31/);
});

test.each([
  [true, false, 'TRUE', 'FALSE'],
  ['True', 'False', true, false],
])('a model of %j and %j reads %j and %j', async (yes, no, ...given) => {
  const rows = Array.from({ length: 30 }, (_, i) => ({
    input: { member: i < 10 ? yes : no },
    output: i < 10 ? 'in' : 'out',
  }));
  const model = await train(multiclass(), rows);
  expect(given.map((member) => model.predict({ member }))).toEqual(['in', 'out']);
});

test('many numbers do not drown the edges between labels', async () => {
  const random = draws(7);
  const labels = ['a', 'b', 'c', 'd'];
  const rows = Array.from({ length: 900 }, (_, row) => ({
    input: Object.fromEntries(
      Array.from({ length: 200 }, (_, column) => [`c${column}`, random() + 0.08 * (column % 4 === row % 4)]),
    ),
    output: [labels[row % 4]],
  }));
  const model = await train(multilabel({ edges: 'all' }), rows.slice(0, 400));
  expect(evaluate(model, rows.slice(400)).exactMatch).toBeGreaterThan(0.6);
});
