import { describe, expect, test } from 'vitest';
import { chain, evaluate, load, tagger, train } from '../../src/index';
import { allSequences, draws, failureOf, recipes, times } from '../structures/support';

const SHAPES = {
  cat: 'aa',
  Cat: 'Aaa',
  '12': '00',
  'a/b': 'a/a',
  b: 'a',
  '': '',
  '😀𝒳é': '😀Aa',
  '_B-1': '_A-0',
};
const WORDS = Object.keys(SHAPES);

/** The attributes of each position, by substitution in strings. */
function expand(templates: string[], tokens: string[][]): string[][] {
  return tokens.map((_, position) =>
    templates.map((template) =>
      template.replace(/%(\w+)\[(.*?)\]/g, (_, name, numbers) => {
        const [row, column, size] = numbers.split(',').map(Number);
        const at = position + row;
        if (at < 0) return `_B${at}`;
        if (at >= tokens.length) return `_B+${at - tokens.length + 1}`;
        const cell = tokens[at][column];
        if (name === 'prefix') return [...cell].slice(0, size).join('');
        if (name === 'suffix') return [...cell].slice(-size).join('');
        return { x: cell, lower: cell.toLowerCase(), shape: SHAPES[cell] }[name];
      }),
    ),
  );
}

const trainOn = (templates: string, examples = recipes) => train(tagger({ templates }), examples);

describe('against substitution in strings', () => {
  test.each(times(25, (seed) => seed))('random templates %i', async (seed) => {
    const { below, pick } = draws(seed);
    const macro = () => {
      const name = pick(['x', 'lower', 'shape', 'prefix', 'suffix']);
      const row = pick([-8, -2, -1, 0, 0, 1, 2, 8]);
      return `%${name}[${row},${below(2)}${name.endsWith('fix') ? `,${1 + below(3)}` : ''}]`;
    };
    // Few prefixes and separators, so that different templates often give equal strings.
    const templates = times(6, () => pick(['U', 'U:', 'U😀']) + times(below(6), macro).join(pick(['', '/'])));
    const tokens = () => times(1 + below(6), () => [pick(WORDS), pick(WORDS)]);
    const examples = times(12, tokens).map((input) => ({
      input,
      output: input.map(() => pick(['X', 'Y', 'Z'])),
    }));
    const model = await train(tagger({ templates: [...templates, 'B'].join('\n') }), examples);
    const twin = await train(
      chain({ bias: false }),
      examples.map(({ input, output }) => ({ input: expand(templates, input), output })),
    );
    for (const input of times(10, tokens)) {
      const expanded = expand(templates, input);
      const output = input.map(() => pick(model.labels));
      expect(model.attributes(input)).toEqual(
        expanded.flatMap((names, position) => names.map((attribute) => ({ position, attribute, value: 1 }))),
      );
      expect(model.score(input, output)).toBeCloseTo(twin.score(expanded, output), 4);
    }
  });

  test('equal strings from two templates are one attribute', async () => {
    const examples = [
      { input: [['a', '-']], output: ['A'] },
      { input: [['b', '-']], output: ['B!'] },
    ];
    const model = await train(tagger({ templates: 'U:%x[0,0]\nU:%x[0,1]' }), examples);
    expect([model.predict([['-', 'a']]), model.predict([['-', 'b']])]).toEqual([['A'], ['B!']]);
  });

  test('the caches start afresh without a trace, in training and in prediction', async () => {
    const templates = ['U0:%x[0,0]', 'U1:%suffix[0,0,1]', 'U2:%x[-1,0]/%suffix[0,0,1]/%suffix[1,0,1]'];
    const { below } = draws(1);
    const example = (length: number, padding: number) => {
      const input = times(length, () => [`${'w'.repeat(padding)}${below(1e6)}`]);
      return { input, output: input.map(([word]) => (Number(word.at(-1)) % 2 ? 'odd' : 'even')) };
    };
    // 4.5 million characters of distinct words.
    const examples = times(300, () => example(15, 1000));
    const model = await train(tagger({ templates: [...templates, 'B'].join('\n') }), examples);
    const twin = await train(
      chain({ bias: false }),
      examples.map(({ input, output }) => ({ input: expand(templates, input), output })),
    );
    const long = example(120_000, 0);
    for (const { input, output } of [examples[0], long, ...examples, examples[0]])
      expect(model.score(input, output)).toBeCloseTo(twin.score(expand(templates, input), output), 3);
  });
});

test('shapes in several scripts', async () => {
  const model = await trainOn('U%shape[0,0]');
  const shapes = {
    McDonald: 'AaAaa',
    '12345678': '000000',
    '$4.50': '$0.00',
    'e\u0301t': 'aa',
    Москва: 'Aaa',
    東京タワーへ: 'hhkki',
    שלום٣: 'xx0',
  };
  const found = model.attributes(Object.keys(shapes)).map(({ attribute }) => attribute.slice(1));
  expect(found).toEqual(Object.values(shapes));
});

