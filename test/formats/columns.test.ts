import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../bindings/errors';
import { columns } from '../../src/formats/columns/index';
import { readColumns, writeColumns } from '../../src/formats/index';
import { seeded, times } from '../inference/enumerate';
import { answer as answerWith } from './predictor';

const CLEAN = 'The DT B-NP\ncat NN I-NP\nsat VBD B-VP\n\n# # B-NP\n5 CD I-NP\nfell VBD B-VP\n';
const EXAMPLES = [
  { input: ['The DT', 'cat NN', 'sat VBD'].map((row) => row.split(' ')), output: ['B-NP', 'I-NP', 'B-VP'] },
  { input: ['# #', '5 CD', 'fell VBD'].map((row) => row.split(' ')), output: ['B-NP', 'I-NP', 'B-VP'] },
];
const TABBED = CLEAN.replaceAll(' ', '\t');
const WORDS = 'the det\ncat noun\nsat verb\n\n'.repeat(10);

const read = (text) => [...readColumns(text, { file: 'data.txt' })];

describe('reading', () => {
  test('a long file gives its cells as they are, whichever of its lines are tidy', () => {
    const odd = [
      'é',
      '😀',
      '\ud800',
      '\udc01',
      '\ufffd',
      '，',
      '\u00a0',
      '\x01',
      '-DOCSTART',
      'abcdefghijklmno',
    ];
    const random = seeded(1);
    const word = () =>
      `${random.pick(['', '', 'w'])}${random.pick(odd)}${random.pick(['', random.below(9000)])}`;
    const examples = times(4000, () => {
      const input = times(1 + random.below(20), () => [word(), random.pick(['NN', word()])]);
      return { input, output: input.map(() => random.pick(['O', 'O', 'B-X', 'é'])) };
    });
    const lineOf = (cells) =>
      cells.join(random.pick([' ', ' ', '\t', '  '])) + random.pick(['\n', '\n', ' \n']);
    const text = examples
      .map(({ input, output }) => input.map((cells, at) => lineOf([...cells, output[at]])).join(''))
      .join('-DOCSTART- X O\n');
    expect(text.length).toBeGreaterThan(2 ** 19);
    expect(JSON.stringify(read(text)) === JSON.stringify(examples)).toBe(true);
    expect(() => read(`${text}a\tb\t\u3000`)).toThrow(`line ${text.split('\n').length}:`);
  });

  test.each([
    ['spaces', CLEAN],
    ['tabs', TABBED],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['CR', CLEAN.replaceAll('\n', '\r')],
    ['CR CR LF', CLEAN.replaceAll('\n', '\r\r\n')],
    ['a byte-order mark', `\uFEFF${CLEAN}`],
    ['no final newline', CLEAN.trimEnd()],
    ['extra blank lines', `\n \n${CLEAN.replace('\n\n', '\n\n\t\t\n  \n')}\n\n`],
    ['aligned columns', CLEAN.replaceAll(' ', '   ').replaceAll('\n', ' \n ')],
    ['padded cells', TABBED.replaceAll('\t', ' \t ').replaceAll('\n', ' \n')],
    ['trailing tabs', TABBED.replaceAll('\n', '\t\t\n')],
    ['tabs on some lines', CLEAN.replace('cat NN I-NP', 'cat\tNN\tI-NP')],
    ['a tab and then a space', CLEAN.replace(/^(\S+) /gm, '$1\t')],
    ['a space and then a tab', CLEAN.replace(/ (\S+)$/gm, '\t$1')],
    ['both on one line', TABBED.replace('NN\t', 'NN ')],
    ['both on most lines', CLEAN.replace(/^([a-z]+|The) /gm, '$1\t')],
    [
      'joined files',
      `\uFEFF-DOCSTART- -X-\tO\n${CLEAN.replace('\n\n', '\n\n\uFEFF\uFEFF-DOCSTART-\n\uFEFF')}`,
    ],
    ['quoted cells', TABBED.replace(/\S+/g, '"$&"')],
    ['document marks', `-DOCSTART- -X- O\n\n${CLEAN.replace('\n\n', '\n-DOCSTART-\n')}`],
  ])('%s', (_, text) => expect(read(text)).toEqual(EXAMPLES));

  test('a line with a tab splits on tabs only', () => {
    expect(read('New York\tplace name\n \tO\n\u00a0\tO\n')).toEqual([
      { input: [['New York'], [' '], ['\u00a0']], output: ['place name', 'O', 'O'] },
    ]);
  });

  test.each([
    ['New York\tCITY\nLos Angeles\tCITY\nRhode Island\tSTATE\n', 'New York', 'CITY'],
    ['a\tclass A\nb\tclass B\nc\tclass A\n', 'a', 'class A'],
  ])('spaces that every line has may still be text: %j', (text, token, label) => {
    const [{ input, output }] = read(text);
    expect([input[0], output[0]]).toEqual([[token], label]);
  });

  test.each([
    '# # B-NP\n5 CD I-NP\nto TO O\nus PRP B-VP',
    '#\tSYM\na\tDT\nb\tNN\nc\tNN',
    '# SYM\na DT\nb NN\nc NN',
  ])('# can be the first token of %j', (text) => expect(read(text)[0].input[0][0]).toBe('#'));

  test('a file without data has no examples', () => expect(read('\n-DOCSTART- O\n\n')).toEqual([]));

  test('examples come before later lines are read, and can be read again', () => {
    const [first] = readColumns(`${CLEAN}ragged\n`);
    expect(first).toEqual(EXAMPLES[0]);
    const examples = readColumns(CLEAN);
    expect([...examples, ...examples]).toEqual([...EXAMPLES, ...EXAMPLES]);
  });

  test('each token knows its line', () => {
    const entries = [...columns.read(`\n-DOCSTART-\n${CLEAN.trimEnd()}`, {})];
    expect(entries.flatMap((entry) => [entry.lineOf(), entry.lineOf(2)])).toEqual([3, 5, 7, 9]);
  });

  test.each([
    ['a missing column', CLEAN.replace('5 CD', '5'), /^data.txt, line 6: .*2 columns, but line 1 has 3/],
    ['a missing label', TABBED.replace('CD\tI-NP', 'CD\t'), /^data.txt, line 6: .*2 columns/],
    ['a space in a token', CLEAN.replace('cat', 'big cat'), /line 2: .*separate the columns with tabs/],
    ['commas', CLEAN.replaceAll(' ', ','), /line 1: there is only 1 column.*not commas/],
    ['JSON', '{"input": ["a"], "output": ["X"]}\n', /line 1: .*--format jsonl/],
    ['LIBSVM', '+1 1:0.5 2:1\n-1 1:1e-3 2:-3 \n+1 1:.7 2:2\n', /line 1: .*--format libsvm/],
    ['SVMlight', '+1 cost:2 1:5 # a\n-1 cost:1 1:3 # b\n+1 cost:2 1:7 # c\n', /line 1: .*--format libsvm/],
    ['CoNLL-X', '1 a a X X _ 0 ROOT _ _\n2 b b Y Y _ 1 OBJ _ _\n', /line 1: .*--format conllu/],
    ['labels that may be columns', 'a\tmain verb\nb\tproper noun\nc\tmain verb\n', /line 1: tabs and spaces/],
    ['two words without a label', 'a\tX\nb\tY\nNew York\t\n', /line 3: .*1 column/],
    ['a comment further down', CLEAN.replace('\n\n', '\n\n# sent_id = 2\n'), /line 5: .*comments/],
  ])('refuses %s', (_, text, message) => {
    expect(() => read(text)).toThrow(InputError);
    expect(() => read(text)).toThrow(message);
  });

  test.each([
    ['Chunks\n\n', CLEAN],
    ['# made by our own script\n# on a rainy Monday morning\n', CLEAN],
    ['# my data\n', CLEAN],
    ['# version 2\n# from Monday\n', CLEAN],
    ['Chunking training data\n', CLEAN],
    ['MY TRAINING DATA\n', TABBED],
    ['word\tpos\tchunk\n', TABBED],
    ['Wort\tWortart\tPhrase\n', TABBED],
    ['token label\n', WORDS],
    ['training data\n\n', WORDS],
    ['# notes\n', WORDS],
  ])('points at the title %j', (title, text) => {
    expect(() => read(title + text)).toThrow(/^data.txt, line 1: .*titles, headers or comments/);
  });

  test('refuses bytes', () => expect(() => readColumns(new Uint8Array(2))).toThrow(/must be a string/));
});

