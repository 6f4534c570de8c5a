// An entry of its own, no part of the core, through which tests reach the algorithms on a `Network`.

import { Forest } from '../../../assembly/inference/network/forest';
import { GraphCut } from '../../../assembly/inference/network/graph-cut';
import { JunctionTree } from '../../../assembly/inference/network/junction-tree/junction-tree';
import { JunctionTreePlanner } from '../../../assembly/inference/network/junction-tree/junction-tree-plan';
import { LoopyBp } from '../../../assembly/inference/network/loopy-bp';
import { Network } from '../../../assembly/inference/network/network';
import { Floats, Ints } from '../../../assembly/numeric/vector';
import { Polytope } from '../../../assembly/structures/polytope';
import { CliquePolytope } from '../../../assembly/structures/shared/clique-polytope';

/** A part is the index of its score in the memory, which tests can then read. */
class AddressPolytope extends CliquePolytope {
  protected addNodeParts(polytope: Polytope, node: i32, label: i32): void {
    polytope.addPart(<i32>(network.row(node) >> 2) + label);
  }

  protected addEdgeParts(polytope: Polytope, edge: i32, first: i32, second: i32): void {
    polytope.addPart(
      <i32>(network.table(edge) >> 2) + (network.isAssociative ? 0 : first * network.stride) + second,
    );
  }
}

const network = new Network();
const forest = new Forest();
const planner = new JunctionTreePlanner();
const junctionTree = new JunctionTree();
const loopy = new LoopyBp();
const cut = new GraphCut();
const cliquePolytope = new AddressPolytope();
const polytope = new Polytope();
const plans = new Ints();
const labelling = new Ints();
const messages = new Floats();
const words = new Ints();

/** Plans start after other words, as they do in use. */
const PLAN_START = 3;

export function reserve(count: i32): usize {
  return words.zeros(count);
}

export function open(
  nodeCount: i32,
  edgeCount: i32,
  labels: i32,
  isAssociative: bool,
  nodes: usize,
  ends: usize,
  tables: usize,
): void {
  network.nodeCount = nodeCount;
  network.edgeCount = edgeCount;
  network.labels = labels;
  network.isAssociative = isAssociative;
  network.nodes = nodes;
  network.ends = ends;
  network.tables = tables;
  messages.zeros(LoopyBp.messageCount(network));
}

export function planForest(): bool {
  plans.zeros(PLAN_START);
  return forest.plan(network, plans);
}

export function planJunctionTree(maxEntries: f64): bool {
  plans.zeros(PLAN_START);
  return planner.plan(network, maxEntries, plans);
}

export function width(): i32 {
  return planner.width;
}

export function labels(): usize {
  return labelling.data;
}

export function forestMax(): f64 {
  return forest.maximise(network, plans.at(PLAN_START), labelling);
}

export function junctionTreeMax(): f64 {
  return junctionTree.maximise(network, plans.at(PLAN_START), labelling);
}

export function cutMax(): f64 {
  return cut.maximise(network, labelling);
}

export function forestSum(nodes: usize, edges: usize): f64 {
  return forest.marginals(network, plans.at(PLAN_START), nodes, edges);
}

export function junctionTreeSum(nodes: usize, edges: usize): f64 {
  return junctionTree.marginals(network, plans.at(PLAN_START), nodes, edges);
}

export function loopySum(nodes: usize, edges: usize): f64 {
  return loopy.run(network, messages.data, nodes, edges);
}

/** −1 if it did not converge. */
export function sweeps(): i32 {
  return loopy.hasConverged ? loopy.sweeps : -1;
}

export function describe(): void {
  polytope.clear();
  cliquePolytope.describe(network, plans.at(PLAN_START), polytope);
}

export function repair(z: usize): void {
  cliquePolytope.repair(network, plans.at(PLAN_START), z);
}

/** The address or the length of one of the polytope's six lists. */
export function list(index: i32, wantsLength: bool): usize {
  if (index == 4) return wantsLength ? <usize>polytope.coefficients.length : polytope.coefficients.data;
  if (index == 5) return wantsLength ? <usize>polytope.bounds.length : polytope.bounds.data;
  const ints = [polytope.partStarts, polytope.parts, polytope.rowStarts, polytope.columns][index];
  return wantsLength ? <usize>ints.length : ints.data;
}
