import { Network } from '../../inference/network/network';
import { Row } from '../../numeric/simd';
import { Polytope } from '../polytope';
import { CliquePolytope } from '../shared/clique-polytope';
import { PRESENT } from './label-network';

/** The exact polytope of a network of labels whose parts for edges begin at `firstPair`. */
export class LabelCliques extends CliquePolytope {
  constructor(private readonly firstPair: i32) {
    super();
  }

  protected addNodeParts(polytope: Polytope, node: i32, label: i32): void {
    if (label == PRESENT) polytope.addPart(node);
  }

  protected addEdgeParts(polytope: Polytope, edge: i32, firstLabel: i32, secondLabel: i32): void {
    if ((firstLabel & secondLabel) == PRESENT) polytope.addPart(this.firstPair + edge);
  }
}

/** The local polytope, with a variable for each part: max(0, z_u + z_v − 1) ≤ z_uv ≤ min(z_u, z_v). It is exact on a tree. */
export class LabelPairs {
  static describe(network: Network, firstPair: i32, polytope: Polytope): void {
    for (let variable = 0; variable < network.nodeCount + network.edgeCount; variable++) {
      polytope.addPart(variable < network.nodeCount ? variable : firstPair + variable - network.nodeCount);
      polytope.endVariable();
    }
    for (let edge = 0; edge < network.edgeCount; edge++) {
      for (let row = 0; row < 3; row++) {
        const sign: f32 = row == 2 ? 1 : -1;
        polytope.addTerm(network.nodeCount + edge, -sign);
        if (row != 1) polytope.addTerm(network.first(edge), sign);
        if (row != 0) polytope.addTerm(network.second(edge), sign);
        polytope.endRow(max<f32>(0, sign), true);
      }
    }
  }

  static repair(network: Network, z: usize): void {
    for (let edge = 0; edge < network.edgeCount; edge++) {
      const first = Row.get(z, network.first(edge));
      const second = Row.get(z, network.second(edge));
      const both = max(Row.get(z, network.nodeCount + edge), first + second - 1);
      Row.set(z, network.nodeCount + edge, min(both, min(first, second)));
    }
  }
}
