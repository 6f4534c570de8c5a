// Which solvers suit the graphs that training was given.

import { optionError } from '../../../bindings/errors';
import type { Options } from '../definition';

/** Graphs are large from so many edges each, and few while each has so many edges for every graph there is. */
const LARGE_EDGES = 200;
const EDGES_PER_GRAPH = 20;
/** A step of min-max visits every variable of the polytopes, and cutting planes need more passes as weights grow. */
const VARIABLES_PER_WEIGHT = 50;
const MAX_VARIABLES = 5_000_000;

export interface Sizes {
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

/** The solver of a CRF, unless any will do. `whyLoopy` says why some graph has only approximate marginals, if one has. */
export function logSolver({ associative }: Options, { solver, kernel }: Options, whyLoopy?: string): unknown {
  if (whyLoopy === undefined) {
    if (associative && solver === 'lbfgs') {
      throw optionError(
        'the solver lbfgs cannot hold the weights of an associative network at 0 or more; use frank-wolfe or eg, with a penalty',
      );
    }
    return solver ?? (associative ? 'frank-wolfe' : undefined);
  }
  const needs = `${whyLoopy}, so a CRF needs loopy belief propagation and the solver lbfgs`;
  if (associative)
    throw optionError(
      `${needs}, which cannot hold an associative network's weights at 0 or more; use the learner m3n`,
    );
  if (kernel !== undefined) throw optionError(`${needs}, which cannot use a kernel; use the learner m3n`);
  if (solver !== undefined && solver !== 'lbfgs') throw optionError(`${needs}, not ${solver}`);
  return 'lbfgs';
}
