import { describe, expect, test } from 'vitest';
import { chain, load, type Model, type TrainOptions, train } from '../../../src/index';
import { draws, times } from '../../structures/support';
import { labelsOf } from '../conformance/subjects';

/** Two nodes each, with words of every frequency, and a label that is now and then noise. */
function pairs(count: number, labels: string[], words: number, vocabulary: number) {
  const { uniform, below } = draws(1);
  return times(count, () => {
    const classes = times(2, () => below(labels.length));
    return {
      input: classes.map((k) => [`t${k}`, ...times(words, () => `w${Math.floor(vocabulary ** uniform())}`)]),
      output: classes.map((k) => labels[below(5) === 0 ? below(labels.length) : k]),
    };
  });
}

/** The objective of an M3N on such pairs, worked out from the weights that the saved model lists. */
function objectiveOf(model: Model, examples: ReturnType<typeof pairs>, C: number) {
  const labels = model.labels as string[];
  const rows = new Map<string | null, Record<string, number>>();
  const steps = new Map<string, number>();
  let total = 0;
  for (const { attribute, label, previous, weight } of load(model.save()).weights()) {
    total += weight ** 2 / 2;
    if (previous !== undefined) steps.set(`${previous} ${label}`, weight);
    else rows.set(attribute, Object.assign(rows.get(attribute) ?? {}, { [label]: weight }));
  }
  for (const { input, output } of examples) {
    const [first, second] = input.map((words, node) =>
      labels.map((y) =>
        [null, ...words].reduce((sum, word) => sum + (rows.get(word)?.[y] ?? 0), Number(y !== output[node])),
      ),
    );
    const scoreOf = (i: number, j: number) =>
      first[i] + second[j] + (steps.get(`${labels[i]} ${labels[j]}`) ?? 0);
    const worst = Math.max(...labels.flatMap((_, i) => labels.map((_, j) => scoreOf(i, j))));
    total += C * (worst - scoreOf(labels.indexOf(output[0]), labels.indexOf(output[1])));
  }
  return total;
}

describe.each([
  ['more weights than are averaged', pairs(200, labelsOf(30), 60, 1e7)],
  ['rows that move as they grow', pairs(150, labelsOf(70), 8, 300)],
])('smo on %s', (_, examples) => {
  test.each<TrainOptions>([{ maxPasses: 1 }, { maxPasses: 100 }])(
    'saves what it certifies, with %o',
    async (limit) => {
      const model = await train(chain(), examples, { C: 0.1, ...limit });
      expect(model.report.stop).toBe(limit.maxPasses === 1 ? 'max-passes' : 'converged');
      expect(objectiveOf(model, examples, 0.1) / model.report.primal).toBeCloseTo(1, 4);
    },
  );
});

test('a step is exact, though its thousands of attributes each come twice', async () => {
  const words = times(3000, (i) => `w${i}`);
  const examples = [{ input: [[...words, ...words]], output: ['a'] }];
  const options = { C: 1, maxPasses: 1, tolerance: 1e-6 };
  const { report } = await train(chain({ labels: ['a', 'b'], bias: false }), examples, options);
  // The margin of 1 is reached at w = d/‖d‖², and d is ±2 for each word and label.
  const optimum = 1 / (2 * 8 * words.length);
  expect(report.dual / optimum).toBeCloseTo(1, 3);
});

test('the average of the last iterates has a lower primal than the last', async () => {
  const examples = pairs(1500, labelsOf(4), 3, 50);
  const primalOf = async (options: TrainOptions) => {
    const models = times(4, (seed) => train(chain(), examples, { C: 1, maxPasses: 3, seed, ...options }));
    return (await Promise.all(models)).reduce((sum, { report }) => sum + report.primal, 0);
  };
  // A vanishing L1 term takes the same steps, and is not averaged. With this `l2` there is no working set.
  expect(await primalOf({ l2: 1 + 1e-9 })).toBeLessThan(0.98 * (await primalOf({ l1: 1e-9 })));
});

