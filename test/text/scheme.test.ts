import { expect, test } from 'vitest';
import { TrainedModel } from '../../src/analysis/model';
import { evaluate, load, spans, tagger, train } from '../../src/index';
import { allSequences, draws, tagged, times } from '../structures/support';

const BIO = ['a/B-X b/I-X c/O', 'd/B-Y e/I-Y e/I-Y a/B-X', 'c/O d/B-Y'];
const BIOES = ['a/B-X b/I-X c/E-X d/O', 'e/S-Y a/B-Y c/E-Y', 'd/O e/S-X'];
const BILOU = BIOES.map((text) => text.replaceAll('E-', 'L-').replaceAll('S-', 'U-'));
const BMES = ['a/B b/M c/E d/S', 'e/S a/B c/E'];

test.each([
  ['BIO', BIO, /^(O |B-(.) (I-\2 )*)*$/],
  ['BIOES', BIOES, /^(O |S-. |B-(.) (I-\2 )*E-\2 )*$/],
  ['BILOU', BILOU, /^(O |U-. |B-(.) (I-\2 )*L-\2 )*$/],
  ['BMES', BMES, /^(S |B (M )*E )*$/],
])('%s: a prediction is the best of the well-formed outputs', async (_, texts, grammar) => {
  const fit = async (scheme) =>
    load(
      (await train(tagger({ templates: 'U:%x[0,0]\nB', scheme }), texts.map(tagged), { C: 10 })).save(),
      'tagger',
    );
  const [model, free] = [await fit('auto'), await fit('none')];
  const isWellFormed = (output: string[]) => grammar.test(output.map((label) => `${label} `).join(''));
  const { pick } = draws(1);
  const inputs = times(60, (i) => times(1 + (i % 3), () => pick([...'abcde'])));
  for (const input of inputs) {
    const outputs = allSequences(model.labels, input.length).filter(isWellFormed);
    const best = Math.max(...outputs.map((output) => free.score(input, output)));
    expect(model.predict(input)).toSatisfy(isWellFormed);
    expect(model.score(input, model.predict(input))).toBeCloseTo(best, 5);
  }
  expect(inputs.some((input) => !isWellFormed(free.predict(input)))).toBe(true);
});

test.each([
  ['bio', BIO],
  ['bioes', BIOES],
  ['bioes', ['a/U-X b/O']],
  ['bio', ['a/B b/I c/O']],
  ['bio', ['a/B-X b/I-X c/OTHER']],
  ['none', [...BIO, 'c/O b/I-X']],
  ['none', [...BIO, 'b/I-X']],
  ['none', [...BIO, 'a/B-X b/I-Y']],
  ['none', [...BIOES, 'a/B-X']],
  ['none', ['a/NOUN b/VERB']],
  ['none', ['a/NAME b/S-CORP']],
  ['none', ['a/B b/M']],
])('auto comes to %s for %j', async (scheme, texts) => {
  expect((await train(tagger(), texts.map(tagged))).options.scheme).toBe(scheme);
});

test('a declared scheme holds even if the data breaks it', async () => {
  const examples = ['b/I-X', 'b/I-X', 'a/B-X c/O'].map(tagged);
  expect((await train(tagger(), examples)).predict(['b'])).toEqual(['I-X']);
  expect((await train(tagger({ scheme: 'bio' }), examples)).predict(['b'])).not.toEqual(['I-X']);
});

test.each([
  ['bioes', BIO],
  ['bio', ['a/I-X b/O']],
])('%s is refused where it would forbid every chunk', async (scheme, texts) => {
  await expect(train(tagger({ scheme }), texts.map(tagged))).rejects.toThrow('would forbid every chunk');
});

const respelled = (texts: string[], spell: (role: string, type: string) => string, outside = 'O') =>
  texts.map((text) =>
    text.replace(/\/(.)-(.)/g, (_, role, type) => `/${spell(role, type)}`).replaceAll('/O', `/${outside}`),
  );

