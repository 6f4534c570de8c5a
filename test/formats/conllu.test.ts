import { existsSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { conllu } from '../../src/formats/conllu/index';
import { fillConllu, readConllu } from '../../src/formats/index';
import { answer, savedForms } from './predictor';

const CLEAN = `# text = Don't go
1-2\tDon't\t_\t_\t_\t_\t_\t_\t_\t_
1\tDo\tdo\tAUX\tVB\t_\t3\taux\t_\t_
2\tn't\tnot\tPART\tRB\t_\t3\tadvmod\t_\t_
2.1\tyou\tyou\tPRON\tPRP\t_\t_\t_\t3:nsubj\t_
3\tgo\tgo\tVERB\tVB\t_\t0\troot\t_\tSpaceAfter=No

1\t# 1\t_\tSYM\tNN\t_\t0\troot\t_\t_

`;
const read = (text, options = {}) => [...readConllu(text, { file: 'a.conllu', ...options })];

test.each(savedForms(CLEAN))('reads a file %s', (_, text) => {
  expect(read(text)).toEqual([
    { input: ['Do', "n't", 'go'], output: ['AUX', 'PART', 'VERB'] },
    { input: ['# 1'], output: ['SYM'] },
  ]);
});

test('takes the labels from the column that is named', () => {
  expect(read(CLEAN, { labelColumn: 'XPOS' })[0].output).toEqual(['VB', 'RB', 'VB']);
  expect(() => read(CLEAN, { labelColumn: 'form' })).toThrow(/must be one of lemma, upos/);
  expect(() => read(CLEAN, { labelColumn: 'feats' })).toThrow(/line 3: the column feats is _ on every line/);
  expect(() => read(CLEAN, { labelcolumn: 'xpos' })).toThrow(/did you mean 'labelColumn'/);
});

test.each([
  [`My treebank\n${CLEAN}`, /line 1: .*has 2 columns/],
  [CLEAN.replace('\n\n', '\n'), /line 7: .*an empty line must come between/],
  [CLEAN.replace('1-2', '2-Jan'), /line 2: the ID is "2-Jan"/],
  [CLEAN.replace('PART', ''), /line 4: the column upos is empty/],
])('refuses a broken file, %#', (text, message) => expect(() => read(text)).toThrow(message));

test('an answer changes only the label column of words', () => {
  const model = { predict: (input) => input.map(() => 'X') };
  expect(answer(conllu, CLEAN, model)).toBe(CLEAN.replace(/AUX|PART|VERB|SYM/g, 'X'));
  const layout = { format: 'conllu', labelColumn: 'xpos' };
  expect(answer(conllu, CLEAN, model, { layout })).toBe(CLEAN.replace(/\b(VB|RB|NN)\b/g, 'X'));
});

const treebank = `${process.env.MAXMARGIN_DATA}/ud-english-ewt/en_ewt-ud-dev.conllu.gz`;

test.skipIf(!existsSync(treebank))('answering a treebank with its own tags gives it back', () => {
  const text = gunzipSync(readFileSync(treebank)).toString();
  const outputs = read(text).map(({ output }) => output);
  expect(outputs.length).toBe(text.match(/^# sent_id/gm).length);
  expect(answer(conllu, text, { predict: () => outputs.shift() }) === text).toBe(true);
});

const word = (id, form, upos = 'X') => `${id}\t${form}\t_\t${upos}\t_\t_\t_\t_\t_\t_\n`;

test('reads every form and ID that the specification allows', () => {
  const forms = ['100 000', '_', '#', 'a\u00a0b', 'a\u2028b'];
  const words = forms.map((form, i) => word(i + 1, form)).join('');
  const text = `#\n${word('0.1', '_', '_')}${words}${word('5.9', 'e')}${word('5.10', 'e')}\n`;
  expect(read(text)).toEqual([{ input: forms, output: forms.map(() => 'X') }]);
});

test('with partial, _ is an unknown tag but an empty list of features', () => {
  const text = `${word(1, 'a')}${word(2, 'b', '_')}`.replace('X\t_\t_', 'X\t_\tCase=Nom');
  expect(read(text)[0].output).toEqual(['X', '_']);
  expect(read(text, { partial: true })[0].output).toEqual(['X', null]);
  expect(read(text, { partial: true, labelColumn: 'xpos' })[0].output).toEqual([null, null]);
  expect(read(text, { partial: true, labelColumn: 'feats' })[0].output).toEqual(['Case=Nom', '_']);
});

describe('CoNLL-U Plus', () => {
  const HEAD = '# global.columns = ID FORM HEAD UPOS OWN:NE\n';
  const BODY = '# sent_id = 1\n1-2\tAda’s\t_\t_\t_\n1\tAda\t0\tPROPN\tB-PER\n2\t’s\t1\tPART\t*\n\n';
  const PLUS = HEAD + BODY;

  test.each(savedForms(PLUS))('is read %s', (_, text) => {
    expect(read(text, { labelColumn: 'OWN:NE' })).toEqual([{ input: ['Ada', '’s'], output: ['B-PER', '*'] }]);
    expect(read(text)[0].output).toEqual(['PROPN', 'PART']);
  });

  test('gives trees, with _ for a usual column that it lacks', () => {
    const [{ input, output }] = read(PLUS, { structure: 'dependencyTree' });
    expect([input[0], output]).toEqual([['Ada', 'PROPN', '_'], { heads: [0, 1] }]);
    const inputColumns = ['form', 'own:ne'];
    expect(read(PLUS, { structure: 'dependencyTree', inputColumns })[0].input[0]).toEqual(['Ada', 'B-PER']);
    expect(fillConllu(PLUS, () => ({ heads: [2, 0] }))).toBe(
      PLUS.replace('Ada\t0', 'Ada\t2').replace('’s\t1', '’s\t0'),
    );
  });

  test('needs no ID, and may be several files end to end', () => {
    const text = '# global.columns = FORM UPOS\n# note\n#\tSYM\n1\tNUM\n\n';
    expect(read(text + text)).toEqual(Array(2).fill({ input: ['#', '1'], output: ['SYM', 'NUM'] }));
  });

  test('keeps the names of its columns first, and once, above an n-best list', () => {
    const ranks = ['A', 'B'].map((label) => ({ output: [label, label], score: 1 }));
    const ranked = (label, rank) => `# rank ${rank} score 1\n${BODY.replace(/PROPN|PART/g, label)}`;
    expect(answer(conllu, PLUS, { nBest: () => ranks })).toBe(HEAD + ranked('A', 1) + ranked('B', 2));
  });

  test.each([
    [PLUS, { labelColumn: 'xpos' }, /must be one of head, upos, own:ne, not "xpos"/],
    [PLUS, { structure: 'dependencyTree', inputColumns: ['lemma'] }, /a.conllu: global.columns lacks LEMMA/],
    [PLUS.replace('FORM', 'LEMMA'), {}, /lacks FORM/],
    [PLUS.replace('\t*', ''), {}, /line 5: .*has 4 columns, but a CoNLL-U line has 5/],
    [CLEAN + PLUS, {}, /line 10: global.columns must come first/],
  ])('is refused, %#', (text, options, message) => expect(() => read(text, options)).toThrow(message));
});
