// The files in released/ were saved by the format version in their name. Never write them again: add new ones.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { load } from '../../src/index';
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

test('every saved file has its answers, and every kind a file', () => {
  expect(
    readdirSync(folder)
      .filter((name) => name.endsWith('.bin'))
      .sort(),
  ).toEqual(Object.keys(answers).sort());
  const kinds = new Set(Object.values(answers).map(({ kind }) => kind));
  expect([...kinds].sort()).toEqual(Object.keys(definitions).sort());
});
