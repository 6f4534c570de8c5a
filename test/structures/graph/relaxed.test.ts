// Training where inference is not exact.

import loadHighs from 'highs';
import { describe, expect, test } from 'vitest';
import { crossValidate, evaluate, graph, grid, train } from '../../../src/index';
import { expectCompactOptimum } from '../../train/compact-qp/compact-qp';
import { settings } from '../../train/conformance/conformance';
import { enumerate, keyOf } from '../../train/conformance/objective';
import { labelsOf } from '../../train/conformance/subjects';
import { expectBrackets, fit, optimumOf } from '../../train/support';
import { allSequences, draws, failureOf, times } from '../support';
import { complete, cycle, graphSubject, randomGraphs } from './subjects';

const highs = await loadHighs();
const HINGE_SOLVERS = ['smo', 'frank-wolfe', 'cutting-plane', 'min-max'];

/**
 * With two labels the corners of the local polytope give each node 0, ½ or 1, and an edge between two halves either
 * agreement or disagreement. So the relaxed problem can be enumerated too.
 */
function withHalves(subject) {
  const scaled = (input, output, share) =>
    subject.terms(input, output).map((term) => ({ ...term, value: share * term.value }));
  const ways = (choice) => (choice === '½' ? ['y0', 'y1'] : [choice, choice]);
  return {
    ...subject,
    outputs: ({ nodes, edges }) =>
      allSequences(['y0', 'y1', '½'], nodes.length).flatMap((choices) => {
        const open = edges.filter(([u, v]) => choices[u] === '½' && choices[v] === '½');
        return allSequences([false, true], open.length).map((flags) =>
          Object.assign([...choices], { crossed: open.filter((_, i) => flags[i]) }),
        );
      }),
    terms: ({ nodes, edges }, output) =>
      [0, 1].flatMap((side) => [
        ...scaled(
          { nodes, edges: [] },
          output.map((choice) => ways(choice)[side]),
          0.5,
        ),
        ...edges.flatMap((edge) => {
          const ends = [
            ways(output[edge[0]])[side],
            ways(output[edge[1]])[output.crossed?.includes(edge) ? 1 - side : side],
          ];
          return scaled({ nodes: [], edges: [[0, 1, edge[2]]] }, ends, 0.5);
        }),
      ]),
    loss: (truth, guess) =>
      truth.reduce((total, label, i) => total + (guess[i] === '½' ? 0.5 : Number(guess[i] !== label)), 0),
  };
}

describe('frustrated cycles', () => {
  const labels = labelsOf(2);
  const examples = randomGraphs({ seed: 2, labels, shapes: [cycle(3), cycle(3), cycle(4), cycle(3)] }).map(
    (example) => ({ ...example, output: example.output.map((_, i) => labels[i % 2]) }),
  );
  const subject = graphSubject({ labels, inference: 'lp' }, examples);
  const relaxed = enumerate(withHalves(subject));

  test('make the relaxation loose, which reaches any tolerance', async () => {
    const { objective, options } = settings['hinge, L2'];
    expect(optimumOf(relaxed, objective).value).toBeGreaterThan(
      1.01 * optimumOf(enumerate(subject), objective).value,
    );
    const { report } = await train(subject.structure, examples, { ...options, tolerance: 1e-5 });
    expect(report).toMatchObject({ stop: 'converged', certificate: 'relaxed' });
  });

  test('count against the share of integral solutions', async () => {
    // The path teaches that neighbours differ, by more than a triangle could gain from any loss.
    const alternating = (length) => times(length, (i) => labels[i % 2]);
    const path = {
      input: { nodes: times(6, (i) => (i === 0 ? ['first'] : [])), edges: grid(6, 1) },
      output: alternating(6),
    };
    const triangle = {
      input: { nodes: [[], [], []], edges: cycle(3) },
      output: alternating(3),
      weight: 1e-3,
    };
    const { report } = await train(subject.structure, [path, path, path, triangle], { C: 100 });
    expect(report.integral).toBe(0.75);
  });

  describe.each(Object.entries(settings).filter(([, { objective }]) => objective.loss === 'hinge'))(
    '%s',
    (_, { options, objective }) => {
      let optimum: number | undefined;

      test.each(HINGE_SOLVERS)('%s brackets the relaxed optimum', async (solver) => {
        const { model, passes } = await fit(subject, {
          ...options,
          solver,
          tolerance: 2e-3,
          maxPasses: 20_000,
        });
        optimum ??= optimumOf(relaxed, objective).value;
        expectBrackets(passes, optimum);
        expect(model.report).toMatchObject({ stop: 'converged', certificate: 'relaxed' });
      });
    },
  );

  test('subgradient comes close without a gap to follow', async () => {
    const { objective, options } = settings['hinge, L2'];
    const { model } = await fit(subject, { ...options, solver: 'subgradient', maxPasses: 1500 });
    expect(model.report.primal / optimumOf(relaxed, objective).value).toBeCloseTo(1.005, 2);
  });
});

