// A tagger's weights lie in windows. Each score is checked against a sum over the names that templates spell.

import { describe, expect, test } from 'vitest';
import { TrainedModel } from '../../src/analysis/model';
import { load, tagger, train } from '../../src/index';
import { applyField, parseTemplates } from '../../src/text/templates';
import { textFormOf } from '../../src/text/text-form';
import { f32, fileOf, mapOf, numbers, oldFileOf, textOf } from './by-hand';
import { seeded } from './made-up';

const LABELS = ['P', 'Q', 'R', 'S', 'T'];
const CELLS = [
  'a',
  'b',
  'a/b',
  '/',
  'b/',
  '//',
  '',
  '|',
  'a|b',
  'ab',
  '_B-1',
  'Tea',
  'ÉTÉ',
  '\ud800',
  '🍎x',
].concat('A1234567bb@[`{ZZZz', '/'.repeat(40), 'long'.repeat(20));

const TEMPLATES = {
  slashes: 'U0:%x[-1,0]\nU1:%x[2,0]\nU2:%x[-1,0]/%x[0,0]\nU3:%x[0,0]/%x[1,0]\nU4:%x[-1,1]/%x[0,0]/%x[1,1]\nB',
  'other separators': 'U0:%x[0,0]|%x[1,0]\nU1:%x[0,0]%x[0,1]\nU2:%x[0,0]/%x[1,0]\nU3:<%x[-1,0]>|%x[0,1]>\nB',
  'names that are shared': 'U%x[0,0]\nU%x[1,0]\nU%x[0,0]\nUa%x[0,1]\nU%x[0,0]/%x[0,1]\nUa\nUa\nB\nB',
  fields:
    'U:\nUl%lower[0,0]\nUm%lower[-8,0]\nUs%shape[8,0]\nUp%prefix[0,0,2]\nUx%suffix[1,0,3]/%shape[0,1]\nUy%suffix[0,0,1]',
  transitions:
    'U:%x[0,0]/%x[0,1]/%x[1,0]/%x[1,1]\nB\nB0:%x[0,0]\nB1:%x[-1,0]\nBs%shape[0,0]\nB2:%x[-1,1]/%x[0,1]',
};

/** The names of the attributes of each node, and of each step into one. */
function namesOf(templates: string, tokens: string[][], position: number, kind: string): string[] {
  const form = textFormOf({});
  return parseTemplates(templates)
    .filter((template) => template.kind === kind)
    .map(({ literals, macros }) =>
      macros.reduce((name, macro, index) => {
        const at = position + macro.offset;
        const edge = at < 0 ? `_B${at}` : `_B+${at - tokens.length + 1}`;
        return (
          name + (tokens[at] ? applyField(macro, tokens[at][macro.column], form) : edge) + literals[index + 1]
        );
      }, literals[0]),
    );
}

/** A section of format 1 whose rows are all dense. */
const sectionOf = (rows: Map<string, number[]>) => [
  ...numbers(rows.size, 0),
  ...[...rows.keys()].sort().flatMap((name) => {
    const row = rows.get(name) as number[];
    return [...numbers(0, name.length), ...textOf(name), ...numbers(2 * row.length), ...row.flatMap(f32)];
  }),
];

/** By the bytes of a weight, a factor that makes small whole numbers need so many. */
const FACTORS = { 1: 1, 2: 101, 4: 1001 };
const cases = Object.entries(TEMPLATES).flatMap(([name, templates]) =>
  [1, 2, 4].map((weightBytes) => [name, weightBytes, templates] as const),
);

