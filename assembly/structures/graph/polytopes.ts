import { Network } from '../../inference/network/network';
import { Row } from '../../numeric/simd';
import { Polytope } from '../polytope';
import { CliquePolytope } from '../shared/clique-polytope';
import { describeNodes, fitTable, repairNodes, tieEdge } from '../shared/local-polytope';
import { Layout } from './layout';

/** The polytopes of the graph that a layout has open: exact along a junction tree, or local. */
export class GraphPolytopes extends CliquePolytope {
  constructor(private readonly layout: Layout) {
    super();
  }

  describeLocal(network: Network, polytope: Polytope): void {
    const labels = network.labels;
    describeNodes(network.nodeCount, labels, polytope);
    const isAssociative = network.isAssociative;
    const lines = isAssociative ? 1 : labels;
    for (let edge = 0; edge < network.edgeCount; edge++) {
      const start = polytope.variableCount;
      for (let pair = 0; pair < lines * labels; pair++) {
        this.addEdgeParts(polytope, edge, isAssociative ? pair : pair / labels, pair % labels);
        polytope.endVariable();
      }
      tieEdge(start, network.first(edge), network.second(edge), labels, isAssociative, polytope);
    }
  }

  repairLocal(network: Network, z: usize): void {
    const labels = network.labels;
    repairNodes(network.nodeCount, labels, z);
    let table = z + Row.bytes(network.nodeCount * labels);
    for (let edge = 0; edge < network.edgeCount; edge++) {
      const first = z + Row.bytes(network.first(edge) * labels);
      const second = z + Row.bytes(network.second(edge) * labels);
      if (network.isAssociative) {
        // Weights are not negative, so no point is better than the one with the most agreement.
        for (let label = 0; label < labels; label++)
          Row.set(table, label, min(Row.get(first, label), Row.get(second, label)));
      } else fitTable(table, first, second, labels);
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
