import { expect, test } from 'vitest';
import { chain, LimitError, tagger, train } from '../../src/index';

/** Words that mostly, but not always, give their label away. */
function text(length: number) {
  let state = 1;
  const draw = (bound: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % bound;
  };
  const words = Array.from({ length }, () => draw(60));
  return {
    input: words.map((word) => `w${word}`),
    output: words.map((word) => `y${draw(10) === 0 ? draw(4) : word % 4}`),
  };
}

test.each(['m3n', 'crf'] as const)(
  'the default solver of %s converges on one long sequence',
  async (learner) => {
    const model = await train(tagger(), [text(2000)], { learner, maxPasses: 300 });
    expect(model.report?.stop).toBe('converged');
  },
);

test('smo, working in windows, brackets the optimum that cutting planes find', async () => {
  const { input, output } = text(300);
  const examples = [{ input: input.map((word) => [word]), output }];
  const [smo, planes] = await Promise.all(
    (['smo', 'cutting-plane'] as const).map((solver) =>
      train(chain(), examples, { solver, tolerance: 1e-3 }),
    ),
  );
  expect([smo.report?.stop, planes.report?.stop]).toEqual(['converged', 'converged']);
  expect(smo.report?.dual).toBeLessThanOrEqual(planes.report?.primal as number);
  expect(planes.report?.dual).toBeLessThanOrEqual(smo.report?.primal as number);
});

test('a CRF whose weights cannot fit is refused before its first pass', async () => {
  const examples = Array.from({ length: 1000 }, (_, i) => ({
    input: [Array.from({ length: 200 }, (_, k) => `${i} ${k}`)],
    output: [`y${i}`],
  }));
  const onProgress = () => expect.unreachable();
  await expect(train(chain(), examples, { learner: 'crf', onProgress })).rejects.toThrow(LimitError);
});

test('an abort does not wait for a source that has stalled', async () => {
  const controller = new AbortController();
  async function* stalled() {
    yield text(3);
    setTimeout(() => controller.abort(new Error('enough')));
    await new Promise(() => {});
  }
  await expect(train(tagger(), stalled(), { signal: controller.signal })).rejects.toThrow('enough');
});
