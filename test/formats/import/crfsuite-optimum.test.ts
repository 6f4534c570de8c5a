// Which pairs of attribute and label CRFsuite weighs, by the losses that python-crfsuite 0.9.12 reaches with c2 = 1.
import { expect, test } from 'vitest';
import { chain, train } from '../../../src/index';

async function lossOf(values, pairs) {
  const examples = ['ABC', 'AAB', 'CBA', 'BC'].map(([...output]) => ({
    input: output.map((label, place) => ({ x: values[label], place: `p${place}` })),
    output,
  }));
  const options = { learner: 'crf', C: 0.5, pairs, tolerance: 1e-6, scale: false };
  const { report } = await train(chain({ bias: false, scheme: 'none' }), examples, options);
  return report.primal / options.C;
}

test("with values above 0, pairs: 'seen' is CRFsuite's default", async () => {
  expect(await lossOf({ A: 2, B: 0.5, C: true }, 'seen')).toBeCloseTo(9.794662, 4);
});

test('CRFsuite also weighs an attribute that is false', async () => {
  const values = { A: true, B: false, C: false };
  expect(await lossOf(values, 'seen')).toBeGreaterThan(9.752494 + 0.1);
  // With feature.possible_states and feature.possible_transitions.
  expect(await lossOf(values, 'all')).toBeCloseTo(9.441181, 4);
});

test('a pair of negative values is kept, as with a feature.minfreq far below 0', async () => {
  expect(await lossOf({ A: -1, B: 0.5, C: 1 }, 'seen')).toBeCloseTo(8.254854, 4);
});
