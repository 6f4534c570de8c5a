import loadHighs from 'highs';
import { linearProgram, type ScoredGraph } from '../../bench/peers/linear-program';
import type { Factor, FactorGraph, Literal } from '../../src/inference';

export const list = <T>(length: number, item: (index: number) => T): T[] =>
  Array.from({ length }, (_, index) => item(index));

export function seeded(seed: number) {
  let state = (seed * 2654435761 + 12345) % 2147483647;
  const uniform = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  return { uniform, below: (end: number) => Math.floor(uniform() * end) };
}

interface Recipe {
  arity?: number;
  /** The share of scores that are −∞. */
  forbidden?: number;
  rules?: number;
  ties?: boolean;
  scale?: number;
  isTree?: boolean;
}

export function randomGraph(seed: number, recipe: Recipe): ScoredGraph {
  const { arity = 2, forbidden = 0, rules = 0, ties = false, scale = 1, isTree = false } = recipe;
  const { uniform, below } = seeded(seed);
  const score = () => (uniform() < forbidden ? -Infinity : scale * (ties ? below(3) : 4 * uniform() - 2));
  const variables = list(3 + below(4), () => list(below(12) === 0 ? 1 : 2 + below(3), score));
  const anyVariable = () => below(variables.length);
  const scopes = isTree
    ? list(variables.length - 1, (i) => [below(i + 1), i + 1])
    : list(below(14), () => [...new Set(list(arity, anyVariable))]);
  const tables = scopes.map((scope) => ({
    variables: scope,
    scores: list(
      scope.reduce((size, variable) => size * variables[variable].length, 1),
      score,
    ),
  }));
  const literal = () => {
    const variable = anyVariable();
    return { variable, state: below(variables[variable].length), negated: below(4) === 0 };
  };
  const logic = list(rules, () => {
    const some = list(2 + below(3), literal);
    return [
      { oneOf: some },
      { or: some },
      { atMost: below(3), of: some },
      { if: some.slice(1), implies: some[0] },
    ][below(4)];
  });
  return { variables, factors: [...tables, ...logic] };
}

export function scoreOf({ variables, factors }: FactorGraph, assignment: number[]): number {
  const own = Array.from(variables, (scores) =>
    typeof scores === 'number' ? list(scores, () => 0) : scores,
  );
  const holds = ({ variable, state, negated = false }: Literal) =>
    (assignment[variable] === state) !== negated;
  const scoreFactor = (factor: Factor) => {
    if ('scores' in factor)
      return factor.scores[
        Array.from(factor.variables).reduce((at, v) => at * own[v].length + assignment[v], 0)
      ];
    if ('oneOf' in factor) return Math.log(Number(factor.oneOf.filter(holds).length === 1));
    if ('or' in factor) return Math.log(Number(factor.or.some(holds)));
    if ('of' in factor) return Math.log(Number(factor.of.filter(holds).length <= factor.atMost));
    return Math.log(Number(!factor.if.every(holds) || holds(factor.implies)));
  };
  const terms = [...own.map((scores, variable) => scores[assignment[variable]]), ...factors.map(scoreFactor)];
  return terms.reduce((sum, term) => sum + term, 0);
}

export function bruteForce(graph: ScoredGraph): number {
  const extend = (start: number[]): number =>
    start.length === graph.variables.length
      ? scoreOf(graph, start)
      : Math.max(...graph.variables[start.length].map((_, state) => extend([...start, state])));
  return extend([]);
}

let highs: Awaited<ReturnType<typeof loadHighs>> | undefined;

/** The optimum of the relaxation, or −∞ if it is infeasible. */
export async function relaxByHighs(graph: ScoredGraph, pinned?: number[][]): Promise<number> {
  highs ??= await loadHighs();
  const { Status, ObjectiveValue } = highs.solve(linearProgram(graph, pinned), { output_flag: false });
  if (Status === 'Infeasible') return -Infinity;
  if (Status !== 'Optimal') throw new Error(`HiGHS ended with the status ${Status}`);
  return ObjectiveValue;
}
