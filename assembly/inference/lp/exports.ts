// MAP on a factor graph that the host wrote, which needs no model. An instance solves one graph.

import { answer, figures, packet } from '../../io';
import { Row } from '../../numeric/simd';
import { Ints } from '../../numeric/vector';
import { Network } from '../network/network';
import { BranchAndBound } from './branch-and-bound';
import { CountFactor } from './count-factor';
import { FactorLp } from './factor-lp';
import { NetworkMap } from './network-map';
import { readTables } from './read-tables';
import { TableFactor } from './table-factor';

let relaxation: BranchAndBound | null = null;
let hasBranched = false;

/** No score that the host writes is above 0. `base` is the part of their sum that `lp` does not see. */
function configure(
  lp: BranchAndBound,
  tolerance: f64,
  offset: f64,
  base: f64,
  maxIterations: i32,
  deadline: f64,
): void {
  lp.relativeTolerance = tolerance;
  lp.offset = offset + base;
  lp.ceiling = -base;
  lp.maxIterations = maxIterations;
  lp.deadline = deadline;
  packet.keep();
  relaxation = lp;
}

/** Begins a result of f64: the bound, whether the labelling is proved and beats `rival`, and the labelling. */
function reportLabelling(lp: BranchAndBound, rival: f64): void {
  figures.length = 0;
  figures.push(lp.bound);
  figures.push(f64(lp.isProved));
  figures.push(f64(lp.labellingScore > rival));
  for (let i = 0; i < lp.labelling.length; i++) figures.push(lp.labelling[i]);
}

/** Goes on with the fractional point's score, whether it converged and the iterations. Its marginals are to follow. */
function reportRelaxation(lp: BranchAndBound, value: f64): void {
  reportLabelling(lp, -Infinity);
  figures.push(value);
  figures.push(f64(lp.isConverged));
  figures.push(lp.iterations);
}

/**
 * Reads the states of each node, a padded row of f32 for each, the tables, the ends of each edge and the number of
 * its table. The result is as `reportRelaxation` says.
 */
export function relaxNetwork(
  nodeCount: i32,
  edgeCount: i32,
  labels: i32,
  tolerance: f64,
  offset: f64,
  maxIterations: i32,
  deadline: f64,
): void {
  const network = new Network();
  network.nodeCount = nodeCount;
  network.edgeCount = edgeCount;
  network.labels = labels;
  const stateCounts = packet.take(nodeCount);
  network.nodes = packet.take(nodeCount * network.stride);
  const tables = readTables(packet);
  network.ends = packet.take(2 * edgeCount);
  network.tables = packet.take(edgeCount);
  for (let at = network.tables; at < network.tables + Row.bytes(edgeCount); at += 4)
    store<i32>(at, tables[load<i32>(at)]);
  const lp = new NetworkMap();
  configure(lp, tolerance, offset, 0, maxIterations, deadline);
  lp.solveOnce(network);
  reportRelaxation(lp, lp.value);
  for (let node = 0; node < nodeCount; node++) {
    const states = load<i32>(stateCounts + Row.bytes(node));
    for (let state = 0; state < states; state++) figures.push(Row.get(lp.point.row(node), state));
  }
  answer<f64>(figures);
}

/** Comes between `relaxNetwork` and any search. The result is as `reportLabelling` says. */
export function solveFractionalPart(budget: f64, deadline: f64): void {
  const lp = changetype<NetworkMap>(relaxation);
  lp.deadline = deadline;
  lp.solveFractionalPart(budget);
  reportLabelling(lp, -Infinity);
  answer<f64>(figures);
}

/** Reads the number of states, and an f64 for each. Returns what the indicators' scores leave out. */
function readVariable(lp: FactorLp): f64 {
  const states = packet.int();
  const scores = packet.take(2 * states);
  const variable = lp.addVariable(states);
  const first = lp.graph.firstIndicators[variable];
  let base: f64 = 0;
  for (let state = 0; state < states; state++) {
    const score = load<f64>(scores + 8 * state);
    if (score == -Infinity) lp.forbid(variable, state);
    else if (states != 2) lp.scores[first + state] = score;
    else if (state == 0) base = score;
    else lp.scores[first] = score - base;
  }
  return base;
}

/** Reads the number of its table, its arity and its variables. */
function readTableFactor(lp: FactorLp, tables: Ints): void {
  const factor = new TableFactor(lp.graph);
  factor.table = tables[packet.int()];
  factor.arity = packet.int();
  factor.variables = packet.take(0);
  for (let left = factor.arity; left > 0; left--) lp.linkVariable(packet.int());
  lp.addFactor(factor);
}

/** Reads the least and the most literals that may hold, their number, and for each a variable, a state and a negation. */
function readCountFactor(lp: FactorLp): void {
  const factor = new CountFactor(lp.graph);
  factor.least = packet.int();
  factor.most = packet.int();
  for (let left = packet.int(); left > 0; left--) {
    const variable = packet.int();
    const state = packet.int();
    const isBinary = lp.graph.stateCounts[variable] == 2;
    lp.link(lp.graph.firstIndicators[variable] + (isBinary ? 0 : state));
    factor.negations.push(packet.int() ^ i32(isBinary && state == 0));
  }
  lp.addFactor(factor);
}

/**
 * Reads the variables, the tables of f64, the table factors and the logic factors. The result is as `reportRelaxation`
 * says, and every score in it or in a later one is less by what is returned.
 */
export function relaxFactorGraph(
  variableCount: i32,
  tableFactorCount: i32,
  logicFactorCount: i32,
  tolerance: f64,
  offset: f64,
  maxIterations: i32,
  deadline: f64,
): f64 {
  const lp = new FactorLp();
  let base: f64 = 0;
  for (let variable = 0; variable < variableCount; variable++) base += readVariable(lp);
  const tables = readTables(packet);
  for (let factor = 0; factor < tableFactorCount; factor++) readTableFactor(lp, tables);
  for (let factor = 0; factor < logicFactorCount; factor++) readCountFactor(lp);
  configure(lp, tolerance, offset, base, maxIterations, deadline);
  lp.solve();
  const graph = lp.graph;
  if (lp.labellingScore == -Infinity)
    for (let variable = 0; variable < variableCount; variable++)
      lp.labelling[variable] = graph.likeliest(lp.means, variable);
  reportRelaxation(lp, lp.iterateScore());
  for (let variable = 0; variable < variableCount; variable++)
    for (let state = 0; state < graph.stateCounts[variable]; state++)
      figures.push(graph.marginal(lp.means, variable, state));
  answer<f64>(figures);
  return base;
}

/**
 * Goes on with branch and bound on the graph last relaxed, for a labelling that scores over `rival`. The result is as
 * `reportLabelling` says.
 */
export function searchFactorGraph(budget: f64, deadline: f64, rival: f64): void {
  const lp = changetype<BranchAndBound>(relaxation);
  const known = max(lp.labellingScore, rival);
  lp.deadline = deadline;
  lp.labellingScore = known;
  if (hasBranched) lp.resume(budget);
  else lp.search(budget);
  hasBranched = true;
  reportLabelling(lp, known);
  answer<f64>(figures);
}
