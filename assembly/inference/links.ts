import { Row } from '../numeric/simd';
import { Ints } from '../numeric/vector';
import { Network } from './network';

/**
 * Who neighbours whom in a network. A link is all the edges between two nodes, and goes by the first of them. An arc is
 * a link seen from one end: 2·edge from its first node, and 2·edge + 1 from its second.
 */
export class Links {
  /** For each edge, the next one of its link, or −1. */
  readonly repeats: Ints = new Ints();
  /** A node has the `arcs` from `starts[node]` up to `starts[node + 1]`. */
  readonly starts: Ints = new Ints();
  readonly arcs: Ints = new Ints();
  private readonly lastArcs: Ints = new Ints();

  /** The node from which the arc is seen. Its other end is that of `arc ^ 1`. */
  @inline
  static node(network: Network, arc: i32): i32 {
    return load<i32>(network.ends + Row.bytes(arc));
  }

  find(network: Network): void {
    const starts = this.starts;
    const arcs = this.arcs;
    const arcCount = 2 * network.edgeCount;
    starts.zeros(network.nodeCount + 2);
    arcs.resize(arcCount);
    for (let arc = 0; arc < arcCount; arc++) starts[Links.node(network, arc) + 2] += 1;
    for (let node = 0; node < network.nodeCount; node++) starts[node + 2] += starts[node + 1];
    for (let arc = 0; arc < arcCount; arc++) {
      const next = Links.node(network, arc) + 1;
      arcs[starts[next]] = arc;
      starts[next] += 1;
    }
    starts.length--;
    this.joinRepeats(network);
  }

  private joinRepeats(network: Network): void {
    const lastArcs = this.lastArcs;
    memory.fill(lastArcs.resize(network.nodeCount), 0xff, Row.bytes(network.nodeCount));
    memory.fill(this.repeats.resize(network.edgeCount), 0xff, Row.bytes(network.edgeCount));
    let kept = 0;
    for (let node = 0, i = 0; node < network.nodeCount; node++) {
      for (; i < this.starts[node + 1]; i++) {
        const arc = this.arcs[i];
        const neighbour = Links.node(network, arc ^ 1);
        const last = lastArcs[neighbour];
        if (last >= 0 && Links.node(network, last) == node) this.repeats[last >> 1] = arc >> 1;
        else this.arcs[kept++] = arc;
        lastArcs[neighbour] = arc;
      }
      this.starts[node + 1] = kept;
    }
    this.arcs.length = kept;
  }
}