describe.each(cases)(
  'a model of format 1 with templates of %s, and weights of %i bytes',
  (_, weightBytes, templates) => {
    const below = seeded(templates.length);
    const sentence = (length: number) =>
      Array.from({ length }, () => [CELLS[below(CELLS.length)], CELLS[below(5)]]);
    const tables = { U: new Map<string, number[]>(), B: new Map<string, number[]>() };
    const tokens = sentence(150);
    for (const [kind, rows] of Object.entries(tables)) {
      for (const name of tokens.flatMap((_, at) => namesOf(templates, tokens, at, kind))) {
        const density = 1 + below(4);
        const row = Array.from({ length: kind === 'U' ? 5 : 25 }, () =>
          below(4) < density ? FACTORS[weightBytes] * (below(99) - 49) : 0,
        );
        rows.set(name, row);
      }
    }
    const header = {
      structure: { kind: 'tagger', options: { scheme: 'auto', templates } },
      schema: { labels: LABELS, dense: [], columns: 2, resolved: { scheme: 'none', templates } },
      training: {},
      report: null,
    };
    const model = load(load(oldFileOf(header, [sectionOf(tables.U), sectionOf(tables.B)])).save(), 'tagger');

    function check(tested: typeof model, input: string[][]) {
      const ids = input.map(() => below(5));
      let score = 0;
      for (const [at, id] of ids.entries()) {
        for (const name of namesOf(templates, input, at, 'U')) score += tables.U.get(name)?.[id] ?? 0;
        for (const name of at > 0 ? namesOf(templates, input, at, 'B') : [])
          score += tables.B.get(name)?.[5 * ids[at - 1] + id] ?? 0;
      }
      expect(
        tested.score(
          input,
          ids.map((id) => LABELS[id]),
        ),
      ).toBe(score);
    }

    test('keeps its scores', () => {
      for (const input of [
        tokens,
        ...Array.from({ length: 60 }, () => sentence(1 + below(6))),
        sentence(200),
      ])
        check(model, input);
    });

    test('keeps its weights', () => {
      const expected = Object.values(tables).flatMap((rows) =>
        [...rows.keys()]
          .sort()
          .flatMap((name) => rows.get(name)?.flatMap((weight) => (weight ? [[name, weight]] : []))),
      );
      expect([...model.weights()].map(({ attribute, weight }) => [attribute, weight])).toEqual(expected);
    });

    test('gives a feature the weights of the attribute that it spells', () => {
      const plain = model.score([{ text: 'a', columns: ['b'] }], ['R']);
      for (const [name, row] of [...tables.U].slice(0, 40))
        expect(model.score([{ text: 'a', columns: ['b'], features: { [name]: 2 } }], ['R'])).toBe(
          plain + 2 * row[2],
        );
    });

    test('takes no more bytes for a weight than it needs', () => {
      expect(TrainedModel.fileOf(model).sections[0][0]).toBe(weightBytes);
    });
  },
);

test.each([1, 2, 4])('full rows with weights of %i bytes add up, named or dense', (weightBytes) => {
  const below = seeded(weightBytes);
  const rows = Array.from({ length: 16 }, () => LABELS.map(() => below(250) - 125));
  const spell = (weight: number) =>
    weightBytes === 4 ? f32(weight) : [weight & 255, (weight >> 8) & 255].slice(0, weightBytes);
  const blocks = rows.map((row) => [4 * 5 + 2, ...row.flatMap(spell)]);
  const names = [...'abcdef'];
  const header = {
    structure: { kind: 'multiclass', options: { bias: true } },
    schema: { labels: LABELS, dense: [{ name: 'v', width: 9 }], resolved: {} },
    training: {},
    report: null,
  };
  const map = mapOf(names.map((name, index) => [textOf(name), blocks[10 + index]]));
  const table0 = [weightBytes, 0, 0, 0, ...f32(0.25), ...blocks.slice(0, 10).flat(), ...map];
  const model = load(fileOf(header, { table0 }), 'multiclass');
  const values = rows.map((_, row) => (row === 0 ? 1 : 1 + below(9)));
  const input = {
    v: values.slice(1, 10),
    ...Object.fromEntries(names.map((name, index) => [name, values[10 + index]])),
  };
  for (const [id, label] of LABELS.entries())
    expect(model.score(input, label)).toBe(
      rows.reduce((sum, row, at) => sum + 0.25 * values[at] * row[id], 0),
    );
});

test('no score depends on what the model has seen before, even after it forgets', async () => {
  const below = seeded(1);
  const sentence = (words: number) => Array.from({ length: 12 }, () => `${'wW'[below(2)]}${below(words)}`);
  const examples = Array.from({ length: 60 }, () => sentence(50)).map((input) => ({
    input,
    output: input.map(() => LABELS[below(5)]),
  }));
  const bytes = (await train(tagger(), examples, { learner: 'crf', maxPasses: 3 })).save();
  const used = load(bytes, 'tagger');
  for (let round = 0; round < 4; round++) {
    for (const { input } of examples.slice(0, 12))
      expect(used.nBest(input, 2)).toEqual(load(bytes, 'tagger').nBest(input, 2));
    for (let i = 0; i < 1500 * round; i++) used.predict(sentence(1e6));
  }
});
