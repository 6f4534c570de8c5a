// A kernel model must equal the linear model on an explicit feature map: the Cholesky factor of the kernel's
// matrix over the training nodes.

import { describe, expect, test } from 'vitest';
import { chain, evaluate, type Kernel, load, multiclass, tagger, train } from '../../../src/index';
import { draws, failureOf, recipes, times } from '../../structures/support';
import { cholesky, forwardSolve } from '../conformance/newton';
import { enumerate, keyOf, sum } from '../conformance/objective';
import {
  asPoints,
  chainSubject,
  labelsOf,
  mapValues,
  type Node,
  randomChains,
  structures,
  valuesOf,
} from '../conformance/subjects';
import { EXACT, expectBrackets, expectClose, fit, optimumOf } from '../support';

const labels = labelsOf(3);

/** The two nodes' values of each attribute that either has. */
function paired(a: Node, b: Node): number[][] {
  const [left, right] = [new Map(valuesOf(a)), new Map(valuesOf(b))];
  return [...new Set([...left.keys(), ...right.keys()])].map((key) => [
    left.get(key) ?? 0,
    right.get(key) ?? 0,
  ]);
}

function jensenTsallis(q: number, pairs: number[][]): number {
  const totals = [0, 1].map((side) => sum(pairs.map((pair) => pair[side])) || 1);
  const g = (p: number) => (p === 0 ? 0 : q === 1 ? p * Math.log(p) : p ** q / (q - 1));
  const terms = pairs.map(([a, b]) => [a / totals[0], b / totals[1]]).map(([p, r]) => g(p + r) - g(p) - g(r));
  return sum(terms) / 2 ** q;
}

function similarity(kernel: Kernel, a: Node, b: Node): number {
  const pairs = paired(a, b);
  if (kernel.kind === 'jensen-tsallis') return jensenTsallis(kernel.q, pairs);
  if (kernel.kind === 'rbf') return Math.exp(-kernel.gamma * sum(pairs.map(([x, y]) => (x - y) ** 2)));
  return (kernel.gamma * sum(pairs.map(([x, y]) => x * y)) + kernel.offset) ** kernel.degree;
}

function featureMap(kernel: Kernel, nodes: Node[]) {
  const row = (node: Node) => nodes.map((other) => similarity(kernel, node, other));
  const lower = cholesky(nodes.map(row));
  return (node: Node): Node => ({
    v: forwardSolve(lower, row(node)).map((x) => (Math.abs(x) < 1e-8 ? 0 : x)),
  });
}

const KERNELS: Kernel[] = [
  { kind: 'polynomial', degree: 2, gamma: 0.5, offset: 0 },
  { kind: 'polynomial', degree: 3, gamma: 0.25, offset: 1 },
  { kind: 'rbf', gamma: 0.7 },
  ...[0, 0.5, 1, 1.01, 2].map((q) => ({ kind: 'jensen-tsallis' as const, q })),
];

const FORMS: Record<string, (node: Node) => Node> = {
  sparse: (node) => Object.fromEntries(valuesOf(node).map(([name, value]) => [name.replace('#', ''), value])),
  dense: ({ a = 0, b = 0, c = 0, v }) => ({ v: [a, b, c, v].flat() }),
  mixed: (node) => node,
};

function chainsFor(kernel: Kernel, form: (node: Node) => Node, seed: number, lengths: number[]) {
  const signed = (value: number) => (kernel.kind === 'jensen-tsallis' ? Math.max(0, value) : value);
  return randomChains({ seed, labels, lengths }).map((example) => ({
    ...example,
    input: example.input.map((node) => form(mapValues(node, signed))),
  }));
}