describe('answering', () => {
  const model = { columns: 2, predict: (rows) => rows.map((cells) => cells.join('/')) };
  const answer = (text, using = model) => answerWith(columns, text, using, { file: 'new.txt' });

  test('appends a column, with or without the labels, line for line', () => {
    expect(answer('a X\r\n\r\n\r\nb  Y')).toBe('a X a/X\n\n\nb Y b/Y\n');
    expect(answer('a b\tX\tO\n\n')).toBe('a b\tX\tO\ta b/X\n\n');
    expect(answer('')).toBe('');
  });

  test("goes by the model's columns where tabs and spaces are mixed", () => {
    const labelled = { ...model, labels: ['O'] };
    expect(answer('a\tX O\n', labelled)).toBe('a\tX\tO\ta/X\n');
    expect(answer('a b\tX\n', labelled)).toBe('a b\tX\ta b/X\n');
  });

  test('gives document marks as many columns as any line', () => {
    expect(answer('-DOCSTART- -X- O\n\na X O\n-DOCSTART-\n')).toBe(
      '-DOCSTART- -X- O O\n\na X O a/X\n-DOCSTART- O O O\n',
    );
  });

  test('keeps an empty last column that the model reads', () => {
    expect(answer('a\t\nb\tY\n')).toBe('a\t\ta/\nb\tY\tb/Y\n');
  });

  test('refuses other widths and labels that would break the line', () => {
    expect(() => answer('\na\nb\n')).toThrow(/new.txt, line 2: the model reads 2 columns/);
    const broken = { columns: 1, predict: () => ['O', 'x\ny'] };
    expect(() => answer('a\nb\n', broken)).toThrow(/new.txt, line 2: .*cannot hold the label/);
  });
});

