// The files in released/ were saved by the format version in their name. Never write them again: add new ones.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { load } from '../../src/index';
import * as predict from '../../src/predict';
import { definitions } from '../../src/structures/kinds';
import { customChain } from '../structures/custom-chain';

const folder = new URL('released/', import.meta.url);
const answers = Object.assign(
  {},
  ...readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => JSON.parse(readFileSync(new URL(name, folder), 'utf8'))),
);

/** A file holds no code. */
const structures = { 'v1-custom.bin': customChain(['y0', 'y1', 'y2']) };

test.each(Object.entries(answers))('%s opens whole', (name, { input, best, ...members }) => {
  const model = load(readFileSync(new URL(name, folder)), structures[name]);
  const { kind, labels, options, report, temperature } = model;
  expect(JSON.parse(JSON.stringify({ kind, labels, options, report, temperature }))).toEqual(members);
  expect(model.predict(input)).toEqual(best[0].output);
  for (const { output, score } of best) expect(model.score(input, output)).toBeCloseTo(score, 4);
});

test.each(Object.entries(answers))('%s in the predict entry', (name, { input, best, kind, options }) => {
  const bytes = readFileSync(new URL(name, folder));
  if (options.kernel || !/^(chain|tagger|extractor|multi)/.test(kind))
    return expect(() => predict.load(bytes)).toThrow(/use load from 'maxmargin'/);
  const [{ predict: answer, nBest, probability, temperature }, full] = [predict.load(bytes), load(bytes)];
  expect(answer(input)).toEqual(best[0].output);
  if ((options.edges ?? 'none') === 'none') expect(nBest(input, 3)).toEqual(full.nBest(input, 3));
  if (temperature) expect(probability(input, best[0].output)).toBe(full.probability(input, best[0].output));
});

test('every saved file has its answers, and every kind a file', () => {
  expect(
    readdirSync(folder)
      .filter((name) => name.endsWith('.bin'))
      .sort(),
  ).toEqual(Object.keys(answers).sort());
  const kinds = new Set(Object.values(answers).map(({ kind }) => kind));
  expect([...kinds].sort()).toEqual(Object.keys(definitions).sort());
});
