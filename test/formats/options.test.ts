import { expect, test } from 'vitest';
import { csv } from '../../src/formats/csv';
import {
  importCrfpp,
  importCrfsuite,
  readArff,
  readColumns,
  readCrfsuite,
  readJsonl,
  readLibsvm,
  writeJsonl,
} from '../../src/formats/index';
import { readUai } from '../../src/inference/index';

const outputs = (examples) => Array.from(examples, ({ output }) => output);
const ARFF = '@attribute x numeric\n@attribute y {0,1}\n@data\n2,1\n';

test('structure says whether a table has labels or sets of them', () => {
  expect(outputs(readLibsvm('2,5 1:1', { structure: 'multilabel' }))).toEqual([['2', '5']]);
  expect(outputs(readLibsvm('2 1:1', { structure: 'multiclass' }))).toEqual(['2']);
  expect(outputs(readArff(ARFF, { structure: 'multilabel', multilabel: true }))).toEqual([['y']]);
  expect(outputs(readArff(ARFF, { structure: 'multiclass', labelColumns: ['y'] }))).toEqual(['1']);
  expect(() => readArff(ARFF, { structure: 'multiclass', multilabel: true })).toThrow(/contradicts/);
});

test.each([readColumns, readCrfsuite, readJsonl, readLibsvm, readUai, importCrfpp, importCrfsuite])(
  '%o refuses an option that it does not know',
  (read) => expect(() => read('', { partail: true })).toThrow(/unknown option 'partail'/),
);

test('one example is not written as no examples', () => {
  expect(() => writeJsonl({ input: ['a'], output: ['A'] })).toThrow(/examples must be an array/);
});

test('a training table can be read twice, and under each of its names', () => {
  const text = 'x,y\n1,a\n2,b\n';
  const layout = csv.learnLayout(
    [
      { text, file: 'a' },
      { text, file: 'b' },
    ],
    {},
  );
  const read = (file) => Array.from(csv.read(text, { file, layout }), ({ example }) => example.output);
  expect([read('a'), read('b'), read('a')]).toEqual(Array(3).fill(['a', 'b']));
});
