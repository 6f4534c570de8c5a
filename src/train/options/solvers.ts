// What each solver can take, what it keeps, and when it is the default.

import { InputError, optionError } from '../../../bindings/errors';
import { isExact } from '../../model/kernel';
import type { Inference, Restriction } from '../../structures/contract';
import { isLatent, LEARNERS, type Loss } from './learners';
import type { Learner, Settings, Solver, TrainOptions } from './options';
import type { Sizes } from './sizes';

/** What not every solver can go with, as a refusal names it. */
const NEEDS = {
  kernel: 'a kernel without a rank',
  shards: 'shards',
  checkpoint: 'a checkpoint',
  guesses: 'partial, hiddenStates or clusters',
  flatPrior: 'l2: 0 or a Laplace prior',
  noPenalty: 'l1 and l2 both 0, which leave no dual',
  nonNegative: "an associative network's weights, which are 0 or more",
  loopy: 'loopy belief propagation',
};

export type Need = keyof typeof NEEDS;

interface SolverSpec {
  readonly losses: readonly Loss[];
  /** What it asks of a structure under the hinge. The log loss always needs marginals. */
  readonly asks: Inference;
  readonly takes: readonly Need[];
  /** Its memory, besides the weights. */
  readonly keeps: string;
  /** Present if it has no dual to stop on. */
  readonly fixedPasses?: number;
  /** It visits examples by their gaps, which a certificate tells it. */
  readonly visitsByGap?: true;
  /** It follows the objective's own gradient, so it needs no smooth prior. */
  readonly followsGradient?: true;
  /** Where none of the solvers that can take a problem says so, the default is the first of them. */
  isDefault?(sizes: Sizes, options: Settings): boolean;
}

const MAX_MARGINAL_BYTES = 1500 * 2 ** 20;
/** L-BFGS holds over twenty vectors of weights. */
const MAX_LBFGS_WEIGHT_BYTES = 100 * 2 ** 20;
/** A dual step shrinks as C·Σ‖x‖²/l2 grows. That matters less for sentences that can be fitted exactly. */
const MAX_STIFFNESS = { usual: 4000, sentences: 250_000 };
const LONGEST_SENTENCE = 50;
/** A step of min-max visits every variable of the polytopes, and cutting planes need more passes as weights grow. */
const VARIABLES_PER_WEIGHT = 50;
const MAX_VARIABLES = 5_000_000;
/** Any other solver solves an LP at each visit, and the fewer the graphs, the more visits each needs. */
const FEW_GRAPHS = 100;
const FEW_VARIABLES = 20_000;
/** A series from a sensor has few sequences, long runs of each label, and few attributes. */
const FEW_SEQUENCES = 150;
const LONG_RUN = 6;
const MANY_NODES = 1000;
const NODES_PER_ATTRIBUTE = 5;

function isStiff(
  { examples, nodes, attributes, exampleSquaredNorm }: Sizes,
  { C = 1, l1, l2 }: Settings,
): boolean {
  const kind = attributes >= nodes && nodes <= LONGEST_SENTENCE * examples ? 'sentences' : 'usual';
  return (C * exampleSquaredNorm) / (l2 || l1 || 1) > MAX_STIFFNESS[kind];
}

