// A row of weights is a list, dense or full, and each is added in its own way. Scores are checked against a plain sum.

import { describe, expect, test } from 'vitest';
import { load } from '../../src/index';
import { f32, numbers, oldFileOf, outcomeOf, sealed, textOf } from './by-hand';
import { seeded } from './made-up';

const WIDTH = 17;
/** Of lengths around the 16 units that are compared at once, and alike up to their last unit. */
const NAMES = [0, 7, 14, 15, 16, 31, 130]
  .flatMap((length) => ['a', 'b', 'é', '\u8061'].map((last) => 'n'.repeat(length) + last))
  .sort();

/** `factor` makes small whole numbers need 1, 2 or 4 bytes. */
function madeUp(labelCount: number, factor: number) {
  const below = seeded(labelCount + factor);
  const row = (span: number, sparsity: number) =>
    Array.from({ length: labelCount }, (_, state) =>
      state < span && below(sparsity) === 0 ? factor * (1 + below(49)) : 0,
    );
  const anyRow = () =>
    row([labelCount, labelCount, labelCount - 1, below(labelCount)][below(4)], [1, 1, 9][below(3)]);
  const bias = row(labelCount, 1);
  const components = Array.from({ length: WIDTH }, (_, i) => (i < 6 ? row(labelCount, 1) : anyRow()));
  const named = NAMES.map(anyRow);
  const written = (weights: number[]) => [...numbers(2 * labelCount), ...weights.flatMap(f32)];
  const labels = Array.from({ length: labelCount }, (_, label) => `L${label}`);
  const header = {
    structure: { kind: 'multiclass', options: { bias: true } },
    schema: { labels, dense: [{ name: 'v', width: WIDTH }], resolved: {} },
    training: {},
    report: null,
  };
  const section = [
    ...numbers(NAMES.length),
    ...[bias, ...components].flatMap(written),
    ...NAMES.flatMap((name, i) => [...numbers(0, name.length), ...textOf(name), ...written(named[i])]),
  ];
  return { below, bias, components, named, labels, bytes: load(oldFileOf(header, [section])).save() };
}

describe.each([1, 101, 1001])('weights that are multiples of %i', (factor) => {
  test.each([2, 7, 24, 301])('give the scores of %i labels', (labelCount) => {
    const { below, bias, components, named, labels, bytes } = madeUp(labelCount, factor);
    const model = load(bytes, 'multiclass');
    for (let trial = 0; trial < 24; trial++) {
      const v = Float32Array.from({ length: WIDTH }, () => below(2 + (trial % 3)));
      const values = NAMES.map(() => (below(24) < trial ? 1 + below(1 + (trial % 2)) : 0));
      const input = { ...Object.fromEntries(NAMES.map((name, i) => [name, values[i]])), unknown: 1, v };
      for (const label of [0, below(labelCount), labelCount - 2, labelCount - 1]) {
        const dot = (rows: number[][], factors: ArrayLike<number>) =>
          rows.reduce((sum, row, i) => sum + row[label] * factors[i], 0);
        expect(model.score(input, labels[label])).toBe(bias[label] + dot(components, v) + dot(named, values));
      }
    }
  });
});

test('damage to rows behind a right checksum gives a result or a typed error', () => {
  const { bytes } = madeUp(7, 101);
  const input = { ...Object.fromEntries(NAMES.map((name) => [name, 1])), v: new Float32Array(WIDTH).fill(1) };
  const outcomes = new Set();
  for (let at = 16 + Buffer.from(bytes).readUInt32LE(12); at < bytes.length - 4; at += 2) {
    const file = sealed(bytes.slice(0, -4).with(at, bytes[at] ^ [1, 6, 128][at % 3]));
    outcomes.add(outcomeOf(() => load(file, 'multiclass').predict(input)));
  }
  expect(outcomes).toEqual(new Set(['model', 'works']));
});
