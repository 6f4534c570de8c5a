import { expect, test } from 'vitest';
import { readTidyPairs } from '../../src/formats/libsvm/pairs';
import { seeded, times } from '../inference/enumerate';

test('values are those of Number, to the bit', () => {
  const random = seeded(1);
  const digits = (most: number) => times(1 + random.below(most), () => random.below(10)).join('');
  const values = times(5000, () =>
    [random.pick(['', '-', '+']), digits(10), random.pick(['', '.', `.${digits(12)}`, 'e-3'])].join(''),
  );
  values.push('-0', '.5', '-.5');
  const line = values.map((value, index) => ` ${7 * index}:${value}`).join('');
  expect(readTidyPairs(`+1${line}`, 2)).toEqual(
    Object.fromEntries(values.map((value, index) => [7 * index, Number(value)])),
  );
});

test.each([
  ...[
    '2:1 1:1',
    '1:1 01:1',
    '1:1  2:1',
    '1:1\t2:1',
    '1:1 # note',
    '1:1#',
    'qid:1 1:1',
    '12345678901234567:1',
  ],
  ...['1', '1:', ':1', '1:-', '1:.', '1:1.2.3', '1:1:1', '1:1,5', '1:1e999', '1:NaN', '1:0x1F'],
])('%j is left to the full reader', (pairs) => {
  expect(readTidyPairs(`y ${pairs}`, 1)).toBeUndefined();
});