describe('writing', () => {
  test('what is written reads back the same, and the rest is refused', () => {
    const cell = fc.string({ unit: fc.constantFrom(...'abab#é \t\n\uFEFF'), maxLength: 2 });
    let written = 0;
    const property = fc.property(
      fc.array(fc.tuple(cell, cell, cell), { minLength: 1, maxLength: 3 }),
      (rows) => {
        const examples = [{ input: rows.map((row) => row.slice(0, 2)), output: rows.map((row) => row[2]) }];
        let text = '';
        try {
          text = writeColumns(examples);
        } catch (error) {
          expect(error).toBeInstanceOf(InputError);
          return;
        }
        written++;
        expect(read(text)).toEqual(examples);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 2000 });
    expect(written).toBeGreaterThan(100);
  });

  test('a token may be a string', () => {
    expect(writeColumns([{ input: ['a', 'b c'], output: ['X', 'Y'] }])).toBe('a\tX\nb c\tY\n\n');
  });

  test.each([
    [{ input: ['a', 'b\n'], output: ['X', 'Y'] }, /example 0, position 1: .*token "b\\n"/],
    [{ input: ['-DOCSTART-'], output: ['O'] }, /cannot hold the token/],
    [{ input: ['a', ['b', 'c']], output: ['X', 'Y'] }, /position 1: .*2 columns/],
    [{ input: ['a'], output: [] }, /same length/],
    [{ input: [], output: [] }, /empty sequence/],
  ])('refuses %j', (example, message) => expect(() => writeColumns([example])).toThrow(message));
});
