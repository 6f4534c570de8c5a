import { afterAll, describe, expect, test, vi } from 'vitest';
import { custom, InputError, train } from '../../src';
import { threads } from '../../src/parallel/threads';
import { ThreadPool } from '../../src/parallel/threads/pool';
import { CASES, madeUp } from '../model/made-up';
import { inProcess } from './in-process';
import { sentences, smallModel } from './support';

const inputs = sentences(3000, 2).map(({ input }) => input);
const model = await smallModel();
const expected = inputs.map((input) => model.predict(input));

describe.each([
  ['erratic workers', inProcess(3, { isErratic: true })],
  ['threads', threads(2)],
  ['one thread', threads(1)],
])('on %s', (_, executor) => {
  afterAll(executor.close);

  test.each(Object.keys(CASES))('a %s predicts the same', async (name) => {
    const { model, examples } = await madeUp(name);
    const inputs = examples.map(({ input }) => input);
    expect(await model.predictMany(inputs, { executor })).toEqual(await model.predictMany(inputs));
  });

  test('outputs come in order, from any source', async () => {
    async function* stream() {
      yield* inputs;
    }
    expect(await model.predictMany(inputs.values(), { executor })).toEqual(expected);
    expect(await model.predictMany(stream(), { executor })).toEqual(expected);
    expect(await model.predictMany([], { executor })).toEqual([]);
    const token = new Proxy({ text: 'tea' }, {});
    expect(await model.predictMany([[token]], { executor })).toEqual([model.predict(['tea'])]);
  });

  test.each([7, () => 7])(
    'the first bad input, %s, is named by its index, and the source is closed',
    async (bad) => {
      let pulled = 0;
      let isClosed = false;
      function* source() {
        try {
          for (; ; pulled++) yield pulled >= 1234 ? ['tea', bad as never] : inputs[pulled];
        } finally {
          isClosed = true;
        }
      }
      const error = await model.predictMany(source(), { executor }).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(InputError);
      expect(error.place).toEqual({ example: 1234, position: 1 });
      expect(isClosed).toBe(true);
    },
  );

  test("a source's error comes through, unless a bad input came before", async () => {
    function* failing(last: unknown) {
      yield* [inputs[0], last as string[]];
      throw new RangeError('torn');
    }
    await expect(model.predictMany(failing(['tea']), { executor })).rejects.toThrow(RangeError);
    await expect(model.predictMany(failing(7), { executor })).rejects.toThrow('example 1');
  });

  test('a signal ends the wait for a source that never answers', async () => {
    async function* stuck() {
      yield inputs[0];
      await new Promise(() => {});
    }
    const signal = AbortSignal.timeout(50);
    await expect(model.predictMany(stuck(), { executor, signal })).rejects.toMatchObject({
      name: 'TimeoutError',
    });
  });
});

test('a few inputs are spread over the workers, and many go in large batches', async () => {
  for (const [count, least, most] of [
    [8, 8, 8],
    [3000, 50, 150],
  ]) {
    const executor = inProcess(2);
    await model.predictMany(inputs.slice(0, count), { executor });
    expect(executor.jobs()).toBeGreaterThanOrEqual(least);
    expect(executor.jobs()).toBeLessThanOrEqual(most);
  }
});

describe('the caller, as one of the threads', () => {
  const executor = threads(2);
  afterAll(executor.close);

  /** Goes round the inputs until the other thread has had many batches, and then gives `ending`. */
  function* untilHelped(ending: unknown[], given: { count: number }) {
    const send = vi.spyOn(ThreadPool.prototype, 'send');
    for (; send.mock.calls.length < 10; given.count++) yield inputs[given.count % inputs.length];
    send.mockRestore();
    yield* ending as string[][];
  }

  test('shares a long job, and keeps the order', async () => {
    const given = { count: 0 };
    const outputs = await model.predictMany(untilHelped([], given), { executor });
    expect(outputs).toHaveLength(given.count);
    expect(outputs.findIndex((output, i) => `${output}` !== `${expected[i % inputs.length]}`)).toBe(-1);
  });

  test('names the first bad input, whoever meets it', async () => {
    const given = { count: 0 };
    const source = untilHelped(new Array(50_000).fill([7]), given);
    const error = await model.predictMany(source, { executor }).catch((thrown) => thrown);
    expect(error.place).toEqual({ example: given.count, position: 0 });
  });
});

test('what is no executor, and a structure that is code, are refused', async () => {
  await expect(model.predictMany(inputs, { executor: 2 as never })).rejects.toThrow(
    'executor must come from threads()',
  );
  const parity = custom({
    name: 'parity',
    features: (x: number, y: number) => [`${x} ${y}`],
    loss: (truth, guess) => Number(truth !== guess),
    argmax: (x, score, truth) => {
      const [even, odd] = [0, 1].map((y) => score([`${x} ${y}`]) + Number(truth === 1 - y));
      return Number(odd > even);
    },
  });
  const learned = await train(parity, [{ input: 1, output: 1 }]);
  await expect(learned.predictMany([1], { executor: inProcess() })).rejects.toThrow(
    'the custom structure "parity" is made of code',
  );
});
