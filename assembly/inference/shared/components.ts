import { Incidence } from '../../numeric/incidence';
import { Ints } from '../../numeric/vector';

/** A union-find forest over the nodes, and the component of each edge. */
const parents = new Ints();
const ofEdges = new Ints();

/** The connected components of a graph, numbered in the order of their first nodes. */
export class Components {
  count: i32 = 0;
  /** The nodes and the edges of each component. */
  readonly nodes: Incidence = new Incidence();
  readonly edges: Incidence = new Incidence();

  /** `ends` has two i32 for each edge: its nodes. */
  find(nodeCount: i32, ends: usize, edgeCount: i32): void {
    parents.length = ofEdges.length = this.count = 0;
    for (let node = 0; node < nodeCount; node++) parents.push(node);
    for (let edge = 0; edge < edgeCount; edge++) {
      const first = rootOf(load<i32>(ends + 8 * edge));
      const second = rootOf(load<i32>(ends + 8 * edge, 4));
      parents[max(first, second)] = min(first, second);
    }
    // A parent comes before its child, so it already holds the number of their component.
    for (let node = 0; node < nodeCount; node++)
      parents[node] = parents[node] == node ? this.count++ : parents[parents[node]];
    for (let edge = 0; edge < edgeCount; edge++) ofEdges.push(parents[load<i32>(ends + 8 * edge)]);
    this.nodes.index(parents.data, parents.length, this.count);
    this.edges.index(ofEdges.data, ofEdges.length, this.count);
  }
}

function rootOf(node: i32): i32 {
  while (parents[node] != node) {
    parents[node] = parents[parents[node]];
    node = parents[node];
  }
  return node;
}