test.each([
  [BIO, (role, type) => `${role}_${type}`, 'O'],
  [BIO, (role, type) => `${role.toLowerCase()}-${type}`, 'o'],
  [BIO, (role, type) => `${type}-${role}`, 'O'],
  [BILOU, (role, type) => `${type}_${role.toLowerCase()}`, 'O'],
  [BIOES, (role, type) => `${{ I: 'M', S: 'W' }[role] ?? role}.${type}`, 'O'],
])('tags in another spelling are obeyed and scored alike, case %#', async (texts, spell, outside) => {
  const other = respelled(texts, spell, outside);
  const fit = async (lines) =>
    load(
      (await train(tagger(), lines.map(tagged), { learner: 'crf', C: 1, tolerance: 1e-7 })).save(),
      'tagger',
    );
  const [standard, model] = [await fit(texts), await fit(other)];
  expect(model.options.scheme).toBe(standard.options.scheme);
  const input = [...'bae'];
  const chunks = (each) => each.nBest(input, Infinity).length;
  expect(chunks(model)).toBe(chunks(standard));
  const span = { start: 1, end: 3, label: 'X' };
  expect(model.probability(input, span)).toBeCloseTo(standard.probability(input, span), 3);
  // The inputs are reversed, and one type is new.
  const heldOut = (lines) =>
    lines
      .map((line) => tagged(line.replaceAll('Y', 'Z')))
      .map((each, i) => (i ? each : { ...each, input: each.input.reverse() }));
  expect(evaluate(model, heldOut(other))).toEqual(evaluate(standard, heldOut(texts)));
  expect(other.map((text) => spans(tagged(text).output))).toEqual(
    texts.map((text) => spans(tagged(text).output)),
  );
});

test.each([
  'NAME PHONE B-CELL E-MAIL',
  'B-CELL T-CELL O',
  'E-MAIL O',
  'SIZE-S SIZE-M SIZE-L',
  'VITAMIN_A VITAMIN_B VITAMIN_E O',
  'I-BEAM U-BOLT NUT',
  'PLAN-B',
])('%s are plain labels', async (text) => {
  const labels = text.split(' ');
  const example = { input: labels, output: labels };
  const model = await train(tagger(), [example]);
  const { unit, perLabel } = evaluate(model, [example]);
  expect([model.options.scheme, unit, perLabel.length]).toEqual(['none', 'token', labels.length]);
  expect(spans(labels).map(({ label }) => label)).toEqual(labels.filter((label) => label !== 'O'));
});

test('a plain label among chunk tags is free of the scheme, and its runs are scored', async () => {
  const examples = [...BIO, 'c/O m/E-MAIL n/E-MAIL p/PHONE'].map(tagged);
  const model = load((await train(tagger(), examples, { C: 10 })).save(), 'tagger');
  expect([model.options.scheme, model.predict([...'cmnp'])]).toEqual(['bio', examples[3].output]);
  const supports = evaluate(model, examples).perLabel.map(({ label, support }) => `${label} ${support}`);
  expect(supports).toEqual(['E-MAIL 1', 'PHONE 1', 'X 2', 'Y 2']);
});

test('a scheme that no label is subject to is refused', async () => {
  const examples = [tagged('a/START-X b/MORE-X c/O')];
  await expect(train(tagger({ scheme: 'bio' }), examples)).rejects.toThrow('these are "START-X"');
});

test('a saved model that records no tags binds only those in the standard spelling', async () => {
  const examples = respelled(BIO, (role, type) => `${role}_${type}`).map(tagged);
  const file = TrainedModel.fileOf(await train(tagger({ scheme: 'bio' }), examples));
  const schema = { ...file.header.schema, tags: undefined };
  const old = new TrainedModel({ ...file, header: { ...file.header, schema } });
  expect([new TrainedModel(file), old].map((model) => model.nBest(['a'], 9).length)).toEqual([3, 5]);
});
