import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formats } from '../../src/formats/table';
import { MaxMarginError, train } from '../../src/index';

const PIECES = [
  ...'\n\r\t ,;:.#@"\'\\-+=_{}[]%01\0\uFEFF\u00A0\uD800é',
  ...['\n\n', '__proto__', '1e999', 'NaN', '@weight:', 'qid:', '-DOCSTART-', '4294967296', '😀', ''],
];

/** A valid text after a few splices, which put in a troublesome piece or a copy of some of the text. */
function damaged(sample: string) {
  const place = fc.nat(sample.length);
  const copy = fc.tuple(place, fc.nat(40)).map(([at, length]) => sample.slice(at, at + length));
  const splice = fc.tuple(place, fc.nat(6), fc.oneof(fc.constantFrom(...PIECES), copy));
  return fc
    .array(splice, { minLength: 1, maxLength: 5 })
    .map((splices) =>
      splices.reduce((text, [at, cut, piece]) => text.slice(0, at) + piece + text.slice(at + cut), sample),
    );
}

/** Reading and answering damaged files gives a result or a typed error with a line, and leaves the model whole. */
function fuzz(format, sample: string, model) {
  const answerOf = (text) => [...format.answer(text, model, {})].join('');
  const before = answerOf(sample);
  const outcomes = { read: 0, refused: 0 };
  const attempt = (work) => {
    try {
      work();
      outcomes.read++;
    } catch (error) {
      if (!(error instanceof MaxMarginError) || error.code === 'internal') throw error;
      expect(error.message).toMatch(/^line \d+/);
      outcomes.refused++;
    }
  };
  const noise = fc.array(fc.constantFrom(...PIECES), { maxLength: 30 }).map((pieces) => pieces.join(''));
  const check = (text) => {
    attempt(() => [...format.read(text, {})]);
    attempt(() => answerOf(text));
  };
  fc.assert(
    fc.property(fc.oneof({ arbitrary: damaged(sample), weight: 4 }, { arbitrary: noise, weight: 1 }), check),
    {
      seed: 1,
      numRuns: 1000,
    },
  );
  expect(Math.min(outcomes.read, outcomes.refused)).toBeGreaterThan(50);
  expect(answerOf(sample)).toBe(before);
}

const SAMPLES = {
  arff: "@relation r\n@attribute n real\n@attribute 'c c' {a,'b b'}\n@attribute y {p,q}\n@data\n1.5,a,p\n?,'b b',q,{2} % note\n{0 2,2 q}\n",
  columns: '-DOCSTART- -X- O\n\nThe DT B-NP\ncat NN I-NP\nsat VBD O\n\nIt PRP B-NP\nran VBD O\n',
  jsonl: '{"input":["a","b"],"output":["X","Y"],"weight":2}\n{"input":["c"],"output":["X"]}\n',
  conllu:
    '# text = ab\n1-2\tab\t_\t_\t_\t_\t_\t_\t_\t_\n1\ta\ta\tX\tx\t_\t0\troot\t_\t_\n' +
    '2\tb\tb\tY\ty\t_\t1\tdep\t_\t_\n\n1\tc\tc\tX\tx\t_\t0\troot\t_\t_\n\n',
  crfsuite: '@weight:2\nB\tw=a\\:b\tn:0.5\nI\tw=c\tt=1:2\n\nO\tw=\\\\\tn:-1e2\n',
  csv: 'size;"the colour";kind\n1,5;red;a\n;"dark\n""blue""";b\n1.200,25;red;a\n',
  penn: '( (S (NP-SBJ (DT The) (NN cat))\n  (VP (VBD sat) (NP (-NONE- *)))) )\n(S (NP (PRP It)) (VP (VBD ran)))\n',
  libsvm: '# data\n+1 qid:1 1:0.5 3:2\n-1 2:1e-3 # note\n1 4:1\n',
};

test.each(formats)('a damaged $name file gives a result or a typed error', async (format) => {
  const sample = SAMPLES[format.name];
  const examples = Array.from(format.read(sample, {}), ({ example }) => example);
  expect(examples.length).toBeGreaterThan(1);
  const { labels, columns, predict } = await train({ kind: format.defaultStructure, options: {} }, examples);
  fuzz(format, sample, { labels, columns, predict });
});
