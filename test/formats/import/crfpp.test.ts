import { expect, test } from 'vitest';
import { load, ModelError, tagger, train } from '../../../src';
import { importCrfpp } from '../../../src/formats';
import { crfppModel, LABELS, SENTENCES } from './crfpp-model';

const USUAL = ['U00:%x[-2,0]', 'U01:%x[0,0]/%x[1,1]', 'U02:%x[8,1]', 'B'];
const outputsOf = (length: number) =>
  length === 0 ? [[]] : outputsOf(length - 1).flatMap((head) => LABELS.map((label) => [...head, label]));

test.each([
  ['the usual templates', USUAL],
  ['transitions that see the input', ['U', 'U:%x[0,0]', 'B', 'B2', 'B01:%x[-1,1]/%x[0,1]']],
  ['templates that share features', ['U:%x[0,1]', 'U:%x[-1,1]', 'U:%x[0,1]', 'B', 'B']],
  ['no transitions', ['U:%x[0,0]%x[0,1]']],
  ['what we would take for comments', ['U:%x[0,0] # word', 'U:%x[0,0] # and %x[1,1]', 'B\t# plain']],
  ['trailing blanks', ['U:%x[0,0]', 'U:%x[0,0] ', 'U:%x[0,1]\t', 'B ']],
  ['a template file with CRLF', USUAL.map((template) => `${template}\r`)],
  ['titles', ['Unigram features', 'U:%x[0,0]', 'Bigram features']],
])('%s mean what they mean to CRF++', (_, templates) => {
  const { text, score } = crfppModel(templates, 1.5);
  const model = load(importCrfpp(text).save(), 'tagger');
  expect(model).toMatchObject({ labels: LABELS, columns: 2, report: null, options: { scheme: 'none' } });
  for (const tokens of [
    ...SENTENCES,
    [
      ['new', 'N'],
      ['the', 'X'],
    ],
  ]) {
    const outputs = outputsOf(tokens.length);
    const scores = outputs.map((output) => score(tokens, output));
    expect(outputs.map((output) => model.score(tokens, output))).toEqual(
      scores.map((s) => expect.closeTo(s, 4)),
    );
    const best = Math.max(...scores);
    expect(score(tokens, model.predict(tokens))).toBeCloseTo(best, 4);
    const odds = scores.reduce((total, s) => total + Math.exp(s - best), 0);
    expect(model.probability(tokens, model.predict(tokens))).toBeCloseTo(1 / odds, 4);
  }
});

const { text } = crfppModel(USUAL);

test.each([
  ['CRLF', text.replaceAll('\n', '\r\n')],
  ['CR CR LF', text.replaceAll('\n', '\r\r\n')],
  ['mixed line ends', text.replace(/\n(.*\n)/g, '\r\n$1').replace('\r', '')],
  ['CR', text.replaceAll('\n', '\r')],
  ['a byte-order mark', `\uFEFF${text}`],
  ['no final newline', text.trimEnd()],
  ['more empty lines', `\n${text.replaceAll('\n\n', '\n\n \n')}\n\n`],
])('%s changes nothing', (_, variant) => {
  expect(importCrfpp(variant).save()).toEqual(importCrfpp(text).save());
});

test.each([
  ['bytes', new Uint8Array(4), /as a string/],
  ['the binary model', 'd\0\0\0', /crf_learn -t/],
  ['a later version', text.replace('100', '101'), /line 1 .*version: 101/],
  ['a file without weights', text.slice(0, text.lastIndexOf('\n\n')), /4 blocks/],
  ['a huge maxid', text.replace(/maxid: \d+/, 'maxid: 99999999999'), /maxid says 99999999999/],
  ['a label twice', text.replace('I-X', 'B-X'), /line 7 .*twice/],
  ['a column past xsize', text.replace('xsize: 2', 'xsize: 1'), /line 11 .*beyond xsize/],
  ['a macro that CRF++ lacks', text.replace('%x[-2', '%lower[-2'), /line 10 .*would not mean/],
  ['a wide space at the end', text.replace('[-2,0]', '[-2,0]\u3000'), /line 10 .*would not mean/],
  ['a decimal comma', text.replace(/\.(\d+\n)$/, ',$1'), /not a usable weight/],
  ['a lost feature', text.replace(/\d+ B\n/, ''), /is a line missing/],
  ['a base past the end', text.replace(/\d+ B\n/, '9999 B\n'), /line 15 .*past the last weight/],
  ['features that overlap', text.replace(/\d+ B\n/, '0 B\n'), /shares weights/],
  ['a stray CR', text.replace(' B\n', ' B\r\n'), /line 15 .*blank that no template has/],
])('refuses %s', (_, source, reason) => {
  expect(() => importCrfpp(source as never)).toThrow(reason);
  expect(() => importCrfpp(source as never)).toThrow(ModelError);
});

test('columns beyond those that the templates use are passed over, also after adapting', async () => {
  const model = load(importCrfpp(text).save(), 'tagger');
  const [tokens] = SENTENCES;
  const wide = tokens.map((token) => [...token, 'unused']);
  expect(model.marginals(wide)).toEqual(model.marginals(tokens));
  const adapted = await train(tagger(), [{ input: wide, output: model.predict(wide) }], { adapt: model });
  expect(adapted.marginals(wide)).toEqual(adapted.marginals(tokens));
  expect(() => model.predict(['one'])).toThrow(/has 1 column, but the model reads 2/);
});
