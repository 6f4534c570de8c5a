// Which solvers suit the graphs that training was given.

import { InputError, optionError } from '../../../bindings/errors';
import type { Options } from '../definition';

/** Graphs are large from so many edges each, and few while each has so many edges for every graph there is. */
const LARGE_EDGES = 200;
const EDGES_PER_GRAPH = 20;
/** A step of min-max visits every variable of the polytopes, and cutting planes need more passes as weights grow. */
const VARIABLES_PER_WEIGHT = 50;
const MAX_VARIABLES = 5_000_000;

interface Sizes {
  readonly graphs: number;
  readonly edges: number;
  readonly labels: number;
  /** Of the nodes. */
  readonly attributes: number;
}

/**
 * The default for the hinge. `smo` takes a step or two for each inference on a connected graph, which
 * is too little where a few large ones are all there is.
 */
export function defaultSolver(
  { associative }: Options,
  { kernel }: Options,
  { graphs, edges, labels, attributes }: Sizes,
): string {
  if (kernel !== undefined || edges / graphs < Math.max(LARGE_EDGES, EDGES_PER_GRAPH * graphs)) return 'smo';
  const variables = edges * labels * (associative ? 1 : labels);
  return variables <= Math.min(MAX_VARIABLES, VARIABLES_PER_WEIGHT * attributes * labels)
    ? 'min-max'
    : 'cutting-plane';
}

/** As `Purpose` in assembly/structures/graph/planner.ts. */
export function purposeOf({ learner, solver }: Options): number {
  if (learner === 'crf' || solver === 'eg') return 0;
  return solver === 'min-max' ? 2 : 1;
}

/** Why inference is not exact, and the example that is to blame, if one is. */
interface Inexactness {
  readonly why: string;
  readonly example?: number;
}

export const notExact = ({ why, example }: Inexactness, consequence: string): InputError =>
  new InputError(`${why}, ${consequence}`, { example }, 'option');

/** The solver of a CRF, unless any will do. `loopy` is given if some graph has only approximate marginals. */
export function logSolver(
  { associative }: Options,
  { solver, kernel }: Options,
  loopy?: Inexactness,
): unknown {
  if (loopy === undefined) {
    if (associative && solver === 'lbfgs') {
      throw optionError(
        'the solver lbfgs cannot hold the weights of an associative network at 0 or more; use frank-wolfe or eg, with a penalty',
      );
    }
    return solver ?? (associative ? 'frank-wolfe' : undefined);
  }
  const needs = 'so a CRF needs loopy belief propagation and the solver lbfgs';
  if (associative)
    throw notExact(
      loopy,
      `${needs}, which cannot hold an associative network's weights at 0 or more; use the learner m3n`,
    );
  if (kernel !== undefined) throw notExact(loopy, `${needs}, which cannot use a kernel; use the learner m3n`);
  if (solver !== undefined && solver !== 'lbfgs') throw notExact(loopy, `${needs}, not ${solver}`);
  return 'lbfgs';
}
