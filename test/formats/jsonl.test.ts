import { expect, test } from 'vitest';
import { readJsonl, writeJsonl } from '../../src/formats/index';
import { jsonl } from '../../src/formats/jsonl/index';
import { answer } from './predictor';

const EXAMPLES = [
  { input: ['a\n', '__proto__', '\u2028😀'], output: ['X', 'Y', ''], weight: 2 },
  { input: [], output: [] },
];
const CLEAN = writeJsonl(EXAMPLES);

const read = (text) => [...readJsonl(text, { file: 'data.jsonl' })];

test.each([
  ['as written', CLEAN],
  ['with CRLF and a byte-order mark', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['with blank lines and no final newline', `\n \t\n${CLEAN.replace('\n', '\n\n').trimEnd()}`],
])('reads a file %s', (_, text) => expect(read(text)).toEqual(EXAMPLES));

test.each([
  ['# a comment', /not valid JSON/],
  ['{"input": [NaN], "output": ["X"]}', /not valid JSON/],
  ['["a"]', /found an array/],
  ['null', /found null/],
  ['{"tokens": ["a"], "output": ["X"]}', /no "input"/],
  ['{"input": ["a"]}', /no "output"/],
])('refuses the line %s', (line, message) => {
  expect(() => read(`${CLEAN}\n${line}\n`)).toThrow(/^data.jsonl, line 4: /);
  expect(() => read(line)).toThrow(message);
});

test('writes typed arrays as lists, and refuses what JSON would change', () => {
  const write = (input) => writeJsonl([{ input, output: 'X' }]);
  expect(write({ v: Float32Array.of(1, 0.5) })).toBe('{"input":{"v":[1,0.5]},"output":"X"}\n');
  expect(() => write(Float32Array.of(Number.NaN))).toThrow('example 0: JSON cannot hold NaN');
  expect(() => write(new Map())).toThrow(/cannot hold .*Map/);
});

test('an answer sets the output and keeps the other keys', () => {
  const model = { predict: (input) => input.map((token) => token.toUpperCase()) };
  const text = '{"id": 12345678901234567891, "input": ["a"]}\n\n{"input":["b"],"output":["old"],"id":2}';
  expect(answer(jsonl, text, model)).toBe(
    '{"id": 12345678901234567891, "input": ["a"],"output":["A"]}\n{"input":["b"],"output":["B"],"id":2}\n',
  );
});

test('all but the answers comes back exactly as it was written', () => {
  const model = { predict: () => 'new', marginals: () => ({ new: 1 }) };
  const line = (output) =>
    String.raw`{"z": 9007199254740993, "7": 1.0, "s": "\\\"output\": \u00e9\\", "in": {"output": [1e999, -0]}, ` +
    String.raw`"outp\u0075t": ${output}, "input": "}", "output": ${output}`;
  expect(answer(jsonl, `${line('[{"a": ",}"}]')}}`, model)).toBe(`${line('"new"')},"marginals":{"new":1}}\n`);
});
