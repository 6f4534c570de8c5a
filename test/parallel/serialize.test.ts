import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { deserialize, serialize } from '../../src/parallel/serialize';

const copy = (value: unknown) => deserialize(serialize(value));

test('a value arrives as structuredClone would copy it', () => {
  const kinds = { withBigInt: true, withDate: true, withMap: true, withSet: true, withTypedArray: true };
  const values = fc.oneof(fc.anything(kinds), fc.array(fc.double(), { minLength: 15, maxLength: 20 }));
  fc.assert(
    fc.property(values, (value) => {
      expect(copy(value)).toStrictEqual(structuredClone(value));
    }),
    { seed: 1, numRuns: 500 },
  );
  const awkward = [JSON.parse('{"__proto__":1,"toJSON":"a\\nb"}'), '\ud800', ['Undefined'], [-0, Number.NaN]];
  expect(copy(awkward)).toStrictEqual(structuredClone(awkward));
});

test('views, and the typed arrays of another realm, keep their values', () => {
  const views = [new Uint8Array([1, 10, 3]).subarray(1), runInNewContext('new Float64Array([0.5])')];
  expect(copy(views)).toStrictEqual([new Uint8Array([10, 3]), new Float64Array([0.5])]);
});

test('the bytes are the same in every runtime', () => {
  expect(String(serialize([['é', 1], new Uint8Array([65]), undefined]))).toBe(
    '["Array",[["JSON",["é",1]],["Uint8Array",[0,1]],["Undefined"]]]\nA',
  );
});

test('code and cycles are refused', () => {
  expect(() => serialize({ a: [() => 1] })).toThrow('only plain data can go to an executor, not a function');
  const cycle: unknown[] = [];
  cycle.push(cycle);
  expect(() => serialize(cycle)).toThrow('an object that holds itself');
});
