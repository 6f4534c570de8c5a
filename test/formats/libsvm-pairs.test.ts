import { expect, test } from 'vitest';
import { readLibsvm } from '../../src/formats/index';
import { Pairs } from '../../src/formats/libsvm/pairs';
import { multiclass, multilabel, tagger, train } from '../../src/index';
import { seeded, times } from '../inference/enumerate';

function tidyPairsOf(line: string): Record<string, number> | undefined {
  const pairs = new Pairs();
  pairs.read(line);
  return pairs.next(line) ? pairs.toRecord() : undefined;
}

test('values are those of Number, to the bit', () => {
  const random = seeded(1);
  const digits = (most: number) => times(1 + random.below(most), () => random.below(10)).join('');
  const fraction = () => random.pick(['', '.', `.${digits(12)}`, `.${digits(25)}`, `.000${digits(19)}`]);
  const exponent = () => random.pick(['', '', 'e-3', 'E+02', `e-${digits(1)}`, `e-${digits(3)}`]);
  const values = times(20_000, () =>
    [random.pick(['', '-', '+']), digits(random.pick([1, 9])), fraction(), exponent()].join(''),
  );
  // Next to half way between two doubles, where a second rounding would show.
  for (let i = 0; i < 5000; i++) {
    const scaled = (2n ** 53n + 2n * BigInt(digits(15)) + 1n) * 10n ** 18n;
    values.push(`${(scaled >> 53n) + BigInt(i % 2)}e-${18 + (i % 5)}`);
  }
  values.push('-0', '.5', '-.5', '0e999', '1e12', '4611686018427387903e-9', '18446744073709551617e-9');
  const line = values.map((value, index) => ` ${7 * index}:${value}`).join('');
  expect(tidyPairsOf(`+1${line}`)).toEqual(
    Object.fromEntries(values.map((value, index) => [7 * index, Number(value)])),
  );
});

test('any blanks may part pairs', () => {
  expect(tidyPairsOf('é  1:1\t2:3 ')).toEqual({ 1: 1, 2: 3 });
});

test.each([
  ...['', '2:1 1:1', '1:1 01:1', '1:1 # note', '1:1#', 'qid:1 1:1', '12345678901234567:1'],
  ...['1', '1:', ':1', '1:-', '1:.', '1:1.2.3', '1:1:1', '1:1,5', '1:1e999', '1:NaN', '1:0x1F'],
  ...['1:2e12', '1234567890:1', '1:1 2:١', '1:--1', '1:1e', '1:e1', '1:1e+', '1:1e1.5', '1:1e4294967297'],
])('%j is left to the full reader', (pairs) => {
  expect(tidyPairsOf(`y ${pairs}`)).toBeUndefined();
});

/** Lines of every sort: tidy ones, with zeros and large indices, and those that only the full reader takes. */
function mixedFile(labelOf: (label: number) => string): string {
  const random = seeded(2);
  return times(300, (line) => {
    const label = random.below(3);
    const indices = [0, 1 + label, 5 + random.below(40), 999_999_990 + random.below(3)];
    const pairs = indices.map(
      (index) => `${index}:${random.pick(['1', '0', '-2.5', '3e2', '0.125', '1e-30'])}`,
    );
    if (line % 7 === 3) pairs.reverse();
    if (line % 11 === 5) pairs.unshift('cost:2');
    if (line % 13 === 6) pairs.push(`# ${'é'.repeat(6000)}\r\n`);
    return [labelOf(label), ...pairs].join(' ');
  }).join('\n');
}

test.each([
  { scale: 'auto' },
  { scale: false },
  { learner: 'm3n', minCount: 3, scale: false },
  { kernel: { kind: 'rbf' } },
  { costs: { 1: 3 } },
] as const)('training on a file gives the model of its objects, with %j', async (given) => {
  const options = { ...given, maxPasses: 2, tolerance: 0.99 };
  const single = readLibsvm(mixedFile(String));
  const sets = readLibsvm(
    mixedFile((label) => `${label},${2 * label}`),
    { structure: 'multilabel' },
  );
  const jobs = [
    (list: boolean) => train(multiclass(), list ? [...single] : single, options),
    (list: boolean) => train(multiclass({ bias: false }), list ? [...single] : single, options),
    (list: boolean) => train(multilabel({ edges: 'all' }), list ? [...sets] : sets, options),
  ];
  for (const job of 'kernel' in given || 'costs' in given ? jobs.slice(0, 2) : jobs)
    expect((await job(false)).save()).toEqual((await job(true)).save());
});

test('training names the example that it refuses, and the input as the reader shows it', async () => {
  const examples = readLibsvm('1 1:1\n2 1:2e12');
  await expect(train(multiclass(), examples, { scale: false })).rejects.toThrow(/example 1.*"1".*1e12/);
  const stranger = train(multiclass({ labels: ['1', '2'] }), readLibsvm('1 1:1\n\n2 2:1 1:1\n1 1:1\n3 1:1'));
  await expect(stranger).rejects.toThrow(/example 3.*"3"/);
  const counts = readLibsvm('# note\n1,2 1:1\n3 4 5', { structure: 'multilabel' });
  await expect(train(multilabel(), counts)).rejects.toThrow(/line 3/);
  await expect(train(tagger(), examples as never)).rejects.toThrow(/not an object$/);
});
