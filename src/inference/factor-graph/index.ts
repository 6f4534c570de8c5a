import { Core } from '../../../bindings/core';
import { LimitError, withoutTrap } from '../../../bindings/errors';
import { checkOptions, type OptionSpecs } from '../../base/option-specs';
import { CheckedGraph, infeasible } from './input';
import { type Limits, networkLabels, relaxFactorGraph, relaxNetwork, writeFactorGraph } from './packet';
import type { FactorGraph, MapOptions, MapRelaxation, MapSolution } from './types';

export const mapOptions: OptionSpecs = {
  method: {
    type: 'choice',
    choices: ['branch-and-bound', 'relaxation'],
    default: 'branch-and-bound',
    help: 'whether to search, or only to round the relaxation',
  },
  budget: {
    type: 'number',
    min: 0,
    max: Infinity,
    help: 'the most work for each search, in updates of a small factor',
  },
  seconds: { type: 'number', min: 0, max: Infinity, default: Infinity, help: 'the most time' },
  tolerance: {
    type: 'number',
    min: 0,
    max: 1,
    default: 1e-6,
    help: 'the share of the bound that counts as no gap',
  },
  maxIterations: {
    type: 'integer',
    min: 1,
    max: 1e9,
    default: 10_000,
    help: 'the most iterations for the relaxation',
  },
};

type Answer = Omit<MapSolution, 'relaxation'>;
type Settings = Omit<Limits, 'depth'>;

const DEFAULT_BUDGET = 2e7;
/** The two searches take turns. Each turn has so much work at first, and then this share more than the last. */
const FIRST_TURN = 10_000;
const TURN_GROWTH = 1.25;

const CONTRADICTION = 'its rules and scores of -Infinity contradict each other';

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
  const [bound, isProved, isBetter] = result;
  if (bound === -Infinity) throw infeasible(CONTRADICTION);
  const found = Array.from(result.subarray(HEAD, HEAD + graph.own.length));
  const own = { assignment: found, score: isBetter ? graph.score(found) : -Infinity };
  const { assignment, score } = known && known.score >= own.score ? known : own;
  if (score > -Infinity && graph.shortfall(assignment) === 0)
    return { assignment, score, bound: score, optimal: true };
  // The two are summed in different orders.
  return { assignment, score, bound: Math.max(score, bound + offset), optimal: isProved === 1 };
}

/** One turn of large-neighbourhood search from the known assignment, which may be a forbidden one. */
function improve(core: Core, graph: CheckedGraph, known: Answer, work: number, deadline: number): Answer {
  // One forbidden entry must outweigh all the finite scores.
  const floor = -1 - graph.depth * graph.size;
  core.packet.ints(known.assignment);
  core.send().searchNeighbourhoods(work, deadline, floor);
  const [isProved, isPermitted, ...assignment] = core.ints();
  const score = isPermitted ? graph.score(assignment) : -Infinity;
  if (!isProved) return score < known.score ? known : { ...known, assignment, score };
  if (!isPermitted) throw infeasible(CONTRADICTION);
  return { assignment, score, bound: score, optimal: true };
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

function solve(graph: CheckedGraph, settings: Settings, depth = Infinity, known?: Answer): MapSolution {
  const core = new Core();
  const labels = networkLabels(graph);
  const { budget, deadline, method } = settings;
  // The searches get half of the time at least.
  const limits = {
    ...settings,
    depth,
    deadline: method === 'relaxation' ? deadline : (performance.now() + deadline) / 2,
  };
  const offset =
    labels > 0 ? relaxNetwork(core, graph, labels, limits) : relaxFactorGraph(core, graph, limits);
  const result = core.doubles();
  let answer = readAnswer(result, graph, offset, known);
  const relaxation = readRelaxation(result, graph, answer, offset, labels > 0 && depth === Infinity);
  const isTooDeep = ({ assignment, score }: Answer): boolean => {
    const shortfall = graph.shortfall(assignment);
    return score > -Infinity && shortfall > 0 && Math.min(depth, graph.depth) > TOO_DEEP * shortfall;
  };
  const isOpen = (): boolean => !answer.optimal && performance.now() < deadline;
  const maySearch = (): boolean => method === 'branch-and-bound' && isOpen() && !isTooDeep(answer);
  if (labels > 0 && maySearch()) {
    core.call.solveFractionalPart(budget, deadline);
    answer = readAnswer(core.doubles(), graph, offset, answer);
  }
  if (maySearch()) {
    const counts = writeFactorGraph(core.packet, graph, Infinity);
    core.send().openNeighbourhoods(...counts);
    for (let left = budget, turn = FIRST_TURN + graph.size; left > 0 && isOpen(); turn *= TURN_GROWTH) {
      const work = Math.min(left, turn);
      left -= work;
      answer = improve(core, graph, answer, work, deadline);
      if (answer.optimal) break;
      core.call.searchFactorGraph(work, deadline, answer.score - offset);
      answer = readAnswer(core.doubles(), graph, offset, answer);
    }
  }
  if (method === 'branch-and-bound' && answer.score === -Infinity) {
    const [limit, name] = isOpen()
      ? [`a budget of ${budget}`, 'budget']
      : [`a search of ${settings.seconds} s`, 'seconds'];
    throw new LimitError(
      `${limit} found no permitted assignment, nor proof that there is none; raise ${name}`,
    );
  }
  if (!isTooDeep(answer) || performance.now() >= deadline) return { ...answer, relaxation };
  return solve(graph, settings, DEEP_ENOUGH * graph.shortfall(answer.assignment), answer);
}

/**
 * The assignment with the highest score, by the LP relaxation, and then large-neighbourhood search and branch and
 * bound in turn. If the budget or the time runs out, it is the best found, and `bound` says how much better one could be. A graph that permits none is an `InputError`.
 */
export function solveMap(graph: FactorGraph, options: MapOptions = {}): MapSolution {
  const given = checkOptions(options, mapOptions) as Required<MapOptions>;
  const { seconds, budget = seconds < Infinity ? Infinity : DEFAULT_BUDGET } = given;
  const settings = { ...given, budget, deadline: performance.now() + 1000 * seconds };
  try {
    return solve(new CheckedGraph(graph), settings);
  } catch (error) {
    throw withoutTrap(error);
  }
}
