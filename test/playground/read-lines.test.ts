import { expect, test, vi } from 'vitest';
import { relabelled, toJsonl } from '../../playground/tag/line';
import { Notebook } from '../../playground/tag/notebook';
import { readLines } from '../../playground/tag/read-lines';

vi.mock('maxmargin', () => import('../../src/index'));
vi.mock('maxmargin/formats', () => import('../../src/formats/index'));

const read = (content, file = 'a.txt') => readLines({ source: new Blob([content]), file });
const span = (start, end, label = 'X') => ({ start, end, label });
const json = (input, output) => JSON.stringify({ input, output });

test.each([
  ['plain', ['to Oslo', 'to Rome']],
  ['JSON', [json('to Oslo', [span(3, 7)]), json('to Rome')]],
])('%s lines read alike however they were saved', async (_, [first, second]) => {
  const clean = await read(`${first}\n${second}\n`);
  expect(clean.map(({ text }) => text)).toEqual(['to Oslo', 'to Rome']);
  expect(await read(`\uFEFF\r\n${first} \r\n \t\r\n${second}`)).toEqual(clean);
  expect(await read(`${first}\r${second}`)).toEqual(clean);
});

test('spans are sorted and trimmed, an empty output is labelled, and the download reads back', async () => {
  const lines = await read(
    [json('a b c', [span(3, 5), span(0, 2)]), json('d', []), json('e', null)].join('\n'),
  );
  expect(lines.map(({ state }) => state)).toEqual(['labelled', 'labelled', 'guessed']);
  expect(lines[0].spans).toEqual([span(0, 1), span(4, 5)]);
  expect(await read(toJsonl(lines.slice(0, 2)))).toEqual(lines.slice(0, 2));
});

test.each([
  ['nothing', ' \n', 'a.txt: there is no text'],
  ['Latin-1', Buffer.from('café', 'latin1'), 'not UTF-8'],
  ['UTF-16', Buffer.from('cafe', 'utf16le'), 'not UTF-8'],
  ['too many lines', 'a\n'.repeat(2001), '2,001 lines'],
  ['a long line', `a\n\n${'b'.repeat(1001)}`, 'line 3: it has 1,001 characters'],
  ['broken JSON', `${json('a')}\n{"input"`, 'line 2: not valid JSON'],
  ['other keys', '{"text": "a"}', 'line 1: there is no "input"'],
  ['tokens', `\n${json(['a'], ['X'])}`, 'line 2: "input" must be a string'],
  ['an output that is no list', json('a', 'X'), 'line 1: output must be an array'],
  ['overlaps', `${json('a')}\r\n\r\n${json('a b', [span(0, 3), span(2, 3)])}`, /line 3: .* overlap/],
])('%s is refused in words', async (_, content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

test('labelling the middle of a span leaves its ends', async () => {
  const [line] = await read(json('a b c', [span(0, 5)]));
  expect(relabelled(line, 1, 1, 'Y')).toEqual([span(0, 1), span(2, 3, 'Y'), span(4, 5)]);
  expect(relabelled(line, 0, 1, null)).toEqual([span(4, 5)]);
});

test('too many labels leave the notebook as it was', async () => {
  const notebook = new Notebook();
  notebook.add(await read(json('a', [span(0, 1)])), { replace: false });
  const many = await read(Array.from({ length: 21 }, (_, n) => json('a', [span(0, 1, `L${n}`)])).join('\n'));
  expect(() => notebook.add(many, { replace: true })).toThrow('21 labels');
  expect([notebook.lines.length, notebook.labels]).toEqual([1, ['X']]);
});
