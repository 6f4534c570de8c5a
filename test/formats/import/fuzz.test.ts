// Damaged model files, ours and other tools'. FUZZ_ROUNDS asks for a longer run.

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { load, MaxMarginError, prune } from '../../../src';
import { TrainedModel } from '../../../src/analysis/model';
import { importCrfpp, importCrfsuite } from '../../../src/formats';
import { writeModelFile } from '../../../src/model/file/container';
import { sealed } from '../../model/by-hand';
import { madeUp, seeded } from '../../model/made-up';
import { crfppModel, SENTENCES } from './crfpp-model';

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 250);
const INTEGERS = [0, 1, 2, 127, 255, 2000, 65535, 2 ** 24, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1, 0x7f7fffff];
const WORDS = [
  '',
  ' ',
  '\n',
  '\n\n',
  '\r',
  '-1',
  '0',
  '1e38',
  'NaN',
  '%x[9,9]',
  '%',
  '#',
  'B',
  'U',
  '9'.repeat(12),
];
const VALUES = [
  null,
  undefined,
  true,
  -1,
  0,
  0.5,
  1e308,
  '',
  'B',
  '__proto__',
  'bioes',
  [],
  [null],
  ['a'],
  {},
  ...INTEGERS,
];

type Below = (bound: number) => number;

function damageBytes(original: Uint8Array, below: Below) {
  const bytes = Array.from(original);
  for (let edits = 1 + below(3); edits > 0; edits--) {
    // Counts and offsets crowd at the start.
    const at = below(below(3) === 0 ? 64 : bytes.length);
    const integer = new Uint8Array(Uint32Array.of(INTEGERS[below(INTEGERS.length)]).buffer);
    const kind = below(8);
    if (kind < 3) bytes[at] ^= 1 << below(8);
    else if (kind < 6) bytes.splice(at, 4, ...integer);
    else if (kind < 7) bytes.splice(at, below(3), ...integer.subarray(below(5)));
    else bytes.splice(at, 1, 255, 255, 255, 255, below(16));
  }
  return Uint8Array.from(bytes);
}

function damageText(text: string, below: Below) {
  const pieces = text.split(/(\s+|\d+)/);
  for (let edits = 1 + below(2); edits > 0; edits--)
    pieces[below(below(2) ? 150 : pieces.length)] = below(3)
      ? WORDS[below(WORDS.length)]
      : pieces[below(150)];
  return pieces.join('');
}

function damageJson(value, below: Below, depth = 0) {
  const keys = typeof value === 'object' && value !== null ? Object.keys(value) : [];
  if (keys.length === 0 || (depth > 0 && below(6) === 0)) return VALUES[below(VALUES.length)];
  const key = keys[below(keys.length)];
  return Object.assign(structuredClone(value), { [key]: damageJson(value[key], below, depth + 1) });
}

/** `undefined` for a typed error. */
function attempt<Result>(work: () => Result) {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof MaxMarginError) || error.code === 'internal') throw error;
  }
}

function fuzz(open: (below: Below) => unknown, intact: () => ReturnType<typeof load>, input: unknown) {
  const before = intact().predict(input);
  const below = seeded(1);
  let answered = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const model = attempt(() => open(below)) as ReturnType<typeof importCrfpp>;
    const output = model && attempt(() => model.predict(input as never));
    if (output === undefined) continue;
    answered++;
    expect(model.labels).toEqual(expect.arrayContaining([output].flat()));
    const marginals = [attempt(() => model.marginals(input as never)) ?? []].flat();
    expect(marginals.flatMap(Object.values)).not.toContain(Number.NaN);
    attempt(() => model.explain(input as never));
    attempt(() => model.posterior.divergence());
    attempt(() => [...prune(model, { threshold: 0.1 }).weights({ top: 2 })]);
  }
  // Both outcomes must occur, or the damage never got past the first check.
  expect(answered).toBeGreaterThan(0);
  expect(answered).toBeLessThan(ROUNDS);
  expect(intact().predict(input)).toEqual(before);
}

test('importCrfsuite', () => {
  const bytes = readFileSync(new URL('fixtures/orders.crfsuite', import.meta.url));
  fuzz(
    (below) => importCrfsuite(damageBytes(bytes, below)),
    () => importCrfsuite(bytes),
    [['w:kg'], ['w:pie']],
  );
});

test('importCrfpp', () => {
  const { text } = crfppModel(['U0:%x[0,0]', 'U1:%x[-1,1] #', 'B', 'B1:%x[0,1]']);
  fuzz(
    (below) => importCrfpp(damageText(text, below)),
    () => importCrfpp(text),
    SENTENCES[0],
  );
});

test.each([
  ['chain', { learner: 'maxendnet', prior: { kind: 'laplace', method: 'variational' } }],
  ['chain', { learner: 'crf', kernel: { kind: 'rbf' } }],
  ['chain of 41 labels without bias', { learner: 'crf', pairs: 'seen' }],
  ['tagger with input on transitions', { learner: 'crf' }],
  ['multiclass', { learner: 'm3n' }],
])('load, with a sound checksum: %s, %j', async (name, options) => {
  const { model, examples } = await madeUp(name, options);
  const { header, sections } = TrainedModel.fileOf(model);
  const damaged = (below: Below) => {
    const victim = below(sections.length + 1);
    return writeModelFile({
      header: victim === sections.length ? damageJson(header, below) : header,
      sections: sections.map((section, index) => (index === victim ? damageBytes(section, below) : section)),
    });
  };
  const { input } = examples.find(({ output }) => output.length > 1);
  fuzz(
    (below) => load(damaged(below)),
    () => load(model.save()),
    input,
  );
});

test('load refuses a header nested too deep for the stack', async () => {
  const { header, sections } = TrainedModel.fileOf((await madeUp('chain')).model);
  const depth = 100_000;
  const training = { deep: 'x'.repeat(2 * depth - 2) };
  const bytes = Buffer.from(writeModelFile({ header: { ...header, training }, sections }));
  bytes.write('['.repeat(depth) + ']'.repeat(depth), bytes.indexOf('"xxx'));
  expect(() => load(sealed(bytes.subarray(0, -4)))).toThrow(/header is damaged/);
});
