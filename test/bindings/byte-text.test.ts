import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromText } from '../../bindings/wasm/byte-text';
import { toText } from '../../scripts/byte-text';

const everyByte = Uint8Array.from({ length: 256 }, (_, byte) => byte);

test('any bytes come back from their text', () => {
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 3000, size: 'max' }), (bytes) => {
      expect(fromText(toText(bytes))).toEqual(bytes);
    }),
    { seed: 1, numRuns: 30, examples: [[new Uint8Array()], [everyByte]] },
  );
});

test('the text is printable ASCII that needs no escape in a string, a template or a page', () => {
  const { text } = toText(everyByte);
  expect(text).toMatch(/^[!-~]+$/);
  expect(text).not.toMatch(/["'`$\\<]/);
});

test('a common byte takes one character', () => {
  const withMany = Uint8Array.from([...everyByte, ...new Array(100).fill(253)]);
  expect(toText(withMany).text.length).toBe(toText(everyByte).text.length + 100);
});