describe.each([
  ['indicators', 6, () => 1],
  ['values other than 1', 6, (index: number) => [1, -1, 0.5, 2][index % 4]],
  ['rows that move as they grow', 70, () => 1],
])('a working set of %s', (_, labelCount, valueAt) => {
  const examples = pairs(80, labelsOf(labelCount), 4, 60).map(({ input, output }) => ({
    input: input.map((words) => Object.fromEntries(words.map((word, index) => [word, valueAt(index)]))),
    output,
  }));

  test.each([0.001, 0.02, 1])('reaches the optimum that sweeps over whole rows do, at C = %d', async (C) => {
    const options = { C, tolerance: 1e-3, scale: false } as const;
    const { report } = await train(chain(), examples, options);
    const other = (await train(chain(), examples, { ...options, l2: 1 + 1e-9 })).report;
    expect([report.stop, other.stop]).toEqual(['converged', 'converged']);
    expect(report.dual).toBeLessThanOrEqual(other.primal);
    expect(other.dual).toBeLessThanOrEqual(report.primal);
  });
});

describe.each([5, 40])('a working set of long sentences with %d labels', (labelCount) => {
  const labels = labelsOf(labelCount);
  const { below } = draws(3);
  // Most words give their label away, so pieces come in short runs between nodes that have none.
  const examples = times(60, () => {
    const output = times(1 + below(25), () => labels[below(labelCount)]);
    return { input: output.map((label) => [below(4) ? label : `w${below(8)}`]), output };
  });

  test.each<TrainOptions>([{}, { costs: { [labels[0]]: 3 } }])(
    'reaches the optimum, with %o',
    async (more) => {
      const options = { ...more, C: 1, tolerance: 1e-3 };
      const { report } = await train(chain(), examples, options);
      const other = (await train(chain(), examples, { ...options, l2: 1 + 1e-9 })).report;
      expect([report.stop, other.stop]).toEqual(['converged', 'converged']);
      expect(report.dual).toBeLessThanOrEqual(other.primal);
      expect(other.dual).toBeLessThanOrEqual(report.primal);
    },
  );
});

test('a working set converges where labels are noise and C is huge', async () => {
  const { below } = draws(2);
  const examples = times(40, () => {
    const output = times(1 + below(8), () => 'xyz'[below(3)]);
    return { input: output.map(() => ['a']), output };
  });
  const { report } = await train(chain(), examples, { C: 600, maxPasses: 100 });
  const other = (await train(chain(), examples, { C: 600, solver: 'min-max' })).report;
  expect(report.stop).toBe('converged');
  expect(report.dual).toBeLessThanOrEqual(other.primal);
  expect(other.dual).toBeLessThanOrEqual(report.primal);
});

test.each([
  [8, 3, 12.6],
  [40, 5, 69.3],
])('a working set of %d examples over %d words converges at a huge C', async (count, words, optimum) => {
  const examples = times(count, (i) => ({
    input: times(2, (k) => ({
      [`w${(2 * i + k) % words}`]: Math.sin(7 * i + k + 1),
      x: ((i + k) % 2) + Math.cos(5 * i + 3 * k),
    })),
    output: times(2, (k) => `L${(i + k) % 2}`),
  }));
  const { report } = await train(chain(), examples, { C: 1000 });
  expect(report.stop).toBe('converged');
  expect(report.primal / optimum).toBeCloseTo(1, 1);
});

test('a working set soon converges on long sequences whose labels go round a cycle', async () => {
  const { below } = draws(3);
  const examples = times(2, () => ({
    input: times(600, (i) => [`w${(i % 5) + 5 * below(20)}`]),
    output: times(600, (i) => `L${i % 5}`),
  }));
  const { report } = await train(chain(), examples, { C: 1, maxPasses: 40 });
  const other = (await train(chain(), examples, { C: 1, solver: 'cutting-plane' })).report;
  expect(report.stop).toBe('converged');
  expect(report.dual).toBeLessThanOrEqual(other.primal);
  expect(other.dual).toBeLessThanOrEqual(report.primal);
});
