import { describe } from 'vitest';
import { matching } from '../../../src/index';
import { conforms } from '../../train/conformance/conformance';
import { valuesOf } from '../../train/conformance/subjects';
import { allMatchings, keysOf, noisyExamples } from './support';

const costs = { missed: 2, spurious: 0.5 };

/** The loss of a matching by the listed pairs, less that of the true output that training must settle on. */
function subjectOf(examples) {
  const rawLoss = (listed, guess, price) => {
    const [known, taken] = [keysOf(listed), keysOf(guess)];
    const missed = keysOf(listed.filter((pair) => pair[2] !== 'optional')).filter(
      (key) => !taken.includes(key),
    );
    return (
      price(costs.missed) * missed.length +
      price(costs.spurious) * taken.filter((key) => !known.includes(key)).length
    );
  };
  const targetOf = (listed) => listed.target ?? listed.filter((pair) => pair[2] !== 'optional');
  return {
    structure: matching({ missingPairs: 'skip' }),
    examples,
    costs,
    outputs: ({ pairs }) =>
      allMatchings(pairs).map((matched) => matched.map(([left, right]) => [left, right])),
    terms: ({ pairs }, output) =>
      targetOf(output).flatMap(([left, right]) => {
        const [, , features] = pairs.find((pair) => pair[0] === left && pair[1] === right);
        return [['bias', 1], ...valuesOf(features)].map(([attribute, value]) => ({
          attribute,
          labels: [],
          value,
        }));
      }),
    loss: (truth, guess, price = (_) => 1) =>
      rawLoss(truth, guess, price) - rawLoss(truth, targetOf(truth), price),
    termOf: ({ attribute, component }) => ({
      attribute: component === undefined ? (attribute ?? 'bias') : `${attribute}#${component}`,
      labels: [],
    }),
  };
}

const [full, other] = noisyExamples(2, 2, 3, 1);
const [first, second, third] = noisyExamples(3, 3, 2, 1);
const shifted = (pairs, by) => pairs.map(([left, right, ...rest]) => [left + by, right + by, ...rest]);

describe('matching, with components, optional pairs and true pairs that are replaced', () => {
  conforms(
    subjectOf([
      ...noisyExamples(1, 5).map((example, index) => ({ ...example, weight: [1, 2.5, 0, 0.3, 1][index] })),
      {
        input: {
          pairs: [...first.input.pairs, ...shifted(second.input.pairs, 2)].sort(
            (a, b) => (a[0] % 2) - (b[0] % 2),
          ),
        },
        output: [...first.output, ...shifted(second.output, 2)],
      },
      {
        ...full,
        output: [
          [0, 0],
          [0, 1, 'optional'],
          [1, 1, 'optional'],
          [2, 1, 'optional'],
        ],
      },
      // Of these, only one matching has two pairs.
      {
        ...other,
        output: Object.assign(
          [
            [0, 0],
            [0, 1],
            [1, 0],
          ],
          {
            target: [
              [0, 1],
              [1, 0],
            ],
          },
        ),
      },
      {
        ...third,
        output: Object.assign(
          [
            [0, 0],
            [7, 7],
          ],
          { target: [[0, 0]] },
        ),
      },
      { input: { pairs: [] }, output: [] },
    ]),
  );
});
