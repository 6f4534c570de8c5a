import { CliqueTables } from '../../inference/network/junction-tree/clique-tables';
import { Clique, Cliques } from '../../inference/network/junction-tree/cliques';
import { Network } from '../../inference/network/network';
import { Quad, Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Polytope } from '../polytope';

/**
 * The exact polytope of a network along a plan from `JunctionTreePlanner`, which a forest has too: a variable for each
 * entry of each clique, and cliques that agree on their separators. A subclass says which parts the network's entries
 * stand for. Only the network's sizes and ends are read.
 */
export abstract class CliquePolytope {
  private readonly message: Floats = new Floats();
  /** For each state of a separator the last entry of the parent that agrees with it, and for each entry the one before. */
  private readonly lastEntries: Ints = new Ints();
  private readonly earlierEntries: Ints = new Ints();

  /** Calls `polytope.addPart` for each part, if any, that this label of the node stands for. */
  protected abstract addNodeParts(polytope: Polytope, node: i32, label: i32): void;
  /** The same for an edge. In an associative network it is asked about equal labels only. */
  protected abstract addEdgeParts(polytope: Polytope, edge: i32, firstLabel: i32, secondLabel: i32): void;

  /** Fills an empty polytope. */
  describe(network: Network, plan: usize, polytope: Polytope): void {
    const cliques = changetype<Cliques>(plan);
    for (let index = 0; index < cliques.count; index++) {
      const clique = cliques.at(index);
      for (let entry = 0; entry < clique.slab * network.labels; entry++)
        this.addVariable(network, cliques, clique, entry, polytope);
      this.addRows(network.labels, cliques, clique, polytope);
    }
  }

  /** From the roots down, keeps each node's probabilities given its separator, and takes the separator's from the parent. */
  repair(network: Network, plan: usize, z: usize): void {
    const cliques = changetype<Cliques>(plan);
    const labels = network.labels;
    const message = this.message.resize(Quad.pad(cliques.largestSlab));
    for (let index = cliques.count - 1; index >= 0; index--) {
      const clique = cliques.at(index);
      for (let state = 0; state < clique.slab; state++) {
        const column = z + Row.bytes(clique.offset + state);
        let sum: f32 = 0;
        for (let label = 0; label < labels; label++) sum += Row.get(column, label * clique.slab);
        for (let at = 0; at < labels * clique.slab; at += clique.slab)
          Row.set(column, at, sum > 0 ? Row.get(column, at) / sum : <f32>1 / <f32>labels);
      }
      CliqueTables.condition(cliques, clique, labels, z, message);
    }
  }

  private addVariable(
    network: Network,
    cliques: Cliques,
    clique: Clique,
    entry: i32,
    polytope: Polytope,
  ): void {
    const own = entry / clique.slab;
    this.addNodeParts(polytope, clique.node, own);
    for (let i = clique.width - 1, rest = entry; i >= 0; i--, rest /= network.labels) {
      const other = rest % network.labels;
      if (network.isAssociative && other != own) continue;
      for (
        let edge = cliques.arc(clique, i) >> 1;
        edge >= 0;
        edge = load<i32>(cliques.repeats + Row.bytes(edge))
      ) {
        const isFirst = network.first(edge) == clique.node;
        this.addEdgeParts(polytope, edge, isFirst ? own : other, isFirst ? other : own);
      }
    }
    polytope.endVariable();
  }

  /** For each state of the separator, the clique and its parent give it the same sum. A root sums to 1. */
  private addRows(labels: i32, cliques: Cliques, clique: Clique, polytope: Polytope): void {
    this.lastEntries.minusOnes(clique.slab);
    if (clique.parent >= 0) this.groupEntries(labels, cliques.at(clique.parent), clique.axes);
    for (let state = 0; state < clique.slab; state++) {
      for (let label = 0; label < labels; label++)
        polytope.addTerm(clique.offset + label * clique.slab + state, 1);
      for (let entry = this.lastEntries[state]; entry >= 0; entry = this.earlierEntries[entry])
        polytope.addTerm(cliques.at(clique.parent).offset + entry, -1);
      polytope.endRow(clique.parent < 0 ? 1 : 0);
    }
  }

  private groupEntries(labels: i32, parent: Clique, axes: i32): void {
    this.earlierEntries.resize(parent.slab * labels);
    for (let entry = 0; entry < parent.slab * labels; entry++) {
      let state = 0;
      for (let axis = 0, size = parent.slab; axis <= parent.width; axis++, size /= labels)
        if ((axes >> axis) & 1) state = state * labels + ((entry / size) % labels);
      this.earlierEntries[entry] = this.lastEntries[state];
      this.lastEntries[state] = entry;
    }
  }
}
