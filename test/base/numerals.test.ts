import fc from 'fast-check';
import { expect, test } from 'vitest';
import { numberIn } from '../../src/text/numerals';

test.each([
  '0',
  '-0.5',
  '10',
  '1.0',
  '5.',
  '.5',
  '+1',
  '+0.25',
  ' 7\n',
  '\u00A07',
  '1e-3',
  '5.099999999999999645e+00',
])('%j is a number', (text) => expect(numberIn(text)).toBe(Number(text)));

test.each([
  ...['', ' ', '-', '.', 'e5', '1,5', '1 2', 'NaN', 'Infinity', '1e999', '0x1F', '12a'],
  ...['01', '-01', ' 02139', '00.5', '192.168.1.1', '+447700900123', '4111111111111111'],
])('%j is not', (text) => expect(numberIn(text)).toBeUndefined());

test('decimals are rounded as the platform rounds them', () => {
  const decimal = fc.stringMatching(/^-?(0|[1-9]\d{0,14})(\.\d{0,18})?$/);
  fc.assert(
    fc.property(decimal, (text) => Object.is(numberIn(text), Number(text))),
    { seed: 1, numRuns: 3000 },
  );
});
