import { Network } from '../../inference/network/network';
import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Polytope } from '../polytope';
import { CliquePolytope } from '../shared/clique-polytope';

/** A node's row and an edge's table, in floats, and the entries for "present" and "both present". */
const NODE_SIZE = 4;
const EDGE_SIZE = 8;
const PRESENT = 1;
const BOTH_PRESENT = 5;

/** Numbers laid out as a network with a node for each label, whose state is 0 if it is absent and 1 if it is present. */
export class LabelNetwork extends Network {
  private readonly floats: Floats = new Floats();
  private readonly addresses: Ints = new Ints();

  /** `ends` must stay as it is. */
  constructor(nodeCount: i32, ends: Ints) {
    super();
    const edgeCount = ends.length >> 1;
    this.labels = 2;
    this.nodeCount = nodeCount;
    this.edgeCount = edgeCount;
    this.ends = ends.data;
    this.nodes = this.floats.zeros(NODE_SIZE * nodeCount + EDGE_SIZE * edgeCount);
    for (let edge = 0; edge < edgeCount; edge++)
      this.addresses.push(<i32>this.floats.at(NODE_SIZE * nodeCount + EDGE_SIZE * edge));
    this.tables = this.addresses.data;
  }

  clear(): void {
    this.floats.zeros(this.floats.length);
  }

  /** Takes its scores from a row for the labels, one for their absences unless that is 0, and one for the edges. */
  read(presences: usize, absences: usize, pairs: usize): void {
    for (let node = 0; node < this.nodeCount; node++) {
      Row.set(this.row(node), 0, absences == 0 ? 0 : Row.get(absences, node));
      Row.set(this.row(node), PRESENT, Row.get(presences, node));
    }
    for (let edge = 0; edge < this.edgeCount; edge++)
      Row.set(this.table(edge), BOTH_PRESENT, Row.get(pairs, edge));
  }

  write(presences: usize, pairs: usize): void {
    for (let node = 0; node < this.nodeCount; node++)
      Row.set(presences, node, Row.get(this.row(node), PRESENT));
    for (let edge = 0; edge < this.edgeCount; edge++)
      Row.set(pairs, edge, Row.get(this.table(edge), BOTH_PRESENT));
  }
}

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
