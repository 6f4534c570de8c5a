import { expect, test } from 'vitest';
import { chain, evaluate, load, tagger, train } from '../../src/index';
import { draws, recipes, tagged, times } from './support';

const { below } = draws(5);
const noisy = times(60, () => {
  const input = times(6, () => `w${below(30)}`);
  return { input, output: input.map(() => `y${below(4)}`) };
});
const EXACT = { tolerance: 1e-5, maxPasses: 20_000 };

test('a weight of 3 is three copies, and a weight of 0 is none', async () => {
  const [first, second, ...rest] = noisy.slice(0, 10);
  const weighted = await train(tagger(), [{ ...first, weight: 3 }, { ...second, weight: 0 }, ...rest], {
    ...EXACT,
    C: 0.01,
  });
  const copied = await train(tagger(), [first, first, first, ...rest], { ...EXACT, C: 0.01 });
  const plain = await train(tagger(), [first, ...rest], { ...EXACT, C: 0.01 });
  expect(weighted.report.primal / copied.report.primal).toBeCloseTo(1, 4);
  expect(weighted.report.primal / plain.report.primal).toBeGreaterThan(1.01);
});

test('the seed alone decides the bytes, whatever kind of iterable holds the examples', async () => {
  async function* stream() {
    yield* noisy;
  }
  const model = await train(tagger(), noisy, { seed: 7 });
  for (const examples of [noisy, new Set(noisy), noisy.values(), stream()])
    expect((await train(tagger(), examples, { seed: 7 })).save()).toEqual(model.save());
  expect((await train(tagger(), noisy, { seed: 8 })).report.primal).not.toBe(model.report.primal);
});

test("a source's own error passes through", async () => {
  const failure = new Error('the disk is gone');
  async function* stream() {
    yield noisy[0];
    throw failure;
  }
  await expect(train(tagger(), stream())).rejects.toBe(failure);
});

test('onProgress sees each pass, and the last is the report', async () => {
  const seen = [];
  const { report } = await train(tagger(), noisy, { onProgress: (progress) => seen.push(progress) });
  expect(seen.map(({ pass }) => pass)).toEqual(times(report.passes, (i) => i + 1));
  expect(seen.at(-1)).toMatchObject({ primal: report.primal, dual: report.dual, gap: report.gap });
  for (const { primal, dual } of seen) expect(dual).toBeLessThanOrEqual(primal);
  expect(report.stop).toBe('converged');
  expect(report.gap).toBeLessThanOrEqual(0.01);
});

test.each([
  ['plain', ({ pass }) => (pass === 2 ? 'stop' : undefined)],
  ['async', async ({ pass }) => (pass === 2 ? 'stop' : undefined)],
])("'stop' from a %s callback gives the model so far", async (_, onProgress) => {
  const stopped = await train(tagger(), noisy, { tolerance: 0, onProgress });
  const limited = await train(tagger(), noisy, { tolerance: 0, maxPasses: 2 });
  expect([stopped.report.stop, stopped.report.passes, limited.report.stop]).toEqual([
    'stopped',
    2,
    'max-passes',
  ]);
  const { input, output } = noisy[0];
  expect(stopped.score(input, output)).toBeCloseTo(limited.score(input, output), 4);
});

test.each(['before', 'reading', 'a pass', 'a timer'])(
  'an abort rejects with its reason: %s',
  async (when) => {
    const controller = new AbortController();
    const reason = new Error('enough');
    const abortIf = (moment: string) => moment === when && controller.abort(reason);
    function* examples() {
      yield* noisy;
      abortIf('reading');
      while (when === 'reading') yield* noisy;
    }
    abortIf('before');
    setTimeout(() => abortIf('a timer'), 20);
    const options = {
      signal: controller.signal,
      onProgress: () => abortIf('a pass'),
      C: 100,
      tolerance: 0,
      maxPasses: 1e9,
    };
    await expect(train(tagger({ templates: 'U:%x[0,0]\nB' }), examples(), options)).rejects.toBe(reason);
  },
);

test('minCount equals leaving the rare attributes out', async () => {
  const examples = (rare: object) => [
    { input: [{ ...rare, often: 2 }, { other: 1 }], output: ['A', 'Z'] },
    { input: [{ other: 0.5 }, { often: 1 }], output: ['Z', 'A'] },
  ];
  const cut = await train(chain(), examples({ rare: 5 }), { ...EXACT, scale: false, minCount: 2 });
  const without = await train(chain(), examples({}), { ...EXACT, scale: false });
  expect(cut.report.primal).toBeCloseTo(without.report.primal, 5);
  expect(cut.score([{ rare: 1 }], ['A'])).toBe(cut.score([{}], ['A']));
  const words = await train(tagger(), recipes, { minCount: 2 });
  expect(words.save().length).toBeLessThan((await train(tagger(), recipes)).save().length);
});

test.each([1, 31, 32, 33, 70, 150])(
  'with %i labels, the saved weights have the reported objective',
  async (size) => {
    const { below } = draws(size);
    const labels = times(size, (i) => `y${i}`);
    const examples = times(3 * size, (i) => ({
      input: [[`own${i % size}`, `shared${below(5)}`]],
      output: [labels[i % size]],
    }));
    const model = load((await train(chain({ bias: false }), examples, { C: 2 })).save(), 'chain');
    const row = (features: string[]) => labels.map((label) => model.score([features], [label]));
    const names = new Set(examples.flatMap(({ input }) => input[0]));
    const squares = [...names].flatMap((name) => row([name])).reduce((sum, weight) => sum + weight ** 2, 0);
    const hinge = examples.reduce((sum, { input, output }) => {
      const scores = row(input[0]);
      const truth = labels.indexOf(output[0]);
      return sum + Math.max(...scores.map((score, y) => score + Number(y !== truth))) - scores[truth];
    }, 0);
    expect(Math.abs(squares / 2 + 2 * hinge - model.report.primal)).toBeLessThanOrEqual(
      1e-4 * model.report.primal,
    );
    expect(evaluate(model, examples).accuracy).toBe(1);
  },
);

test('70 labels are told apart by their transitions', async () => {
  const examples = times(70, (i) => tagged(`w${i}/y${i} next/y${(i + 1) % 70} next/y${(i + 2) % 70}`));
  const model = await train(tagger({ templates: 'U:%x[0,0]\nB' }), examples, { C: 10 });
  expect(evaluate(model, examples).accuracy).toBe(1);
});
