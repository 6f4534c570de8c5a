import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { beforeAll, expect, inject, test } from 'vitest';
import { modelsOf } from './predict-models';
import { repository, run } from './project';
import { otherRuntimes } from './runtimes';

const project = inject('project');
const scripts = join(project, 'predict');
const require = createRequire(join(project, 'package.json'));
const [library, predict] = [require('maxmargin'), require('maxmargin/predict')];
const released = (name: string) => join(repository, 'test/model/released', name);

let expected: Record<string, { results: { error?: string }[] }>;
beforeAll(async () => {
  const models = await modelsOf(library, require('maxmargin/formats'));
  writeFileSync(join(scripts, 'models.mjs'), `export const models = ${JSON.stringify(models)};`);
  const { answerAll } = await import(join(scripts, 'scenario.mjs'));
  expected = JSON.parse(answerAll(library.load));
});

test('the answers that are compared are mostly results, and end in a refusal', () => {
  for (const [name, { results }] of Object.entries(expected)) {
    const failed = results.filter(({ error }) => error !== undefined);
    expect(failed.length, name).toBeLessThanOrEqual(['M3N', 'pruned'].includes(name) ? 4 : 2);
    expect(results.at(-1).error).toMatch(/^InputError/);
  }
});

test.each([
  ['Node with import', () => run(scripts, process.execPath, ['import.mjs'])],
  ...otherRuntimes(project, scripts, 'predict.wasm'),
])("%s gives the main entry's answers", async (_, results) => {
  expect(JSON.parse(await results())).toEqual(expected);
});

test.each(['index.js', 'index.cjs'])('%s is one file that imports nothing', (file) => {
  const entryPoints = [join(project, 'node_modules/maxmargin/dist/predict', file)];
  const { metafile } = buildSync({ entryPoints, bundle: true, write: false, metafile: true });
  expect(Object.keys(metafile.inputs)).toHaveLength(1);
});

test.each([
  ['v1-graph.bin', /not "graph"; use load from 'maxmargin'/],
  ['v1-chain-rbf.bin', /kernel.*; use load from 'maxmargin'/],
])('%s is refused, with an error of both entries that says what to do', (name, advice) => {
  const open = () => predict.load(library.load(readFileSync(released(name))).save());
  for (const expected of [advice, predict.ModelError, library.ModelError]) expect(open).toThrow(expected);
});

test('label sets that need the linear program are refused on loading', async () => {
  const examples = Array.from({ length: 17 }, (_, at) => ({ input: [`w${at}`], output: [`y${at}`] }));
  const model = await library.train(library.multilabel({ edges: 'all' }), examples, { maxPasses: 1 });
  expect(() => predict.load(model.save())).toThrow(/more than 16 labels.*use load from 'maxmargin'/);
});

test('a file of format 1 opens once it is converted as the error says', () => {
  const old = readFileSync(released('v1-tagger.bin'));
  expect(() => predict.load(old)).toThrow(/format 1.*maxmargin import .*load\(bytes\)\.save\(\)/);
  run(project, 'node_modules/.bin/maxmargin', ['import', released('v1-tagger.bin'), '-o', 'converted.bin']);
  const converted = predict.load(readFileSync(join(project, 'converted.bin')));
  expect(converted.nBest(['2', 'cups'], 2)).toEqual(library.load(old).nBest(['2', 'cups'], 2));
});
