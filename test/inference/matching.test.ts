import loadHighs from 'highs';
import { describe, expect, test } from 'vitest';
import { bestMatching, nBestMatchings } from '../../src/inference/index';
import { allMatchings, idsOf, keyOf, keysOf, randomPairs } from '../structures/matching/support';
import { draws, failureOf, times } from '../structures/support';

const total = (pairs) => pairs.reduce((sum, pair) => sum + pair[2], 0);

const SCORES = {
  real: ({ uniform }) => 3 * uniform() - 1,
  tied: ({ below }) => below(4) - 1,
  zero: () => 0,
  negative: ({ uniform }) => -uniform(),
  '±1e6': ({ pick, uniform }) => pick([-1e6, 0, 1e6, 1e6]) + uniform(),
  forbidding: ({ uniform }) => (uniform() < 0.3 ? -Infinity : uniform()),
};

/** `found` are distinct members of `expected`, with their own scores, and no other is better. */
function expectRanking(found, expected, n) {
  const scores = new Map(expected.map((pairs) => [keysOf(pairs).join(), total(pairs)]));
  const ranked = [...scores.values()].sort((a, b) => b - a).slice(0, n);
  const keys = found.map(({ output }) => keysOf(output).join());
  expect([found.length, new Set(keys).size]).toEqual([ranked.length, ranked.length]);
  const isRight = ({ score }, rank) =>
    Math.abs(score - ranked[rank]) < 1e-7 && Math.abs(score - scores.get(keys[rank])) < 1e-7;
  expect(found.filter((each, rank) => !isRight(each, rank))).toEqual([]);
}

describe.each(Object.entries(SCORES))('against enumeration, with %s scores', (_, draw) => {
  const random = draws(1);
  const cases = times(120, () =>
    randomPairs(random, 1 + random.below(5), 1 + random.below(5), 0.3 + 0.7 * random.uniform(), () =>
      draw(random),
    ),
  );
  const possible = (pairs) => allMatchings(pairs.filter((pair) => pair[2] > -Infinity));

  test('the best, the best few and all', () => {
    for (const pairs of cases) {
      const expected = possible(pairs);
      expectRanking([bestMatching({ pairs })], expected, 1);
      for (const n of [0, 2, 7, Infinity]) expectRanking(nBestMatchings({ pairs }, n), expected, n);
    }
  });

  test('under constraints', () => {
    for (const pairs of cases) {
      const allowed = random.pick(possible(pairs)).slice(0, 2);
      const forbidden = pairs.filter((pair) => !allowed.includes(pair) && random.uniform() < 0.2);
      const expected = possible(pairs).filter(
        (matched) =>
          allowed.every((pair) => matched.includes(pair)) &&
          !forbidden.some((pair) => matched.includes(pair)),
      );
      expectRanking(
        nBestMatchings({ pairs }, 20, { allowed: idsOf(allowed), forbidden: idsOf(forbidden) }),
        expected,
        20,
      );
    }
  });
});

describe.each(Object.entries(SCORES))('with every option, on %s scores', (_, draw) => {
  const random = draws(4);
  const tables = times(60, () => {
    const columns = 1 + random.below(5);
    return times(1 + random.below(5), () => times(columns, () => draw(random)));
  });

  test.each([{}, { matchAll: true }, { minimize: true }, { minimize: true, matchAll: false }])(
    '%j',
    (goal) => {
      const sign = goal.minimize ? -1 : 1;
      for (const table of tables) {
        const pairs = table.flatMap((row, left) => row.map((score, right) => [left, right, score]));
        const matchings = allMatchings(pairs.filter((pair) => pair[2] > -Infinity));
        const required = random.pick(matchings).slice(0, random.below(3));
        const forbidden = pairs.filter((pair) => !required.includes(pair) && random.uniform() < 0.1);
        const size = (goal.matchAll ?? goal.minimize) ? Math.min(table.length, table[0].length) : 0;
        const expected = matchings.filter(
          (matched) =>
            matched.length >= size &&
            required.every((pair) => matched.includes(pair)) &&
            !forbidden.some((pair) => matched.includes(pair)),
        );
        const options = { ...goal, required: idsOf(required), forbidden: idsOf(forbidden) };
        const inputs = [
          table.map((row) => row.map((score) => sign * score)),
          { pairs: pairs.map(([left, right, score]) => [left, right, sign * score]) },
        ];
        for (const input of inputs) {
          for (const n of [1, 9]) {
            const list = () =>
              nBestMatchings(input, n, options).map(({ output, score }) => ({ output, score: sign * score }));
            if (expected.length > 0) expectRanking(list(), expected, n);
            else expect(list).toThrow('no matching has a pair for every');
          }
        }
      }
    },
  );
});

