import { existsSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { conllu } from '../../src/formats/conllu';
import { readConllu } from '../../src/formats/index';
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
  [`# global.columns = ID LEMMA FORM\n${CLEAN}`, /CoNLL-U Plus/],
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