export const SOLVERS: Readonly<Record<Solver, SolverSpec>> = {
  smo: {
    losses: ['hinge', 'sparsemax'],
    asks: 'pieces',
    takes: ['kernel', 'shards', 'checkpoint', 'guesses', 'flatPrior', 'nonNegative'],
    keeps: 'the mistakes found so far',
    visitsByGap: true,
  },
  'frank-wolfe': {
    losses: ['hinge', 'log'],
    asks: 'argmax',
    takes: ['kernel', 'shards', 'checkpoint', 'guesses', 'flatPrior', 'nonNegative'],
    keeps: 'a number per part',
    visitsByGap: true,
    // Guesses that are means change everywhere in each round, and only marginals can follow them.
    isDefault: (_, { hiddenTemperature = 0 }) => hiddenTemperature > 0,
  },
  'min-max': {
    losses: ['hinge'],
    asks: 'polytope',
    takes: ['guesses', 'flatPrior', 'nonNegative'],
    keeps: "every example's constraints",
    isDefault({ isMonolithic, isRelaxed, examples, variables = Infinity, weights }): boolean {
      const hasManyWeights = variables <= Math.min(MAX_VARIABLES, VARIABLES_PER_WEIGHT * weights);
      if (isMonolithic) return hasManyWeights;
      return (
        examples <= FEW_GRAPHS && (hasManyWeights || variables <= FEW_VARIABLES) && isRelaxed?.() === true
      );
    },
  },
  'cutting-plane': {
    losses: ['hinge'],
    asks: 'argmax',
    takes: ['checkpoint', 'guesses', 'flatPrior', 'nonNegative'],
    keeps: 'up to 512 planes',
    // `smo` takes only a step or two for each inference on a connected piece, and a long run of one label is one.
    isDefault: ({ isMonolithic, runLength = 0, examples, nodes, attributes, hasOpenLabels }) =>
      isMonolithic === true ||
      (runLength >= LONG_RUN &&
        examples <= FEW_SEQUENCES &&
        nodes >= Math.max(MANY_NODES, NODES_PER_ATTRIBUTE * attributes) &&
        !hasOpenLabels),
  },
  subgradient: {
    losses: ['hinge'],
    asks: 'argmax',
    takes: ['nonNegative'],
    keeps: 'two weight vectors',
    fixedPasses: 100,
  },
  eg: {
    losses: ['hinge', 'log'],
    asks: 'marginals',
    takes: ['kernel', 'shards', 'checkpoint', 'flatPrior', 'nonNegative'],
    keeps: 'two numbers per part',
  },
  lbfgs: {
    losses: ['log'],
    asks: 'marginals',
    takes: ['checkpoint', 'guesses', 'flatPrior', 'noPenalty', 'loopy'],
    keeps: '17 weight vectors',
    followsGradient: true,
    // The dual solver is the faster, unless its marginals do not fit or its steps would be tiny.
    isDefault: (sizes, { hiddenStates = 1, ...options }) =>
      (sizes.hasOpenLabels ? 2 : 1) * sizes.partBytes > MAX_MARGINAL_BYTES ||
      (sizes.weightBytes <= MAX_LBFGS_WEIGHT_BYTES && (hiddenStates > 1 || isStiff(sizes, options))),
  },
};

export const SOLVER_NAMES = Object.keys(SOLVERS) as Solver[];

export const POLYTOPE_SOLVER: Solver = 'min-max';

/** The perceptron has no solver. */
export const specOf = (solver: Solver | undefined): Partial<SolverSpec> => (solver ? SOLVERS[solver] : {});

export const inferenceOf = ({ learner, solver }: Settings): Inference =>
  learner === 'crf' ? 'marginals' : (specOf(solver).asks ?? 'argmax');

/** The options as the user gave them. */
type Named = Pick<TrainOptions, 'solver' | 'checkpoint'>;

function needsOf(options: Settings, { checkpoint }: Named): Need[] {
  const { kernel, shards, l1, l2, prior } = options;
  const applies: Partial<Record<Need, boolean>> = {
    noPenalty: l1 === 0 && l2 === 0,
    kernel: isExact(kernel),
    shards: shards !== undefined,
    checkpoint: checkpoint !== undefined,
    guesses: isLatent(options),
    flatPrior: l2 === 0 || prior?.kind === 'laplace',
  };
  return (Object.keys(applies) as Need[]).filter((need) => applies[need]);
}

const solversOf = (learner: Learner): Solver[] =>
  SOLVER_NAMES.filter((name) => SOLVERS[name].losses.includes(LEARNERS[learner].loss as Loss));

export function checkSolverOf({ learner, solver }: Settings): void {
  if (solver === undefined || solversOf(learner).includes(solver)) return;
  throw optionError(`the learner ${learner} has no solver ${solver}; use ${solversOf(learner).join(', ')}`);
}

/**
 * The solver that is named, if it can take the problem, or else the default. Without `sizes` that is provisional.
 * `restriction` is what the structure found in the data.
 */
export function chooseSolver(
  options: Settings,
  named: Named,
  sizes?: Sizes,
  restriction?: Restriction,
): Solver | undefined {
  const { learner } = options;
  if (learner === 'perceptron') return undefined;
  const needs = [...needsOf(options, named), ...(restriction?.needs ?? [])];
  const unmetBy = (name: Solver): Need[] => needs.filter((need) => !SOLVERS[name].takes.includes(need));
  const all = solversOf(learner);
  const able = all.filter((name) => unmetBy(name).length === 0);
  const solver =
    named.solver ?? able.find((name) => sizes && SOLVERS[name].isDefault?.(sizes, options)) ?? able[0];
  if (solver !== undefined && unmetBy(solver).length === 0) return solver;

  const list = (unmet: Need[]): string => unmet.map((need) => NEEDS[need]).join(' and ');
  const other = learner === 'crf' ? 'm3n' : 'crf';
  const reason =
    able.length > 0
      ? `the solver ${solver} cannot go with ${list(unmetBy(solver))}; use ${able.join(', ')}`
      : `no solver of the learner ${learner} can go with ${list([...new Set(all.flatMap(unmetBy))])}; ` +
        `change that, or use the learner ${other}`;
  const { why, example } = restriction ?? {};
  throw why === undefined
    ? optionError(reason)
    : new InputError(`${why}, and ${reason}`, { example }, 'option');
}