describe.each(KERNELS)('%j', (kernel) => {
  test.each([
    ['sparse', 'hinge', 1],
    ['dense', 'hinge', 2.5],
    ['mixed', 'log', 0.8],
  ] as const)('%s features, %s loss, l2 = %d', async (form, loss, l2) => {
    const shape = { labels, costs: { y1: 2 }, bias: form !== 'dense' };
    const examples = chainsFor(kernel, FORMS[form], 21, [3, 2, 1, 2, 2, 2]);
    const toFeatures = featureMap(
      kernel,
      examples.flatMap(({ input }) => input),
    );
    const explicit = chainSubject(
      shape,
      examples.map((example) => ({ ...example, input: example.input.map(toFeatures) })),
    );
    const problem = enumerate(explicit);
    const optimum = optimumOf(problem, { loss, C: 0.7, penalty: { l1: 0, l2 } });
    const subject = chainSubject(shape, examples);
    const options = { learner: loss === 'log' ? 'crf' : 'm3n', kernel, C: 0.7, l2 } as const;
    for (const solver of ['frank-wolfe', 'eg'] as const) {
      const { model, passes } = await fit(subject, { ...options, solver });
      expectBrackets(passes, optimum.value);
      expect(model.report.stop).toBe('converged');
    }

    const { model, passes } = await fit(subject, { ...options, ...EXACT });
    expectBrackets(passes, optimum.value);
    const loaded = load(model.save());
    expect(loaded.save()).toEqual(model.save());
    const weights = new Map(problem.terms.map((term, k) => [keyOf(term), optimum.weights[k]]));
    // An attribute that training never saw is ignored, so it changes neither a distance nor a histogram's sum.
    const withStranger = (node: Node) => (form === 'dense' ? node : { ...node, stranger: 3 });
    for (const { input } of chainsFor(kernel, FORMS[form], 22, [2, 1, 2])) {
      const outputs = subject.outputs(input);
      const expected = outputs.map((output) =>
        sum(
          explicit.terms(input.map(toFeatures), output).map((term) => term.value * weights.get(keyOf(term))),
        ),
      );
      const scores = outputs.map((output) => loaded.score(input.map(withStranger), output));
      expectClose(scores, expected, 0.01);
      expect(model.score(input, model.predict(input))).toBe(Math.max(...scores));
    }
  });

  test('over 100 nodes with rare attributes, whose rows are lists', async () => {
    const { below } = draws(23);
    const examples = times(100, (i) => ({
      input: { common: 1 + below(3), [`rare${below(30)}`]: 1, [`own${i % 3}${below(4)}`]: 0.5 + below(2) },
      output: labels[i % 3],
    }));
    const model = await train(multiclass({ bias: false }), examples, {
      tolerance: 0,
      maxPasses: 100,
      learner: 'crf',
      kernel,
      C: 0.1,
      scale: false,
    });
    // At the optimum β = C·(z* − μ), so the scores follow from the marginals.
    const betas = examples.map(({ input, output }) =>
      labels.map((label) => 0.1 * (Number(label === output) - model.marginals(input)[label])),
    );
    for (const { input } of examples.slice(0, 10)) {
      const row = examples.map((other) => similarity(kernel, input, other.input));
      const expected = labels.map((_, k) => sum(row.map((value, s) => value * betas[s][k])));
      expectClose(
        labels.map((label) => model.score(input, label)),
        expected,
        0.02,
      );
    }
  });
});

describe.each(Object.entries(structures))('the linear kernel equals no kernel: %s', (_, make) => {
  test.each(['m3n', 'crf'] as const)('%s', async (learner) => {
    const subject = make({ seed: 24, labels });
    const kernel = { kind: 'polynomial', degree: 1, gamma: 1, offset: 0 } as const;
    const plain = (await fit(subject, { ...EXACT, learner, C: 1 })).model;
    const { model } = await fit(subject, { ...EXACT, learner, C: 1, kernel });
    expect(model.report.primal / plain.report.primal).toBeCloseTo(1, 5);
    for (const { input, output } of make({ seed: 25, labels }).examples)
      expect(Math.abs(model.score(input, output) - plain.score(input, output))).toBeLessThan(0.02);
  });
});