// The search over a list of pairs is checked against HiGHS below, and shares no code with that over a table.
test.each([
  [70, 70],
  [41, 90],
  [300, 250],
])('a table of %d by %d scores as the list of its cells does', (rows, columns) => {
  const random = draws(5);
  const competing = (_, left, right) => left * right + random.uniform() - 20;
  for (const draw of [...Object.values(SCORES), competing]) {
    const table = times(rows, (left) => times(columns, (right) => draw(random, left, right)));
    const pairs = table.flatMap((row, left) => row.map((score, right) => [left, right, score]));
    for (const matchAll of [false, true]) {
      const { output, score } = bestMatching(table, { matchAll });
      for (const side of [0, 1]) expect(new Set(output.map((pair) => pair[side])).size).toBe(output.length);
      expect(score).toBeCloseTo(bestMatching({ pairs }, { matchAll }).score, 4);
    }
  }
});

describe('against HiGHS', async () => {
  const highs = await loadHighs();
  function optimum(pairs) {
    const rows = new Map();
    for (const [index, [left, right]] of pairs.entries())
      for (const item of [`l${left}`, `r${right}`]) rows.set(item, [...(rows.get(item) ?? []), `z${index}`]);
    const objective = pairs.map(
      ([, , score], index) => `${score < 0 ? '-' : '+'} ${Math.abs(score)} z${index}`,
    );
    const limits = [...rows.values()].map((row) => `${row.join(' + ')} <= 1`);
    const text = ['Maximize', ...objective, 'Subject To', ...limits, 'End'].join('\n');
    return highs.solve(text, { output_flag: false }).ObjectiveValue;
  }

  test.each([
    ['real', 300, 300, 0.02],
    ['tied', 200, 300, 0.02],
    ['±1e6', 150, 100, 0.05],
    ['real', 40, 40, 1],
  ])('%s scores, %d by %d', (kind, rows, columns, density) => {
    const random = draws(2);
    const pairs = randomPairs(random, rows, columns, density, () => SCORES[kind](random));
    const { output, score } = bestMatching({ pairs });
    const chosen = new Set(keysOf(output));
    for (const side of [0, 1]) expect(new Set(output.map((pair) => pair[side])).size).toBe(output.length);
    expect(total(pairs.filter((pair) => chosen.has(keyOf(pair))))).toBeCloseTo(score, 5);
    expect(score).toBeCloseTo(optimum(pairs), 5);
  });

  // All want the same partners, so the searches run long.
  test.each([
    [25, 35],
    [35, 25],
  ])('close competition, %d by %d', (rows, columns) => {
    const random = draws(3);
    const pairs = randomPairs(
      random,
      rows,
      columns,
      0.9,
      (left, right) => left * right + random.uniform() - 20,
    );
    const [best, next] = nBestMatchings({ pairs }, 2);
    expect(best.score).toBeCloseTo(optimum(pairs), 5);
    const rivals = best.output.map((pair) => bestMatching({ pairs }, { forbidden: [pair] }).score);
    expect(next.score).toBeCloseTo(Math.max(...rivals), 5);
    const [pin] = pairs;
    const rest = pairs.filter(([left, right]) => left !== pin[0] && right !== pin[1]);
    expect(bestMatching({ pairs }, { allowed: idsOf([pin]) }).score).toBeCloseTo(pin[2] + optimum(rest), 5);
  });
});

test('a table in either layout has its indices as ids', () => {
  const expected = {
    output: [
      [0, 1],
      [1, 0],
    ],
    score: 8,
  };
  expect(
    bestMatching([
      [5, 4, -1],
      [4, 1, -Infinity],
    ]),
  ).toEqual(expected);
  expect(bestMatching({ data: Float32Array.of(5, 4, -1, 4, 1, -2), columns: 3 })).toEqual(expected);
  expect(
    bestMatching(
      [
        [5, 4],
        [4, 1],
      ],
      { forbidden: [[0, 1]] },
    ).score,
  ).toBe(6);
});

