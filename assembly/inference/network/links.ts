import { Incidence } from '../../numeric/incidence';
import { Ints } from '../../numeric/vector';
import { Network } from './network';

/**
 * Who neighbours whom in a network. A link is all the edges between two nodes, and goes by the first of them. An arc is
 * a link seen from one end: 2·edge from its first node, and 2·edge + 1 from its second. A node's `places` are its arcs.
 */
export class Links extends Incidence {
  /** For each edge, the next one of its link, or −1. */
  readonly repeats: Ints = new Ints();
  private readonly lastArcs: Ints = new Ints();

  find(network: Network): void {
    this.index(network.ends, 2 * network.edgeCount, network.nodeCount);
    const lastArcs = this.lastArcs;
    lastArcs.minusOnes(network.nodeCount);
    this.repeats.minusOnes(network.edgeCount);
    let kept = 0;
    for (let node = 0, i = 0; node < network.nodeCount; node++) {
      for (; i < this.starts[node + 1]; i++) {
        const arc = this.places[i];
        const neighbour = network.end(arc ^ 1);
        const last = lastArcs[neighbour];
        if (last >= 0 && network.end(last) == node) this.repeats[last >> 1] = arc >> 1;
        else this.places[kept++] = arc;
        lastArcs[neighbour] = arc;
      }
      this.starts[node + 1] = kept;
    }
    this.places.length = kept;
  }
}
