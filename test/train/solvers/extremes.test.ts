import { describe, expect, test } from 'vitest';
import { InputError, load, type TrainOptions } from '../../../src/index';
import { chainSubject, labelsOf, mapValues, randomChains } from '../conformance/subjects';
import { fit, SOLVERS } from '../support';

const labels = labelsOf(3);
const base = randomChains({ seed: 7, labels, lengths: [3, 2, 1, 3] });
const examples = [...base, { ...base[1], output: base[1].output.map((y) => (y === 'y0' ? 'y1' : 'y0')) }];

const withSolvers = (solvers: readonly TrainOptions['solver'][], options: TrainOptions) =>
  solvers.map((solver) => ({ ...options, solver }));
const DUAL_SOLVERS = SOLVERS.hinge.filter((solver) => solver !== 'subgradient');

/** The settings of one group share an optimum. */
const groups: TrainOptions[][] = [
  withSolvers(SOLVERS.hinge, {}),
  withSolvers(SOLVERS.hinge, { l1: 0.1 }),
  withSolvers(DUAL_SOLVERS, { l1: 0.1, l2: 0 }),
  withSolvers(DUAL_SOLVERS, { learner: 'maxendnet' }),
  withSolvers(DUAL_SOLVERS, { learner: 'maxendnet', prior: { kind: 'laplace', method: 'variational' } }),
  withSolvers(SOLVERS.log, { learner: 'crf' }),
  withSolvers(SOLVERS.log, { learner: 'crf', l1: 0.1, l2: 0 }),
  [{ learner: 'crf', l2: 0 }],
  withSolvers(['smo', 'frank-wolfe', 'eg'], { kernel: { kind: 'polynomial', degree: 3 } }),
  withSolvers(['frank-wolfe', 'eg'], { learner: 'crf', kernel: { kind: 'rbf' } }),
];

function scaled(scale: number) {
  const scaleNode = (node) => mapValues(node, (value) => value * scale);
  return chainSubject(
    { labels },
    examples.map((example) => ({ ...example, input: example.input.map(scaleNode) })),
  );
}

async function expectSound(scale: number, group: TrainOptions[], mayOverflow = false) {
  const subject = scaled(scale);
  const passes = [];
  for (const options of group) {
    const name = JSON.stringify(options);
    const fitted = await fit(subject, { maxPasses: 6, ...options }).catch((error) => {
      if (!(mayOverflow && error instanceof InputError && /scale the feature/.test(error.message)))
        throw new Error(`${name}: ${error.message}`, { cause: error });
    });
    if (!fitted) continue;
    const model = load(fitted.model.save());
    for (const { input, output } of subject.examples) {
      expect(Math.abs(model.score(input, output)), name).toBeLessThan(Number.POSITIVE_INFINITY);
      expect(model.predict(input)).toHaveLength(input.length);
    }
    passes.push(...fitted.passes.map((pass) => ({ ...pass, name })));
  }
  const least = Math.min(...passes.map(({ primal }) => primal ?? 0));
  expect(least).toBeGreaterThanOrEqual(0);
  const wrong = passes.find(({ dual }) => dual !== null && !(dual <= least * (1 + 1e-4)));
  expect(wrong && JSON.stringify(wrong), `a dual above the primal ${least}`).toBeUndefined();
}

describe.each(groups.map((group) => [JSON.stringify({ ...group[0], solver: undefined }), group] as const))(
  '%s stays finite, with no dual above a primal',
  (_, group) => {
    test.each([
      [1e-12, 1],
      [1e9, 1],
      [1, 1e-30],
      [1, 1e-17],
      [1, 1e6],
      [1e-12, 1e6],
      [1e6, 1e-6],
    ])('C = %d, values near %d', (C, scale) =>
      expectSound(
        scale,
        group.map((options) => ({ ...options, C })),
      ),
    );

    test.each([1, 1e9])('or says that it overflows: C = %d, the largest values allowed', (C) =>
      expectSound(
        4e11,
        group.map((options) => ({ ...options, C })),
        true,
      ),
    );
  },
);

test.each([1e-30, 4e11])('the perceptron stays finite: values near %d', (scale) =>
  expectSound(scale, [{ learner: 'perceptron' }]),
);

describe.each([1e-9, 1e9])('a prior whose constant is %d', (size) => {
  test.each([
    ['l2', SOLVERS.hinge, { l2: size }],
    ['l1', DUAL_SOLVERS, { l1: size, l2: 0 }],
    ['l2 of a CRF', SOLVERS.log, { learner: 'crf', l2: size }],
    ['l1 of a CRF', SOLVERS.log, { learner: 'crf', l1: size, l2: 0 }],
    ['lambda', DUAL_SOLVERS, { learner: 'maxendnet', prior: { kind: 'laplace', lambda: size } }],
    [
      'variational lambda',
      DUAL_SOLVERS,
      { learner: 'maxendnet', prior: { kind: 'laplace', lambda: size, method: 'variational' } },
    ],
  ] as const)('%s', (_, solvers, options) => expectSound(1, withSolvers(solvers, options)));
});