describe('a table that takes several batches', () => {
  const random = draws(7);
  const COSTS = {
    'whole numbers': () => random.below(10),
    'sparse zeros': () => Number(random.below(300) > 0),
    'differences that f32 would lose, in the last rows alone': (row) =>
      1 + random.below(40) + (row > 185 ? 1e-9 * random.below(1000) : 0),
  };
  const SHAPES = [
    [201, 201],
    [195, 230],
    [230, 195],
  ];

  test.each(Object.entries(COSTS))('of %s costs what its list of pairs does', (_, cost) => {
    for (const [rows, columns] of SHAPES) {
      const table = times(rows, (row) => times(columns, () => cost(row)));
      const pairs = table.flatMap((costs, row) => costs.map((each, column) => [row, column, each]));
      const { score } = bestMatching({ pairs }, { minimize: true });
      for (const layout of [
        table,
        table.map((row) => Float64Array.from(row)),
        { data: Float64Array.from(table.flat()), columns },
      ])
        expect(bestMatching(layout, { minimize: true }).score).toBeCloseTo(score, 10);
    }
  });

  test.each([Number.NaN, Infinity, 2e30, '1', null])('has its last cell refused if that is %s', (value) => {
    const table = times(201, () => times(201, () => 1));
    table[200][200] = value;
    const typed = typeof value === 'number' ? [{ data: Float64Array.from(table.flat()), columns: 201 }] : [];
    for (const layout of [table, ...typed])
      for (const options of [{}, { forbidden: [[200, 200]] }, { required: [[200, 0]] }])
        expect(() => bestMatching(layout, options)).toThrow('scores[200][200] must be a number');
  });
});

test('a large job leaves nothing behind for the next, which may get its memory', () => {
  const solve = (size, cell) =>
    bestMatching(
      { data: new Float64Array(size * size).map((_, at) => cell(at % (size + 1) === 0)), columns: size },
      { minimize: true },
    ).score;
  expect(solve(1501, (isDiagonal) => (isDiagonal ? -0.25 : 0.1))).toBe(-0.25 * 1501);
  expect(solve(1499, (isDiagonal) => (isDiagonal ? 2 : 3))).toBe(2 * 1499);
});

test.each([[[]], [[[], []]], [{ pairs: [] }]])('%j has only the empty matching', (scores) => {
  expect(nBestMatchings(scores, 3)).toEqual([{ output: [], score: 0 }]);
});

test.each([
  [
    () => bestMatching({ pairs: [['a', 'b', Number.NaN]] }),
    'position 0: the score of ["a", "b"] must be a number',
  ],
  [() => bestMatching({ pairs: [['a', 'b']] }), 'not undefined'],
  [() => bestMatching({ edges: [] }), 'input must be { pairs: [[left, right, score], …] }'],
  [() => bestMatching([[1, Infinity]]), 'scores[0][1] must be a number'],
  [() => bestMatching([[1, 2], [3]]), 'scores[1] has 1 number'],
  [() => bestMatching(null), 'scores must be an array of rows'],
  [() => bestMatching([[-Infinity]], { allowed: [[0, 0]] }), 'a pair in allowed has a score of -Infinity'],
  [() => bestMatching([[1]], { forbiden: [] }), "did you mean 'forbidden'?"],
  [() => nBestMatchings([[1]], 1.5), 'n must be a whole number'],
  [
    () =>
      nBestMatchings(
        times(20, () => times(20, () => 1)),
        Infinity,
      ),
    'at most 62500 outputs',
  ],
  [
    () => nBestMatchings({ data: new Uint8Array(4000 * 4000), columns: 4000 }, 2),
    '10,000,000 candidate pairs',
  ],
  [() => bestMatching({ data: new Uint8Array(10_001 ** 2), columns: 10_001 }), '100,000,000 cells'],
  [
    () => bestMatching([[1, -Infinity]], { minimize: true }),
    'scores[0][1] must be a number from -1e30 to Infinity',
  ],
  [() => bestMatching([[Infinity]], { minimize: true, required: [[0, 0]] }), 'has a score of Infinity'],
  [() => bestMatching([[1]], { minimise: true }), "did you mean 'minimize'?"],
  [() => bestMatching([[1]], { matchAll: 'yes' }), 'matchAll must be'],
  [() => bestMatching([[1]], { required: [['0', 0]] }), 'though [0, 0] is'],
  [() => bestMatching([[1]], { required: [[0, 1]] }), '[0, 1] is not a candidate'],
])('refusal %#', async (work, message) => {
  expect((await failureOf(work)).message).toContain(message);
});
