import { Core } from '../../../bindings/core';
import { LimitError, withoutTrap } from '../../../bindings/errors';
import { checkOptions, type OptionSpecs } from '../../base/option-specs';
import { CheckedGraph, infeasible } from './input';
import { networkLabels, relaxFactorGraph, relaxNetwork } from './packet';
import type { FactorGraph, MapOptions, MapRelaxation, MapSolution } from './types';

const specs: OptionSpecs = {
  method: {
    type: 'choice',
    choices: ['branch-and-bound', 'relaxation'],
    default: 'branch-and-bound',
    help: '',
  },
  budget: { type: 'number', min: 0, max: Infinity, default: 2e7, help: '' },
  tolerance: { type: 'number', min: 0, max: 1, default: 1e-6, help: '' },
  maxIterations: { type: 'integer', min: 1, max: 1e9, default: 10_000, help: '' },
};

type Answer = Omit<MapSolution, 'relaxation'>;

/** The figures before the assignment in a result of the core. */
const HEAD = 3;

/**
 * A score of -1e9 that stands for −∞ takes all the digits. But no score that lies further down than a known
 * assignment's whole shortfall can be in a better one. So where scores lie this many times as far down, they are
 * raised to the second multiple and the graph is solved again. That keeps the best assignment, and the bound valid.
 */
const TOO_DEEP = 256;
const DEEP_ENOUGH = 16;

/** Takes the core's assignment, unless one that is `known` is better. */
function readAnswer(result: Float64Array, graph: CheckedGraph, offset: number, known?: Answer): Answer {
  const [bound, isProved, isPermitted] = result;
  if (bound === -Infinity) throw infeasible('its rules and scores of -Infinity contradict each other');
  const found = Array.from(result.subarray(HEAD, HEAD + graph.own.length));
  const own = { assignment: found, score: isPermitted ? graph.score(found) : -Infinity };
  const { assignment, score } = known && known.score > own.score ? known : own;
  if (score > -Infinity && graph.shortfall(assignment) === 0)
    return { assignment, score, bound: score, optimal: true };
  // The two are summed in different orders.
  return { assignment, score, bound: Math.max(score, bound + offset), optimal: isProved === 1 };
}

function readRelaxation(
  result: Float64Array,
  { own }: CheckedGraph,
  { assignment, score, bound, optimal }: Answer,
  offset: number,
  isFeasible: boolean,
): MapRelaxation {
  let at = HEAD + own.length;
  const [value, isConverged, iterations] = result.subarray(at);
  at += 3;
  return {
    bound,
    marginals: own.map((scores, variable) =>
      scores.map((_, state) =>
        optimal ? Number(state === assignment[variable]) : Math.min(1, Math.max(0, result[at++])),
      ),
    ),
    score: optimal ? score : Math.min(bound, value + offset),
    feasible: optimal || isFeasible,
    integral: optimal,
    converged: isConverged === 1,
    iterations,
  };
}

function solve(
  graph: CheckedGraph,
  settings: Required<MapOptions>,
  depth = Infinity,
  known?: Answer,
): MapSolution {
  const core = new Core();
  const labels = networkLabels(graph);
  const limits = { ...settings, depth };
  const offset =
    labels > 0 ? relaxNetwork(core, graph, labels, limits) : relaxFactorGraph(core, graph, limits);
  const result = core.doubles();
  let answer = readAnswer(result, graph, offset, known);
  const relaxation = readRelaxation(result, graph, answer, offset, labels > 0 && depth === Infinity);
  const isTooDeep = ({ assignment, score }: Answer): boolean => {
    const shortfall = graph.shortfall(assignment);
    return score > -Infinity && shortfall > 0 && Math.min(depth, graph.depth) > TOO_DEEP * shortfall;
  };
  if (settings.method === 'branch-and-bound' && !answer.optimal && !isTooDeep(answer)) {
    core.call.searchFactorGraph(settings.budget);
    answer = readAnswer(core.doubles(), graph, offset, answer);
    if (answer.score === -Infinity) {
      throw new LimitError(
        `a budget of ${settings.budget} found no permitted assignment, nor proof that there is none; raise budget`,
      );
    }
  }
  if (!isTooDeep(answer)) return { ...answer, relaxation };
  return solve(graph, settings, DEEP_ENOUGH * graph.shortfall(answer.assignment), answer);
}

/**
 * The assignment with the highest score, by the LP relaxation and then branch and bound. If the budget runs out, it is
 * the best found, and `bound` says how much better one could be. A graph that permits none is an `InputError`.
 */
export function solveMap(graph: FactorGraph, options: MapOptions = {}): MapSolution {
  const settings = checkOptions(options, specs) as Required<MapOptions>;
  try {
    return solve(new CheckedGraph(graph), settings);
  } catch (error) {
    throw withoutTrap(error);
  }
}