test.each([1e-6, 1, 1e6])('the default gamma follows the data, of scale %d', async (scale) => {
  const points = [
    [1, 0],
    [3, 2],
    [2, 4],
  ].map((point) => point.map((x) => scale * x));
  const examples = points.map((input, i) => ({ input, output: labels[i] }));
  const gammaOf = async (kernel: Kernel) =>
    (await train(multiclass(), examples, { kernel, scale: false })).options.kernel.gamma * scale ** 2;
  expect(await gammaOf({ kind: 'polynomial', degree: 2 })).toBeCloseTo(3 / 34, 5);
  expect(await gammaOf({ kind: 'rbf' })).toBeCloseTo(1 / (2 / 3 + 8 / 3), 5);
});

test.each([10, 1e3, 1e5])(
  'rbf sees only distances, so moving all points by %d changes nothing',
  async (shift) => {
    const { below } = draws(26);
    const grid = times(30, () => times(3, () => below(16) / 4));
    const figuresAt = async (offset: number) => {
      const examples = grid.map(([x, y, z]) => ({
        input: { v: [x + offset, z], y: y - offset },
        output: String(x > 2 !== y > 2),
      }));
      const model = await train(multiclass(), examples, { ...EXACT, C: 1, kernel: { kind: 'rbf' } });
      return [model.report.primal, ...examples.map(({ input }) => model.score(input, 'true'))];
    };
    expectClose(await figuresAt(shift), await figuresAt(0), 5e-3);
  },
);

test('only support vectors are saved', async () => {
  const near = [-1, 1].map((x) => ({ input: { x }, output: String(x > 0) }));
  const far = times(200, (i) => ({
    input: { x: (i % 2 ? 1 : -1) * (3 + i / 100) },
    output: String(i % 2 === 1),
  }));
  const options = {
    ...EXACT,
    C: 10,
    scale: false,
    kernel: { kind: 'polynomial', degree: 1, gamma: 1 },
  } as const;
  const small = await train(multiclass(), near, options);
  const large = await train(multiclass(), [...far, ...near], options);
  expect(large.report.primal).toBeCloseTo(small.report.primal, 5);
  expect(large.save().length).toBeLessThan(small.save().length + 100);
});

describe.each(KERNELS.slice(1, 4))('with nothing to compare: %j', (kernel) => {
  test('one label leaves no support vector', async () => {
    const model = await train(chain(), [{ input: [{ a: 1 }, { b: 2 }], output: ['y', 'y'] }], { kernel });
    expect(load(model.save()).predict([{ a: 1 }])).toEqual(['y']);
  });

  test('without features the commonest label wins', async () => {
    const examples = ['x', 'y', 'y'].map((output) => ({ input: {}, output }));
    const model = await train(multiclass(), examples, { kernel, learner: 'crf' });
    expect(load(model.save()).predict({ a: 1 })).toBe('y');
  });
});

test('a kernel goes with the built-in templates, minCount and validation', async () => {
  const options = {
    C: 10,
    kernel: { kind: 'polynomial', degree: 2 },
    minCount: 2,
    validation: recipes,
  } as const;
  expect(evaluate(load((await train(tagger(), recipes, options)).save()), recipes).accuracy).toBe(1);
});

test('jensen-tsallis refuses a negative value, and names its place', async () => {
  const kernel = { kind: 'jensen-tsallis' } as const;
  const good = { input: [{ a: 1 }, { b: 1 }], output: ['x', 'y'] };
  const bad = { ...good, input: [{ a: 1 }, { b: -1 }] };
  expect((await failureOf(() => train(chain(), [good, good, bad], { kernel }))).place).toEqual({
    example: 2,
    position: 1,
  });
  const model = await train(chain(), [good], { kernel });
  expect((await failureOf(() => model.predict(bad.input))).place).toEqual({ position: 1 });
  expect(model.predict(good.input)).toEqual(good.output);
});

test.each(['smo', 'frank-wolfe', 'eg'] as const)(
  'a kernel that overflows is an error: %s',
  async (solver) => {
    const examples = asPoints(randomChains({ seed: 27, labels, lengths: [1, 1, 1, 1] }));
    const kernel = { kind: 'polynomial', degree: 16, gamma: 1e6 } as const;
    expect((await failureOf(() => train(multiclass(), examples, { solver, kernel }))).message).toMatch(
      /gamma/,
    );
  },
);