/** min ½‖w‖² + C·Σ hinge, with each maximum over the local polytope replaced by its dual: bounds on nodes and edges. */
function compactOptimum(subject, { labels, associative }, C) {
  const names = new Map();
  const free = [];
  const linear = (terms, scale) =>
    terms.map((term) => {
      if (!names.has(keyOf(term))) {
        names.set(keyOf(term), `w${names.size}`);
        if (!term.isNonNegative) free.push(names.get(keyOf(term)));
      }
      return [names.get(keyOf(term)), scale * term.value];
    });
  const text = (pairs) => {
    const sums = new Map();
    for (const [name, value] of pairs) sums.set(name, (sums.get(name) ?? 0) + value);
    return [...sums].map(([name, value]) => `${value < 0 ? '-' : '+'} ${Math.abs(value)} ${name}`).join(' ');
  };
  const [costs, rows] = [[], []];
  for (const [i, { input, output, weight }] of subject.examples.entries()) {
    costs.push(...linear(subject.terms(input, output), -C * weight));
    const message = (edge, side, label) => `m${i}_${edge}_${side}_${label}`;
    for (const [u, node] of input.nodes.entries()) {
      costs.push([`n${i}_${u}`, C * weight]);
      free.push(`n${i}_${u}`);
      for (const label of labels) {
        const messages = input.edges.flatMap((ends, edge) =>
          [0, 1].filter((side) => ends[side] === u).map((side) => [message(edge, side, label), -1]),
        );
        const score = linear(subject.terms({ nodes: [node], edges: [] }, [label]), -1);
        rows.push(`${text([[`n${i}_${u}`, 1], ...messages, ...score])} >= ${Number(label !== output[u])}`);
      }
    }
    for (const edge of input.edges.keys()) {
      if (!associative)
        free.push(...labels.flatMap((label) => [message(edge, 0, label), message(edge, 1, label)]));
      for (const pair of allSequences(labels, 2).filter(([a, b]) => !associative || a === b)) {
        const score = linear(subject.terms({ nodes: [], edges: [[0, 1]] }, pair), -1);
        rows.push(`${text([[message(edge, 0, pair[0]), 1], [message(edge, 1, pair[1]), 1], ...score])} >= 0`);
      }
    }
  }
  const squares = [...names.values()].map((name) => `${name}^2`).join(' + ');
  const lines = [
    'Minimize',
    `${text(costs)} + [ ${squares} ] / 2`,
    'Subject To',
    ...rows,
    'Bounds',
    ...free.map((name) => `${name} free`),
    'End',
  ];
  const { Status, ObjectiveValue } = highs.solve(lines.join('\n'), { output_flag: false, time_limit: 30 });
  expect(Status).toBe('Optimal');
  return ObjectiveValue;
}

describe.each([{ directed: true }, {}, { associative: true }])('three labels, %j', (kind) => {
  const options = { labels: labelsOf(3), inference: 'lp', ...kind };
  const subject = graphSubject(
    options,
    randomGraphs({ seed: 5, labels: options.labels, shapes: [complete(4), cycle(3), [...cycle(3), [3, 4]]] }),
  );

  test('the exported QP has the same optimum', async () => {
    expect(await expectCompactOptimum(subject, { C: 0.5 })).toBeCloseTo(
      compactOptimum(subject, options, 0.5),
      3,
    );
  });

  test.each(HINGE_SOLVERS)("%s brackets HiGHS's optimum of the compact QP", async (solver) => {
    const { model, passes } = await fit(subject, { C: 0.5, solver, tolerance: 1e-3, maxPasses: 20_000 });
    expectBrackets(passes, compactOptimum(subject, options, 0.5));
    expect(model.report.stop).toBe('converged');
  });
});

test.each(HINGE_SOLVERS)(
  'a checkerboard trained as associative by %s keeps its constraint and its certificate',
  async (solver) => {
    const { uniform } = draws(3);
    const output = times(36, (cell) => ((cell + Math.floor(cell / 6)) % 2 ? 'black' : 'white'));
    const examples = times(3, () => ({
      input: { nodes: output.map((label) => [Number(label === 'black') + 2 * uniform()]), edges: grid(6, 6) },
      output,
    }));
    const edgeWeights = (model) => [...model.weights()].filter(({ previous }) => previous);
    const model = await train(graph({ associative: true }), examples, { solver });
    expect(model.report).toMatchObject({ stop: 'converged', certificate: 'exact' });
    expect(edgeWeights(model)).toEqual([]);
    // With no weight on edges it is the problem of the nodes alone.
    const alone = examples.map(({ input }) => ({ input: { ...input, edges: [] }, output }));
    const { report } = await train(graph(), alone, { tolerance: 1e-5 });
    expect(model.report.dual).toBeLessThanOrEqual(report.primal);
    expect(model.report.primal).toBeGreaterThanOrEqual(report.dual);
    expect(evaluate(await train(graph(), examples, { solver }), examples).accuracy).toBe(1);
  },
);

