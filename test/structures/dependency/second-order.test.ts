import { expect, expectTypeOf, test } from 'vitest';
import { dependencyTree, load, prune, train } from '../../../src/index';
import { readModelFile, writeModelFile } from '../../../src/model/file/container';
import { definitionOf } from '../../../src/structures/kinds';
import { isTree } from '../../inference/all-trees';
import { sum } from '../../train/conformance/objective';
import { failureOf, times } from '../support';
import { parsed, treebank } from './support';

const structure = dependencyTree({ order: 2 });
const model = await train(structure, treebank, { C: 10, validation: treebank });
const { input, output } = parsed(
  'The/DET/2/det fox/NOUN/3/nsubj hears/VERB/0/root a/DET/5/det mouse/NOUN/3/obj',
);

test('keeps its pruner through saving, pruning and adapting', async () => {
  const adapted = await train(structure, treebank.slice(0, 1), { adapt: model });
  for (const each of [model, load(model.save(), structure), prune(model, { threshold: 1e-3 }), adapted])
    expect(each.predict(input)).toEqual(output);
  expect(model.predict([])).toEqual({ heads: [], labels: [] });
  expect(isTree(model.predict(times(20, () => input).flat()).heads)).toBe(true);
});

test('reads a stream once, and gives the same bytes', async () => {
  async function* stream() {
    yield* treebank;
  }
  expect((await train(structure, stream(), { C: 10, validation: treebank })).save()).toEqual(model.save());
});

test('explains its score with siblings and grandparents', () => {
  const records = model.explain(input);
  const names = records.map(({ attribute }) => attribute);
  expect(sum(records.map(({ contribution }) => contribution))).toBeCloseTo(model.score(input, output), 4);
  expect(names).toContain('head.c1=VERB dependent.c1=NOUN sibling.c1=NOUN left sibling:right');
  expect(names).toContain('grandparent.c1=VERB head.c1=NOUN dependent.c1=DET left grandparent:left');
});

test('obeys constraints that ask for pruned arcs, and replaces a true tree that has one', async () => {
  const odd = { input, output: { heads: [4, 3, 0, 5, 3], labels: output.labels }, weight: 1e-3 };
  const sure = await train(structure, [...treebank.map((example) => ({ ...example, weight: 300 })), odd], {
    maxPasses: 3,
  });
  expect(sure.report.replaced).toBe(1);
  expect(sure.predict(input, { allowed: [4, null, null, null, null] }).heads).toEqual(odd.output.heads);
  expect(sure.predict(input, { allowed: [0, 4, 1, 1, 4] }).heads).toEqual([0, 4, 1, 1, 4]);
  expect((await failureOf(() => sure.predict(input, { allowed: [2, 1, null, null, null] }))).message).toMatch(
    /no output/,
  );
});

test('refuses by name what is intractable', async () => {
  expectTypeOf(model).not.toHaveProperty('marginals');
  for (const work of [
    () => model.marginals(input),
    () => model.nBest(input, 2),
    () => train(structure, treebank, { learner: 'crf' }),
  ])
    expect((await failureOf(work)).message).toMatch(/intractable; use order: 1/);
});

test('names the example that the pruner cannot use', async () => {
  const broken = { input, output: { ...output, heads: [2, 1, 0, 5, 3] } };
  expect((await failureOf(() => train(structure, [treebank[0], broken]))).message).toMatch(
    /^example 1, position 0/,
  );
});

test.each([{ pruner0: new Uint8Array(30), pruner1: new Uint8Array() }, undefined])(
  'refuses a pruner whose sections are damaged or missing, case %#',
  async (sections) => {
    const file = readModelFile(model.save(), definitionOf);
    const bytes = writeModelFile({
      ...file,
      header: { ...file.header, schema: { ...file.header.schema, sections } },
    });
    expect((await failureOf(() => load(bytes).predict(input))).code).toBe('model');
  },
);
