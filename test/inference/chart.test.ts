import { describe, expect, test } from 'vitest';
import { cky, insideOutside, nBestParses } from '../../src/inference/index';
import { draws, failureOf, times } from '../structures/support';
import { logSumExp, sum } from '../train/conformance/objective';

const spansOf = (length: number) =>
  times(length, (start) => times(length - start, (i) => `${start} ${start + i + 1}`)).flat();

/** Every tree, with its score, its cells of the table and its rules. */
function enumerate(length, scores, { rules, preterminals, roots }) {
  const spans = spansOf(length);
  const trees = (label, start, end) => {
    const row = spans.indexOf(`${start} ${end}`);
    const node = (children, rule?) => ({
      output: { label, start, end, children: children.map(({ output }) => output) },
      score: scores[row][label] + (rules[rule]?.score ?? 0) + sum(children.map(({ score }) => score)),
      uses: [`${row} ${label}`, `rule ${rule}`, ...children.flatMap(({ uses }) => uses)],
    });
    const derived = rules.flatMap(({ parent, children: [left, right] }, rule) => {
      if (parent !== label) return [];
      if (right === undefined) return trees(left, start, end).map((child) => node([child], rule));
      return times(end - start - 1, (i) => start + i + 1).flatMap((split) => {
        const seconds = trees(right, split, end);
        return trees(left, start, split).flatMap((first) =>
          seconds.map((second) => node([first, second], rule)),
        );
      });
    });
    return end === start + 1 && preterminals.includes(label) ? [node([]), ...derived] : derived;
  };
  return roots.flatMap((root) => trees(root, 0, length)).filter(({ score }) => score > -Infinity);
}

const SHAPES = [
  [0, 1, 2],
  [0, 0, 1],
  [1, 2, 2],
  [2, 2, 0],
  [0, 1],
  [1, 2],
  [3, 0],
  [2, 3, 3],
];

const KINDS = {
  'ordinary scores': ({ uniform }) => Math.round(256 * (4 * uniform() - 2)) / 256,
  ties: ({ below }) => below(2),
  'scores of ±1e6': ({ pick, below }) => pick([-1e6, 0, 0, 1e6]) + below(3),
  'forbidden scores': ({ uniform, below }) => (uniform() < 0.1 ? -Infinity : below(5)),
};

describe.each(Object.entries(KINDS))('%s', (_, draw) => {
  test.each([1, 2, 3, 4, 5, 6])('%i words, against enumeration', (length) => {
    const random = draws(length + 10);
    const rules = SHAPES.slice(0, length > 4 ? 5 : 8).map(([parent, ...children]) => ({
      parent,
      children,
      score: draw(random),
    }));
    const options = { rules, preterminals: [1, 2], roots: [0, 2, 3] };
    const scores = spansOf(length).map(() => times(4, () => draw(random)));
    const trees = enumerate(length, scores, options).sort((a, b) => b.score - a.score);
    expect(trees.length).toBeGreaterThan(0);

    const ranked = nBestParses(scores, Infinity, options);
    const listed = (list) => list.map(({ output, score }) => `${score} ${JSON.stringify(output)}`).sort();
    expect(listed(ranked)).toEqual(listed(trees));
    expect(ranked.map(({ score }) => score)).toEqual(trees.map(({ score }) => score));
    expect(nBestParses(scores, 3, options)).toEqual(ranked.slice(0, 3));
    expect(cky(scores, options)).toEqual(ranked[0]);

    const logZ = logSumExp(trees.map(({ score }) => score));
    const expected = new Map();
    for (const { score, uses } of trees)
      for (const use of uses) expected.set(use, (expected.get(use) ?? 0) + Math.exp(score - logZ));
    const found = insideOutside(scores, options);
    expect(found.logZ).toBeCloseTo(logZ, 5);
    for (const [row, values] of found.marginals.entries())
      for (const [label, value] of values.entries())
        expect(value).toBeCloseTo(expected.get(`${row} ${label}`) ?? 0, 5);
    for (const [rule, value] of found.ruleCounts.entries())
      expect(value).toBeCloseTo(expected.get(`rule ${rule}`) ?? 0, 4);
  });
});

test.each([1, 2, 7, 13, 60])('zero scores over %i words give the log of a Catalan number', (length) => {
  const logCatalan = sum(times(length - 1, (k) => Math.log((4 * k + 2) / (k + 2))));
  const zeros = (columns) => ({ data: new Float32Array(spansOf(length).length * columns), columns });
  const { logZ, ruleCounts } = insideOutside(zeros(1), {
    rules: [{ parent: 0, children: [0, 0] }],
    preterminals: [0],
  });
  expect(logZ).toBeCloseTo(logCatalan, 4);
  expect(ruleCounts[0]).toBeCloseTo(length - 1, 3);
  expect(insideOutside(zeros(3)).logZ).toBeCloseTo(logCatalan + (2 * length - 1) * Math.log(3), 4);
});

test.each([9, 14, 23])('without rules, the best of %i words is that of a plain recursion', (length) => {
  const { below } = draws(length);
  const spans = spansOf(length);
  const scores = spans.map(() => times(5, () => below(1000) - 500));
  const best = new Map();
  const bestOf = (start, end) => {
    const key = `${start} ${end}`;
    if (best.has(key)) return best.get(key);
    const splits = times(end - start - 1, (i) => bestOf(start, start + i + 1) + bestOf(start + i + 1, end));
    return best
      .set(key, Math.max(...scores[spans.indexOf(key)]) + (splits.length > 0 ? Math.max(...splits) : 0))
      .get(key);
  };
  expect(cky(scores).score).toBe(bestOf(0, length));
});

const TWO_WORDS = times(3, () => [0, 0]);
const rule = (parent, ...children) => ({ parent, children });

test.each([
  [times(4, () => [0]), {}, /a row for each span.*4 rows/],
  [[], {}, /a row for each span/],
  [[[0], [Number.NaN], [0]], {}, /scores\[1\]\[0\] must be a number/],
  [{ data: new Float32Array((401 * 402) / 2), columns: 1 }, {}, /401 words and the limit is 400/],
  [TWO_WORDS, { labels: ['A'] }, /2 columns but labels has 1/],
  [TWO_WORDS, { labels: ['A', 'B'], rules: [rule('A', 'B', 'C')] }, /rules\[0\] has "C"/],
  [TWO_WORDS, { rules: [rule(0, 1, 1, 1)] }, /one or two children/],
  [TWO_WORDS, { rules: [rule(0, 1, 1), rule(0, 1, 1)] }, /rules\[1\] repeats rules\[0\]/],
  [TWO_WORDS, { rules: [rule(0, 1), rule(1, 0)], preterminals: [0] }, /cycle of unary rules/],
  [TWO_WORDS, { rules: [{ ...rule(0, 1, 1), score: Infinity }] }, /score of rules\[0\]/],
  [TWO_WORDS, { rules: [rule(0, 1, 1), rule(1, 0, 0)] }, /name some in preterminals/],
  [TWO_WORDS, { rules: [rule(0, 1)] }, /derive no tree/],
  [TWO_WORDS, { root: 0 }, /did you mean 'roots'/],
])('bad input %#', async (scores, options, message) => {
  for (const call of [cky, insideOutside])
    expect((await failureOf(() => call(scores, options))).message).toMatch(message);
});
