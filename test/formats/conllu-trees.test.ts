import { expect, test } from 'vitest';
import { conllu } from '../../src/formats/conllu/index';
import { fillConllu, readConllu } from '../../src/formats/index';
import { failureOf } from '../structures/support';
import { answer } from './predictor';

const tabbed = (text: string) => text.replace(/^[^#\n].*/gm, (line) => line.replaceAll(' ', '\t'));
const TEXT = tabbed(`# text = Don't go
1-2 Don't _ _ _ _ _ _ _ _
1 Do do AUX VB _ 3 aux 3:aux _
2 n't not PART RB _ 3 advmod 3:advmod _
2.1 you you PRON _ _ _ _ 3:nsubj _
3 go go VERB VB _ 0 root 0:root SpaceAfter=No

1 Yes yes INTJ UH _ 0 root 0:root _

`);
const structure = 'dependencyTree';
const read = (text, options = {}) => [...readConllu(text, { structure, file: 'a.conllu', ...options })];
const chain = (tokens) => ({ heads: tokens.map((_, i) => i), labels: tokens.map(() => 'dep') });

test('reads the basic tree of each sentence', () => {
  expect(read(TEXT)[0]).toEqual({
    input: [
      ['Do', 'AUX', 'VB'],
      ["n't", 'PART', 'RB'],
      ['go', 'VERB', 'VB'],
    ],
    output: { heads: [3, 3, 0], labels: ['aux', 'advmod', 'root'] },
  });
  expect(read(TEXT, { inputColumns: ['LEMMA'] })[1].input).toEqual([['yes']]);
  expect(read(`\uFEFF${TEXT.trim().replaceAll('\n', '\r\n')}`)).toEqual(read(TEXT));
  expect(read(TEXT.replace(/\t(aux|advmod|root)\t/g, '\t_\t'))[0].output).toEqual({ heads: [3, 3, 0] });
});

test('with partial, _ is an unknown head or relation', () => {
  const open = TEXT.replace('3\taux', '_\taux').replace('\tadvmod\t', '\t_\t');
  expect(read(open, { partial: true })[0].output).toEqual({
    heads: [null, 3, 0],
    labels: ['aux', null, 'root'],
  });
  expect(read(TEXT, { partial: true })).toEqual(read(TEXT));
});

test('writes HEAD and DEPREL, and nothing else', () => {
  const trees = read(TEXT).map(({ output }) => output);
  const blank = TEXT.replace(/\t\d\t(aux|advmod|root)\t/g, '\t_\t_\t');
  expect(blank).not.toBe(TEXT);
  expect(fillConllu(blank, () => trees.shift())).toBe(TEXT);
});

test('answers with ranks and probabilities', () => {
  const model = {
    labels: [],
    predict: chain,
    nBest: (tokens) => [{ output: chain(tokens), score: 2 }],
    marginals: () => ({ heads: [[0.75, 0]] }),
  };
  expect(answer(conllu, tabbed('1 a _ X _ _ _ _ _ _'), model, { structure })).toBe(
    tabbed('# rank 1 score 2\n1 a _ X _ _ 0 dep _ Probability=0.75\n\n'),
  );
});

test('learns which tag columns the files fill, and then insists on them', async () => {
  const untagged = tabbed('1 a _ _ _ _ 0 root _ _');
  const layoutOf = (text) => conllu.learnLayout([{ text }], { structure });
  expect([TEXT, untagged].map((text) => layoutOf(text).inputColumns)).toEqual([
    ['form', 'upos', 'xpos'],
    ['form'],
  ]);
  const failure = await failureOf(() => [...conllu.read(untagged, { structure, layout: layoutOf(TEXT) })]);
  expect(failure.message).toMatch(/upos is _ on every line, and the model reads it/);
});

test.each([
  [() => read(TEXT.replace('0\troot', '2\troot')), /^a.conllu, line 6: the heads form a cycle, 3 → 2 → 3/],
  [() => read(TEXT.replace('3\taux', '7\taux')), /line 3: a head must be .* from 1 to 3, not 7/],
  [
    () => read(TEXT.replace('3\tadvmod', '2.1\tadvmod')),
    /line 4: the HEAD must be 0 or the ID of a word, not "2.1"/,
  ],
  [() => read(TEXT.replace('\tadvmod\t', '\t_\t')), /line 4: the DEPREL is missing.*--partial/],
  [() => read(TEXT.replace('3\taux', '_\taux')), /line 3: the HEAD must be .*--partial/],
  [() => read(TEXT, { inputColumns: ['form', 'head'] }), /inputColumns must be among .* not "head"/],
  [() => read(TEXT, { labelColumn: 'upos' }), /labelColumn is for a tagger/],
  [() => [...readConllu(TEXT, { inputColumns: ['form'] })], /inputColumns is for a dependencyTree/],
  [() => fillConllu(TEXT, () => ({ heads: [0] })), /line 3: the input has 3 words but heads has 1/],
  [
    () => fillConllu(TEXT, (tokens) => ({ ...chain(tokens), labels: ['a', 'b\tc', 'd'] })),
    /line 4: .* cannot hold/,
  ],
  [() => fillConllu(TEXT, {}), /a function such as model.predict/],
])('refuses %#', async (work, message) => {
  expect((await failureOf(work)).message).toMatch(message);
});
