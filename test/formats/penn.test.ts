import { expect, test } from 'vitest';
import { hasData, readText } from '../../bench/data/sets';
import { readPenn, writePenn } from '../../src/formats/index';
import { penn } from '../../src/formats/penn/index';
import { exampleOf, taggedExampleOf, treeOf } from '../structures/grammar/support';
import { failureOf } from '../structures/support';
import { answer } from './predictor';

const read = (text: string, options = {}) => [...readPenn(text, options)];

const TEXT = `( (S (NP-SBJ-1 (NNS dogs))
     (VP=2 (VBD were) (VP (VBN fed) (NP (-NONE- *-1)) (SBAR (-NONE- 0) (S (-NONE- *T*)))))) )
( (X (-NONE- *)) )
(ROOT (NP (NN-HL rain)))`;

const EXAMPLES = ['(S (NP (NNS dogs)) (VP (VBD were) (VP (VBN fed))))', '(ROOT (NP (NN-HL rain)))'];

test('function tags, indices, empty elements and the outer bracket are stripped', () => {
  expect(read(TEXT)).toEqual(EXAMPLES.map(taggedExampleOf));
  expect(read(TEXT, { wordsOnly: true })).toEqual(EXAMPLES.map(exampleOf));
  expect(read('( (NN a) (NN b) )')).toEqual([taggedExampleOf('(TOP (NN a) (NN b))')]);
  expect(read('(S (NP-SBJ dogs) bark)')).toEqual([exampleOf('(S (NP dogs) bark)')]);
});

test.each([
  `\uFEFF${TEXT.replaceAll('\n', '\r\n')}\r\n\r\n`,
  TEXT.replaceAll(' ', '\t'),
  TEXT.replaceAll('\n', ''),
  TEXT.replaceAll(' (', '('),
  TEXT.replaceAll('(', '(\n'),
  `# a (comment\n*x* notice *x*\n\n${TEXT}\n; the end`,
])('layout %# changes nothing', (text) => expect(read(text)).toEqual(read(TEXT)));

test.each([
  ['(S (A a))\n( (S (A a)\n(B b) )\n( (S (A a)) )', /^f, line 2: unbalanced brackets.*before line 4/],
  ['(S (A a))\n(S (A a)\n(S (A a))', /^f, line 2: unbalanced brackets.*end of the file/],
  ['(S (A a))\n(S (A a)))', /^f, line 2: unbalanced brackets: a "\)" closes nothing/],
  ['My trees\n(S (A a))', /^f, line 1: "My" is outside any bracket/],
  ['(S (A a)\n(B))', /^f, line 2: the bracket \(B\) needs/],
  ['(S (A a))\n(S\n(A New York))', /^f, line 3: the word "New" has no tag.*wordsOnly/],
  ['(A '.repeat(100_000), /^f, line 1: .*1000 brackets deep/],
])('bad text %#', async (text, message) =>
  expect((await failureOf(() => read(text, { file: 'f' }))).message).toMatch(message),
);

test('what is written reads back, with brackets in words escaped', () => {
  const tree = {
    label: 'NP',
    children: [
      { label: '-LRB-', children: ['('] },
      { label: 'NN', children: ['f(x)'] },
    ],
  };
  expect(writePenn([tree])).toBe('( (NP (-LRB- -LRB-) (NN f-LRB-x-RRB-)) )\n');
  expect(read(writePenn([{ ...tree, fallback: true }]))[0].output).toEqual(tree);
  expect(writePenn([{ ...tree, fallback: true }])).toContain('(NP-FALLBACK ');
  expect(read(writePenn(readPenn(TEXT)))).toEqual(read(TEXT));
});

test.each([
  [[{ label: 'A', children: ['New York'] }], /example 0: a penn file cannot hold the word "New York"/],
  [[{ label: '', children: ['a'] }], /cannot hold the label ""/],
  [[{ label: 'A', children: [] }], /at least one child/],
  [treeOf('(A a)'), /takes a list of trees/],
])('trees that cannot be written %#', async (trees, message) =>
  expect((await failureOf(() => writePenn(trees))).message).toMatch(message),
);

test.skipIf(!hasData('craft-trees'))(
  "CRAFT's development set has as many words as tags that are not -NONE-",
  () => {
    const text = readText('craft-trees', 'dev.tree.gz');
    const examples = read(text);
    expect(examples).toHaveLength(text.trim().split('\n').length);
    expect(examples.flatMap(({ input }) => input)).toHaveLength(
      text.match(/\((?!-NONE-)[^ ()]+ [^ ()]+\)/g).length,
    );
  },
);

test('lines of SGML between trees are passed over, but not a tree inside one', () => {
  const tree = '( (IP (NN a) (SYM <b>)) )\n';
  expect(writePenn(readPenn(`<DOCID>X-1</DOCID>\n<S ID=1>\n${tree}</S>\n`))).toBe(tree);
  expect(() => [...readPenn('<S> (IP (NN a)) </S>')]).toThrow(/line 1: "<S>" is outside/);
});

const wordsOf = (text) => read(text, { wordsOnly: true })[0].input;

test.each([
  ['NP-SBJ=2-1', 'NP'],
  ['ADVP|PRT-CLR', 'ADVP|PRT'],
  ['PP-FROM-2', 'PP-FROM'],
  ['TRIP-FALLBACK', 'TRIP'],
  ...['CITY-NAME', 'TO-LOC', 'ARG-1', 'slot=time', '-'].map((label) => [label, label]),
])('the label %s is read as %s', (label, expected) => {
  expect(read(`(${label} a b)`)[0].output.label).toBe(expected);
});

test.each([
  [String.raw`(S (NP f\(x\)) (SYM \)) 1\/2 \* -LCB- -RSB-)`, 'f(x) ) 1/2 * { ]'],
  [String.raw`(S (NFP :\) (SYM \))`, ':\\ \\'],
  ['(S (A \\()\n (B \\)))', '( )'],
  ['(S (A a)\n (B (SYM \\))\n)', 'a \\'],
  ['(S (NP-SBJ *) (VP say (SBAR 0 (S (NP *T*-1) (VP cost (NP $ 0 *U*) *?*)))))', 'say cost $ 0'],
  ['(E (N 0) (OP *) (NP * note) (E 2 *-1) (SYM *T*))', '0 * * note 2 *-1 *T*'],
])('escapes and traces in %s', (text, words) => expect(wordsOf(text)).toEqual(words.split(' ')));

test('a backslash that may be at fault is named', () => {
  expect(() => read('(S (A a)\n (SYM \\)))')).toThrow(/backslash in line 2/);
});

test('a word that looks like a trace is written so that it reads back', () => {
  expect(wordsOf(writePenn([{ label: 'NP', children: ['*'] }]))).toEqual(['*']);
});

test('an answer spells its words as the input does', () => {
  const model = { predict: (words) => ({ label: 'TOP', children: words }) };
  expect(answer(penn, '(S -LCB- (NP *) 1\\/2)', model)).toBe('(TOP -LCB- 1\\/2)\n');
});
