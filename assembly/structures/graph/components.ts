import { Network } from '../../inference/network/network';
import { Ints } from '../../numeric/vector';

/** The connected components of a network, each as a list of its nodes and a list of its edges. */
export class Components {
  count: i32 = 0;
  /** For each component its first node and its first edge; for each of those the next one. −1 ends a list. */
  readonly firstNodes: Ints = new Ints();
  readonly firstEdges: Ints = new Ints();
  readonly nextNodes: Ints = new Ints();
  readonly nextEdges: Ints = new Ints();
  private readonly parents: Ints = new Ints();

  find(network: Network): void {
    const parents = this.parents;
    this.count = this.firstNodes.length = this.firstEdges.length = 0;
    for (let node = 0; node < network.nodeCount; node++) parents.push(node);
    for (let edge = 0; edge < network.edgeCount; edge++) {
      const first = this.root(network.first(edge));
      const second = this.root(network.second(edge));
      parents[max(first, second)] = min(first, second);
    }
    // A parent comes before its child, so it already holds the number of their component.
    this.nextNodes.resize(network.nodeCount);
    for (let node = 0; node < network.nodeCount; node++) {
      if (parents[node] == node) {
        parents[node] = this.count++;
        this.firstNodes.push(-1);
        this.firstEdges.push(-1);
      } else parents[node] = parents[parents[node]];
    }
    for (let node = network.nodeCount - 1; node >= 0; node--) {
      this.nextNodes[node] = this.firstNodes[parents[node]];
      this.firstNodes[parents[node]] = node;
    }
    this.nextEdges.resize(network.edgeCount);
    for (let edge = network.edgeCount - 1; edge >= 0; edge--) {
      this.nextEdges[edge] = this.firstEdges[parents[network.first(edge)]];
      this.firstEdges[parents[network.first(edge)]] = edge;
    }
    parents.free();
  }

  private root(node: i32): i32 {
    const parents = this.parents;
    while (parents[node] != node) {
      parents[node] = parents[parents[node]];
      node = parents[node];
    }
    return node;
  }
}
