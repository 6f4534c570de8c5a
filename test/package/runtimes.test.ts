import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, inject, test } from 'vitest';
import { cases } from './consumer/cases.mjs';
import { formatCases, inferenceCases } from './consumer/entry-cases.mjs';
import { repository, run } from './project';
import { otherRuntimes } from './runtimes';

const project = inject('project');

let inNode: Record<string, unknown>;
beforeAll(() => {
  const bytes = readFileSync(join(repository, 'test/formats/import/fixtures/orders.crfsuite'));
  writeFileSync(
    join(project, 'files.mjs'),
    `export const crfsuiteModel = new Uint8Array([${bytes.join()}]);`,
  );
  inNode = JSON.parse(run(project, process.execPath, ['import.mjs']));
});

test.each(cases)(
  'Node learns the right output: $name',
  ({ name, expected, summary = (output) => output }) => {
    const { prediction, afterLoading } = inNode[name];
    expect(afterLoading).toEqual(prediction);
    expect(summary(prediction)).toEqual(expected);
  },
);

test.each([
  ['formats', formatCases],
  ['inference', inferenceCases],
])('in Node, each function of maxmargin/%s gives the right result', (entry, calls) => {
  const expected = Object.entries(calls).map(([name, [, result]]) => [name, result]);
  expect(inNode[entry]).toEqual(Object.fromEntries(expected));
});

test.each(otherRuntimes(project, project, 'core.wasm'))(
  '%s reads, solves, predicts and saves the same as Node',
  async (_, results) => {
    expect(JSON.parse(await results())).toEqual(inNode);
  },
);
