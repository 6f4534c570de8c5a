import { expect, test } from 'vitest';
import { grammar } from '../../../src/index';
import { expectCompactOptimum } from '../../train/compact-qp/compact-qp';
import { conforms } from '../../train/conformance/conformance';
import { enumerate } from '../../train/conformance/objective';
import { optimumOf } from '../../train/support';
import { allTrees, analyse, TANGLED } from './support';

const treebank = TANGLED.map(({ output }) => output);
const WEIGHTS = [1, 2.5, 1, 0.3, 0];

function spanAttributes(start: number, end: number, length: number): string[] {
  const [before, after, width] = [start === 0 ? '_B-1' : 'a', end === length ? '_B+1' : 'a', end - start];
  return [
    `width:${width}`,
    'first/last:a/a',
    `before/after:${before}/${after}`,
    `before/last:${before}/a`,
    `first/after:a/${after}`,
    `first/width:a/${width}`,
    `last/width:a/${width}`,
  ];
}

const keysOf = (tree) => analyse(tree).brackets.map((bracket) => JSON.stringify(bracket));
const countMissing = (keys, others) => keys.filter((key) => !others.includes(key)).length;

const subject = {
  structure: grammar({ templates: 'U:%x[0,0]' }),
  examples: TANGLED.map((example, i) => ({ ...example, weight: WEIGHTS[i % WEIGHTS.length] })),
  outputs: (words: string[]) => allTrees(words, treebank),
  terms(words: string[], tree) {
    const { rules, brackets, splits } = analyse(tree);
    const term = (attribute, label) => ({ attribute, labels: [label], value: 1 });
    return [
      ...rules.map((rule) => term('rule', rule)),
      ...splits.map(({ position, label }) => term(`split U:${words[position]}`, label)),
      ...brackets.flatMap(({ start, end, label }) =>
        [
          `start U:${words[start]}`,
          `end U:${words[end - 1]}`,
          ...spanAttributes(start, end, words.length),
        ].map((attribute) => term(attribute, label)),
      ),
    ];
  },
  loss: (truth, guess) =>
    countMissing(keysOf(truth), keysOf(guess)) + countMissing(keysOf(guess), keysOf(truth)),
  termOf: ({ attribute, role, label }) => ({
    attribute: role ? `${role} ${attribute}` : (attribute ?? 'rule'),
    labels: [label],
  }),
};

conforms(subject);

test('the compact QP has the same optimum as the enumerated trees', async () => {
  const { value } = optimumOf(enumerate(subject), { loss: 'hinge', C: 0.7, penalty: { l1: 0, l2: 1 } });
  expect(await expectCompactOptimum(subject, { C: 0.7 })).toBeCloseTo(value, 3);
});
