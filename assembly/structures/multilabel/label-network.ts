import { Network } from '../../inference/network/network';
import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';

/** A node's row and an edge's table, in floats, and the entries for "present" and "both present". */
const NODE_SIZE = 4;
const EDGE_SIZE = 8;
export const PRESENT = 1;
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
