import { Network } from '../../inference/network';
import { Row } from '../../numeric/simd';
import { fitTable, normalise } from '../chain-polytope';
import { CliquePolytope } from '../clique-polytope';
import { Polytope } from '../polytope';
import { Layout } from './layout';

/**
 * The polytopes of the graph that a layout has open: exact along a junction tree, or local. The local one has a variable
 * for each label of each node, and then for each pair of labels of each edge, whose lines and columns sum to its ends.
 * An associative edge has a variable only for each label, which exceeds that of neither end.
 */
export class GraphPolytopes extends CliquePolytope {
  constructor(private readonly layout: Layout) {
    super();
  }

  describeLocal(network: Network, polytope: Polytope): void {
    const labels = network.labels;
    for (let node = 0; node < network.nodeCount; node++) {
      for (let label = 0; label < labels; label++) {
        this.addNodeParts(polytope, node, label);
        polytope.addTerm(polytope.endVariable(), 1);
      }
      polytope.endRow(1);
    }
    const isAssociative = network.isAssociative;
    const lines = isAssociative ? 1 : labels;
    for (let edge = 0; edge < network.edgeCount; edge++) {
      const start = polytope.variableCount;
      for (let pair = 0; pair < lines * labels; pair++) {
        this.addEdgeParts(polytope, edge, isAssociative ? pair : pair / labels, pair % labels);
        polytope.endVariable();
      }
      for (let row = 0; row < 2 * labels; row++) {
        const label = row % labels;
        const isLine = row < labels && !isAssociative;
        for (let other = 0; other < lines; other++)
          polytope.addTerm(start + (isLine ? label * labels + other : other * labels + label), 1);
        polytope.addTerm((row < labels ? network.first(edge) : network.second(edge)) * labels + label, -1);
        polytope.endRow(0, isAssociative);
      }
    }
  }

  repairLocal(network: Network, z: usize): void {
    const labels = network.labels;
    for (let node = 0; node < network.nodeCount; node++) normalise(z + Row.bytes(node * labels), labels);
    let table = z + Row.bytes(network.nodeCount * labels);
    for (let edge = 0; edge < network.edgeCount; edge++) {
      const first = z + Row.bytes(network.first(edge) * labels);
      const second = z + Row.bytes(network.second(edge) * labels);
      if (network.isAssociative) {
        // Weights are not negative, so no point is better than the one with the most agreement.
        for (let label = 0; label < labels; label++)
          Row.set(table, label, min(Row.get(first, label), Row.get(second, label)));
      } else fitTable(table, first, labels, second, labels);
      table += Row.bytes(network.isAssociative ? labels : labels * labels);
    }
  }

  protected addNodeParts(polytope: Polytope, node: i32, label: i32): void {
    polytope.addPart(node * this.layout.network.stride + label);
  }

  protected addEdgeParts(polytope: Polytope, edge: i32, firstLabel: i32, secondLabel: i32): void {
    polytope.addPart(this.layout.part(edge, firstLabel, secondLabel));
  }
}
