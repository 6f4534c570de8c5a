import { afterAll, describe, expect, test } from 'vitest';
import { crossValidate, InputError } from '../../src';
import { threads } from '../../src/parallel/threads';
import { inProcess } from './in-process';
import { examples, sentences, smallModel, structure } from './support';

describe.each([
  ['erratic workers', inProcess(3, { isErratic: true })],
  ['threads', threads(2)],
])('on %s', (_, executor) => {
  afterAll(executor.close);

  async function expectSame(options: object, data: unknown[] = examples) {
    const here = await crossValidate(structure, data as never, { folds: 3, ...options });
    expect(await crossValidate(structure, data as never, { folds: 3, ...options, executor })).toEqual(here);
  }

  test('a grid gives the same results, bit for bit', () =>
    expectSame({ grid: { learner: ['m3n', 'crf'], C: [0.01, 0.1, 1], seed: [0, 1] } }));

  test('so do validation examples, models to adapt, unknown labels and examples with baggage', async () => {
    await expectSame({
      validation: sentences(10, 3),
      keepBest: true,
      grid: { adapt: [undefined, await smallModel()] },
    });
    const unlabelled = examples.map(({ input, output }, i) => (i % 4 ? { input, output } : { input }));
    await expectSame({ partial: true, maxPasses: 10 }, unlabelled);
    await expectSame(
      {},
      examples.map((example, i) => ({ ...example, weight: 1 + (i % 2), group: i % 9, show() {} })),
    );
  });

  test('a metric function gets each model, in order', async () => {
    const models = async (options: object) => {
      const saved = [];
      await crossValidate(structure, examples, {
        ...options,
        folds: 3,
        metric: (_, model) => saved.push(model.save()),
      });
      return saved;
    };
    expect(await models({ executor })).toEqual(await models({}));
  });

  test("onProgress hears of each pass once, and 'stop' ends a fit at that very pass", async () => {
    const listen = async (options: object) => {
      const heard = [[], [], []];
      const outcome = await crossValidate(structure, examples, {
        ...{ ...options, folds: 3, tolerance: 0, maxPasses: 6 },
        onProgress: async ({ seconds: _, ...progress }) => {
          heard[progress.fold].push(progress);
          return progress.pass === 2 * progress.fold ? 'stop' : undefined;
        },
      });
      return { heard, outcome };
    };
    const here = await listen({});
    expect(here.heard.map(({ length }) => length)).toEqual([6, 2, 4]);
    expect(await listen({ executor })).toEqual(here);
  });

  test('errors are those of one thread', async () => {
    const failure = (data: unknown[], options = {}) =>
      crossValidate(structure, data as never, { folds: 3, ...options }).catch((error) => error);
    const broken = examples.with(41, { input: ['tea'], output: [] });
    const error = await failure(broken, { executor });
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toBe((await failure(broken)).message);
    expect(error.place.example).toBe(41);
    const code = examples.with(17, { input: [() => 1] as never, output: ['L0'] });
    expect((await failure(code, { executor })).message).toMatch(/^example 17: only plain data/);
    const mine = new Error('mine');
    const onProgress = () => {
      throw mine;
    };
    expect(await failure(examples, { executor, onProgress })).toBe(mine);
  });

  test('a signal ends it', async () => {
    const abort = new AbortController();
    const options = { executor, solver: 'subgradient', maxPasses: 1e9, signal: abort.signal } as const;
    const endless = crossValidate(structure, examples, {
      ...options,
      onProgress: () => abort.abort('enough'),
    });
    await expect(endless).rejects.toBe('enough');
  });
});
