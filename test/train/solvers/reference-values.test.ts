// Optima on public data, from independent implementations. Each bracket is a dual and a primal value.

import { expect, test } from 'vitest';
import { CHUNKING_TEMPLATES } from '../../../bench/data/chunking-templates';
import { conll2000, type DataName, hasData, ocr, skipMessage } from '../../../bench/data/sets';
import { chain, evaluate, type Report, tagger, train } from '../../../src/index';

function testOn(data: DataName, name: string, run: () => Promise<void>): void {
  test(name, { timeout: 600_000 }, ({ skip }) => (hasData(data) ? run() : skip(skipMessage(data))));
}

function expectOverlap({ stop, primal, dual, gap }: Report, low: number, high: number): void {
  expect(stop).toBe('converged');
  expect(gap).toBeLessThanOrEqual(0.01);
  expect(dual).toBeLessThanOrEqual(high);
  expect(primal).toBeGreaterThanOrEqual(low);
}

for (const [name, isTraining, low, high, error] of [
  ['fold 0', (fold: number) => fold === 0, 189.64, 189.8, 0.204],
  ['folds 1 to 9', (fold: number) => fold > 0, 1741.98, 1745.66, 0.124],
] as const) {
  testOn('ocr', `the M3N on OCR, ${name}`, async () => {
    const words = ocr();
    const model = await train(
      chain(),
      words.filter(({ fold }) => isTraining(fold)),
    );
    expectOverlap(model.report, low, high);
    const { accuracy } = evaluate(
      model,
      words.filter(({ fold }) => !isTraining(fold)),
    );
    expect(1 - accuracy).toBeCloseTo(error, 2);
  });
}

const chunker = tagger({ templates: CHUNKING_TEMPLATES });

testOn('conll2000', 'the M3N on CoNLL-2000, with default options', async () => {
  const model = await train(chunker, conll2000('train'));
  expectOverlap(model.report, 1096.9, 1100.9);
  expect(evaluate(model, conll2000('test')).f1).toBeGreaterThanOrEqual(0.937);
});

testOn('conll2000', 'the CRF on CoNLL-2000', async () => {
  const model = await train(chunker, conll2000('train'), { learner: 'crf', C: 0.5, tolerance: 1e-3 });
  expectOverlap(model.report, 5684.55, 5684.65);
  expect(evaluate(model, conll2000('test')).f1).toBeCloseTo(0.937, 2);
});
