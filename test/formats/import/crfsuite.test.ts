import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { load, ModelError } from '../../../src';
import { importCrfsuite } from '../../../src/formats';

// fixtures/make_crfsuite.py writes both files.
const read = (name: string) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
const bytes = read('orders.crfsuite');
const answers = `${read('orders.jsonl')}`
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

test("tags and marginals are python-crfsuite's, also after saving", () => {
  const imported = importCrfsuite(bytes);
  for (const model of [imported, load(imported.save(), 'chain')]) {
    expect(model).toMatchObject({ report: null, options: { learner: 'crf', bias: false, scheme: 'none' } });
    for (const { input, tags, marginals } of answers) {
      expect(model.predict(input)).toEqual(tags);
      expect(model.marginals(input).map((ours) => model.labels.map((label) => ours[label]))).toEqual(
        marginals.map((theirs) => theirs.map((probability) => expect.closeTo(probability, 5))),
      );
    }
  }
});

test('any view or buffer will do', () => {
  const saved = importCrfsuite(bytes).save();
  expect(importCrfsuite(Uint8Array.from(bytes).buffer).save()).toEqual(saved);
  expect(importCrfsuite(new DataView(Uint8Array.of(0, ...bytes).buffer, 1)).save()).toEqual(saved);
});

function edited(edit: (copy: Buffer) => unknown) {
  const copy = Buffer.from(bytes);
  edit(copy);
  return copy;
}

const [features, labels, attributes] = [28, 32, 36].map((field) => bytes.readUInt32LE(field));

test.each([
  ['a path', 'model.crfsuite', /takes the bytes/],
  ['an empty file', new Uint8Array(), /not a CRFsuite model/],
  ['a model of ours', importCrfsuite(bytes).save(), /load opens/],
  ['half a file', bytes.subarray(0, 3000), /truncated: it has 3000 bytes/],
  ['no labels', edited((copy) => copy.writeUInt32LE(0, labels + 16)), /no labels/],
  [
    'a huge count of features',
    edited((copy) => copy.writeUInt32LE(2 ** 32 - 1, features + 8)),
    /features do not/,
  ],
  [
    'a huge count of attributes',
    edited((copy) => copy.writeUInt32LE(2 ** 32 - 1, attributes + 16)),
    /past the end/,
  ],
  ['a stray label', edited((copy) => copy.writeUInt32LE(4, features + 20)), /feature 0 has an unknown/],
  ['NaN', edited((copy) => copy.writeDoubleLE(Number.NaN, features + 24)), /feature 0 has the weight NaN/],
  [
    'Latin-1',
    edited((copy) => copy.write('é', copy.indexOf('w:kg') + 2, 'latin1')),
    /UTF-8, and "w:\uFFFDg"/,
  ],
  ['a name twice', edited((copy) => copy.write('w:12', copy.indexOf('w:kg'))), /repeats an earlier one/],
])('refuses %s', (_, source, reason) => {
  expect(() => importCrfsuite(source as never)).toThrow(reason);
  expect(() => importCrfsuite(source as never)).toThrow(ModelError);
});