describe('template text', () => {
  const lines = ['U0:%x[0,0]', 'U1:%x[-1,0]/%x[1,0]', 'B'];

  test.each([
    ['CRLF', `${lines.join('\r\n')}\r\n`],
    ['CR', lines.join('\r')],
    ['a byte-order mark', `\ufeff${lines.join('\n')}`],
    ['a mark before a comment', `\ufeff# Words\n${lines.join('\n')}`],
    ['indents and empty lines', `\n\n\t${lines.join(' \t\n\n  ')}\n\n`],
    ['comments', `# 100% words\n  # more\n${lines.join('\t# a note\n')} # steps`],
    ['spaces and plus signs in macros', 'U0:%x[ 0, 0 ]\nU1:%x[-1, 0]/%x[+1,0]\nB'],
  ])('%s changes nothing', async (_, text) => {
    const [clean, model] = [await trainOn(lines.join('\n')), await trainOn(text)];
    const { input, output } = recipes[3];
    expect(model.attributes(input)).toEqual(clean.attributes(input));
    expect(model.report).toEqual(clean.report);
    expect(load(model.save()).score(input, output)).toBe(clean.score(input, output));
  });

  test.each([
    ['u0:%x[0,0]', 'must start with U or B'],
    ['Basic features', 'start it with #'],
    ['U:%x[9,0]', 'more than 8 tokens'],
    ['U:%x[0]', 'has a %'],
    ['U:%x[0,-1]', 'has a %'],
    ['U:%t[0,0]', 'has a %'],
    ['U:%prefix[0,0]', 'has a %'],
    ['U:%suffix[0,0,0]', 'has a %'],
    ['U0:%x[0,0] U1:%x[1,0]', 'one on each line'],
    ['U0:%x[0,0]\tB', 'one on each line'],
  ])('%s is refused, quoted, with its line', async (line, reason) => {
    const error = await failureOf(() => tagger({ templates: `# title\r\nU:%x[0,0]\r\n${line}` }));
    expect(error.place).toEqual({ line: 3 });
    expect(error.message).toContain(JSON.stringify(line));
    expect(error.message).toContain(reason);
  });

  test('only comments are refused', () => {
    expect(() => tagger({ templates: '# nothing\n' })).toThrow('no templates');
  });

  test('the built-in set is saved as text that gives the same model', async () => {
    const model = await train(tagger(), recipes);
    const again = await trainOn(model.options.templates as string);
    expect(again.report).toEqual(model.report);
    expect(again.attributes(['two', 'eggs'])).toEqual(model.attributes(['two', 'eggs']));
  });
});

describe('B templates with macros', () => {
  test.each([
    [3, 4, 'U:%x[0,0]\nB\nB:%x[0,0]'],
    [5, 4, 'B1:%x[-1,0]/%x[0,0]\nB2:%x[1,0]'],
    [9, 3, 'U:%x[0,0]\nB:%x[-1,0]%x[0,0]%x[1,0]\nB\nB'],
    [35, 2, 'U:%x[0,0]\nB:%x[0,0]'],
  ])('with %i labels, predict equals enumeration', async (labelCount, longest, templates) => {
    const { below, pick } = draws(labelCount);
    const labels = times(labelCount, (i) => `y${i}`);
    const words = (length: number) => times(length, () => pick([...'abcd']));
    const examples = times(40, () => words(1 + below(5))).map((input) => ({
      input,
      output: input.map(() => pick(labels)),
    }));
    const model = await train(tagger({ templates, labels }), examples, { C: 1 });
    for (const input of times(8, (i) => words(1 + (i % longest)))) {
      const best = Math.max(
        ...allSequences(labels, input.length).map((output) => model.score(input, output)),
      );
      expect(model.score(input, model.predict(input))).toBeCloseTo(best, 5);
    }
  });

  test('learn a parity that shared transitions cannot', async () => {
    const { pick } = draws(2);
    const examples = times(120, () => {
      const input = ['start', ...times(9, () => pick(['keep', 'flip']))];
      let isOn = false;
      const output = input.map((word) => {
        isOn = isOn !== (word === 'flip');
        return isOn ? 'on' : 'off';
      });
      return { input, output };
    });
    const accuracy = async (templates: string) =>
      evaluate(await train(tagger({ templates }), examples.slice(0, 60), { C: 10 }), examples.slice(60))
        .accuracy;
    expect(await accuracy('U:%x[0,0]\nB:%x[0,0]')).toBe(1);
    expect(await accuracy('U:%x[0,0]\nB')).toBeLessThan(0.75);
  });
});