describe('wide graphs', () => {
  const labels = labelsOf(3);
  /** Stripes, five cells wide, under heavy noise. */
  function stripes(side, seed) {
    const { uniform } = draws(seed);
    const output = Int32Array.from({ length: side * side }, (_, cell) => Math.floor((cell % side) / 5) % 3);
    const data = Float32Array.from(
      { length: 3 * output.length },
      (_, at) => Number(at % 3 === output[Math.floor(at / 3)]) + 2 * uniform(),
    );
    return { input: { nodes: { data, columns: 3 }, edges: grid(side, side) }, output };
  }
  const [large, other] = [stripes(20, 1), stripes(30, 2)];

  test.each([
    [{}, {}, 'relaxed', 'cutting-plane'],
    [{}, { solver: 'min-max' }, 'relaxed', 'min-max'],
    [{ associative: true }, { learner: 'maxendnet' }, 'relaxed', 'cutting-plane'],
    [{}, { learner: 'crf' }, 'none', 'lbfgs'],
  ])('one is enough to train %j with %j', async (kind, options, certificate, solver) => {
    const model = await train(graph({ labels, ...kind }), [large], { scale: false, ...options });
    expect(model.report).toMatchObject({ stop: 'converged', certificate });
    expect(model.options.solver).toBe(solver);
    expect(model.report.passes).toBeLessThan(150);
    const alone = { ...other, input: { ...other.input, edges: [] } };
    expect(evaluate(model, [other]).accuracy).toBeGreaterThan(evaluate(model, [alone]).accuracy + 0.15);
  });

  test('a few small ones train in a few passes, to the optimum of smo', async () => {
    const small = [stripes(10, 1), stripes(10, 2)];
    const { options, report } = await train(graph({ labels }), small);
    expect(options.solver).toBe('min-max');
    expect(report.passes).toBeLessThan(20);
    const other = await train(graph({ labels, inference: 'lp' }), small);
    expect(other.options.solver).toBe('smo');
    expect(report.dual).toBeLessThanOrEqual(other.report.primal);
    expect(report.primal).toBeGreaterThanOrEqual(other.report.dual);
    expect((await train(graph({ labels }), [stripes(5, 1)])).report.certificate).toBe('exact');
  });

  test('a model of small ones predicts on them, the same each time', async () => {
    const small = times(30, (seed) => {
      const { input, output } = stripes(15, seed);
      return {
        input: { nodes: { data: input.nodes.data.slice(0, 90), columns: 3 }, edges: grid(15, 2) },
        output: output.slice(0, 30),
      };
    });
    const model = await train(graph({ labels }), small, { learner: 'crf' });
    expect(model.report.certificate).toBe('exact');
    expect(evaluate(model, [other]).accuracy).toBeGreaterThan(0.85);
    const first = model.marginals(other.input, { as: 'matrix' });
    model.marginals(other.input, { allowed: times(900, () => 'y0') });
    expect(model.marginals(other.input, { as: 'matrix' })).toEqual(first);
    expect((await failureOf(() => model.nBest(other.input, 2))).message).toMatch(
      /too wide for nBest.*width \d+/,
    );
  });

  test.each([
    [{ inference: 'junction-tree' }, {}, /^example 1: the graph is too wide for exact inference.*width \d+/],
    [{ inference: 'forest' }, {}, /^example 1: .*has a cycle.*width \d+/],
    [{}, { solver: 'eg' }, /^example 1: the graph is too wide.*width \d+.*this solver needs exact inference/],
    [{}, { learner: 'crf', solver: 'eg' }, /eg cannot go with loopy.*use lbfgs/],
    [{}, { learner: 'crf', kernel: { kind: 'rbf' } }, /propagation and a kernel.*m3n/],
    [{ associative: true }, { learner: 'crf' }, /propagation and an associative/],
  ])('refuse %j with %j', async (kind, options, message) => {
    const failure = await failureOf(() => train(graph({ labels, ...kind }), [stripes(1, 1), large], options));
    expect(failure.message).toMatch(message);
  });

  test.each([
    [{ inference: 'junction-tree' }, {}],
    [{ inference: 'forest' }, {}],
    [{ associative: true }, { learner: 'crf' }],
  ])('are named by their place among all examples when %j is cross-validated', async (kind, options) => {
    const examples = [stripes(1, 1), stripes(1, 2), large];
    const folds = [{ train: [1, 2], test: [0] }];
    const failure = await failureOf(() =>
      crossValidate(graph({ labels, ...kind }), examples, { ...options, folds }),
    );
    expect(failure.place).toEqual({ example: 2 });
  });

  test('are named by evaluate', async () => {
    const model = await train(graph({ labels, inference: 'junction-tree' }), [stripes(2, 1)]);
    expect(() => evaluate(model, [stripes(2, 2), large])).toThrow(/^example 1: the graph is too wide/);
  });
});
