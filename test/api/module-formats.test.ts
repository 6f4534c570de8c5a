import { createRequire } from 'node:module';
import { expect, test } from 'vitest';

const builds = {
  import: await import('../../dist/index.js'),
  require: createRequire(import.meta.url)('../../dist/index.cjs'),
};
const examples = [
  { input: ['Ada', 'ran'], output: ['B-PER', 'O'] },
  { input: ['then', 'Bo'], output: ['O', 'B-PER'] },
];

test.each([
  ['import', 'require'],
  ['require', 'import'],
])('what %s makes works with %s', async (from, to) => {
  const [one, other] = [builds[from], builds[to]];
  const model = await one.train(one.tagger(), examples);
  expect((await other.train(one.tagger(), examples)).save()).toEqual(model.save());
  expect(other.evaluate(other.prune(model, { threshold: 0 }), examples).f1).toBe(1);
  const adapted = await other.train(other.tagger(), examples, { adapt: model });
  expect(adapted.predict(examples[0].input)).toEqual(examples[0].output);
  const partial = await other.train(one.tagger(), [...examples, { input: ['Cy'] }], { partial: true });
  expect(partial.labels).toEqual(model.labels);

  const error = await other
    .train(one.tagger(), [...examples, { input: ['a'], output: [] }])
    .catch((thrown) => thrown);
  expect(error).toBeInstanceOf(other.InputError);
  expect(error).not.toBeInstanceOf(other.ModelError);
  expect(error.place).toEqual({ example: 2 });
});
