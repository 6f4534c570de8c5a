import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { custom, InputError, train } from '../../src';
import { pack, unpack } from '../../src/model/packing';
import { inProcess } from '../../src/parallel/in-process';
import { threads } from '../../src/threads';
import { CASES, madeUp } from '../model/made-up';
import { metered, sentences, smallModel } from './support';

const inputs = sentences(3000, 2).map(({ input }) => input);
const model = await smallModel();
const expected = inputs.map((input) => model.predict(input));

describe.each([
  ['erratic workers', inProcess(3, { isErratic: true })],
  ['threads', threads(2)],
  ['one thread, which does it all', threads(1)],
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

describe('the caller, as one of the threads', () => {
  const { executor, received } = metered(threads(2));
  afterAll(executor.close);

  /** Goes round the inputs until the other thread has answered many, and then gives `ending`. */
  function* untilHelped(ending: unknown[], given: { count: number }) {
    for (; received() < 100_000; given.count++) yield inputs[given.count % inputs.length];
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

  test('does a short job alone, and leaves inputs that may take long to the others', async () => {
    await model.predictMany(inputs.slice(0, 2), { executor });
    expect(received()).toBe(0);
    const long = inputs.flat();
    expect(await model.predictMany([long], { executor })).toEqual([model.predict(long)]);
    expect(received()).toBeGreaterThan(0);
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

test('packing loses nothing', () => {
  const { list } = fc.letrec((tie) => ({
    list: fc.array(fc.oneof({ maxDepth: 6 }, fc.string({ unit: 'binary' }), tie('list')), { maxLength: 4 }),
  }));
  const items = fc.oneof(list, fc.array(fc.jsonValue()));
  fc.assert(
    fc.property(items, (given: unknown[]) => {
      expect([...unpack(pack(given))]).toEqual(given);
    }),
    { seed: 1 },
  );
  expect(pack(inputs)).toHaveProperty('words');
});
