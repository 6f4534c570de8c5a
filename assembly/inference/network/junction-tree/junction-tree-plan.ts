import { Row } from '../../../numeric/simd';
import { Ints } from '../../../numeric/vector';
import { Links } from '../links';
import { Network } from '../network';
import { CLIQUE_WORDS, Clique, Cliques } from './cliques';
import { MinFill } from './min-fill';

/** A large graph is first tried on a patch of this many nodes, where a wide one already fails. */
const PATCH_NODES = 4096;
/** Keeps the tables within one block of memory, and a clique's axes within the bits of an i32. */
const MOST_ENTRIES: f64 = <f64>(1 << 27);

/** Finds a junction tree by min-fill. A plan depends on the edges and the number of labels alone. */
export class JunctionTreePlanner {
  /** Of the last plan: the size of its largest clique, less one. After a failure, the width reached by then. */
  width: i32 = 0;
  /** Of the last plan: the entries of all its tables, which time and memory (4 bytes each) go by. */
  entries: f64 = 0;

  private readonly links: Links = new Links();
  private readonly minFill: MinFill = new MinFill();
  private readonly order: Ints = new Ints();
  /** Each node's place in `order`, or −1. */
  private readonly places: Ints = new Ints();
  private readonly arcsTo: Ints = new Ints();

  /**
   * Appends a plan to `plans`, or nothing if its tables would have over `maxEntries` entries in all (or over 2²⁷), and says
   * whether it did. `JunctionTree` and `CliquePolytope` take its address, `plans.at(start)`.
   */
  plan(network: Network, maxEntries: f64, plans: Ints): bool {
    const start = plans.length;
    const limit = min(maxEntries, MOST_ENTRIES);
    this.links.find(network);
    if (network.nodeCount > 4 * PATCH_NODES) {
      this.choosePatch(network);
      const isNarrow = this.eliminate(network, limit, plans);
      plans.length = start;
      if (!isNarrow) return false;
    }
    this.order.resize(network.nodeCount);
    this.places.resize(network.nodeCount);
    for (let node = 0; node < network.nodeCount; node++) this.order[node] = this.places[node] = node;
    if (!this.eliminate(network, limit, plans)) {
      plans.length = start;
      return false;
    }
    this.connect(network, changetype<Cliques>(plans.at(start)));
    return true;
  }

  /** Lists the nodes nearest to the middle one. */
  private choosePatch(network: Network): void {
    const links = this.links;
    const order = this.order;
    this.places.minusOnes(network.nodeCount);
    order.length = 0;
    order.push(network.nodeCount >> 1);
    this.places[order[0]] = 0;
    for (let next = 0; next < order.length; next++) {
      for (
        let i = links.starts[order[next]];
        i < links.starts[order[next] + 1] && order.length < PATCH_NODES;
        i++
      ) {
        const neighbour = network.end(links.places[i] ^ 1);
        if (this.places[neighbour] >= 0) continue;
        this.places[neighbour] = order.length;
        order.push(neighbour);
      }
    }
  }

  /** Gives `minFill` the graph among the nodes in `order`, unless its edges alone prove it wider than `maxWidth`. */
  private copyGraph(network: Network, maxWidth: i32): bool {
    const links = this.links;
    const count = this.order.length;
    this.width = links.places.length / max(1, 2 * network.nodeCount);
    if (this.width > maxWidth) return false;
    this.minFill.reset(count, maxWidth);
    for (let place = 0; place < count; place++) {
      for (let i = links.starts[this.order[place]]; i < links.starts[this.order[place] + 1]; i++) {
        const other = this.places[network.end(links.places[i] ^ 1)];
        if (other > place) this.minFill.join(place, other);
      }
    }
    return true;
  }

  /** Appends the cliques of the nodes in `order`, yet without their tree. */
  private eliminate(network: Network, limit: f64, plans: Ints): bool {
    const minFill = this.minFill;
    const count = this.order.length;
    const start = plans.length;
    let maxWidth = -1;
    for (let size: f64 = network.labels; size <= limit && maxWidth < 30; size *= network.labels) maxWidth++;
    this.entries = 0;
    if (!this.copyGraph(network, maxWidth)) return false;
    plans.padTo(start + 3 + count * CLIQUE_WORDS);
    plans.append(this.links.repeats.data, network.edgeCount);
    changetype<Cliques>(plans.at(start)).count = count;
    for (let index = 0; index < count; index++) {
      const node = minFill.next();
      const width = node < 0 ? minFill.leastDegree() : minFill.neighbours.length;
      this.width = max(this.width, width);
      if (node < 0) return false;
      const cliques = changetype<Cliques>(plans.at(start));
      const clique = cliques.at(index);
      clique.node = node;
      clique.width = width;
      clique.members = plans.length - start;
      clique.offset = cliques.entries;
      clique.slab = 1;
      for (let i = 0; i < width; i++) clique.slab *= network.labels;
      this.entries += clique.slab * network.labels;
      if (this.entries > limit) return false;
      cliques.entries = <i32>this.entries;
      cliques.largestSlab = max(cliques.largestSlab, clique.slab);
      for (let i = 0; i < width; i++) store<i32>(plans.extend(2), minFill.neighbours[i]);
    }
    return true;
  }

  private connect(network: Network, cliques: Cliques): void {
    for (let index = 0; index < cliques.count; index++) this.places[cliques.at(index).node] = index;
    this.arcsTo.minusOnes(network.nodeCount);
    for (let index = cliques.count - 1; index >= 0; index--) {
      const clique = cliques.at(index);
      this.arrangeMembers(network, clique, changetype<usize>(cliques) + Row.bytes(clique.members));
      clique.parent = clique.width == 0 ? -1 : this.places[cliques.member(clique, 0)];
      clique.axes = 1;
      for (let i = 1, axis = 0; i < clique.width; i++) {
        while (cliques.member(cliques.at(clique.parent), axis) != cliques.member(clique, i)) axis++;
        clique.axes |= 2 << axis;
      }
    }
  }

  /** Sorts the members by their place, and notes their arcs. */
  private arrangeMembers(network: Network, clique: Clique, members: usize): void {
    const links = this.links;
    for (let i = links.starts[clique.node]; i < links.starts[clique.node + 1]; i++)
      this.arcsTo[network.end(links.places[i] ^ 1)] = links.places[i];
    for (let i = 0; i < clique.width; i++) {
      let hole = members + 8 * i;
      const node = load<i32>(hole);
      const arc = this.arcsTo[node];
      for (; hole > members && this.places[load<i32>(hole - 8)] > this.places[node]; hole -= 8)
        store<u64>(hole, load<u64>(hole - 8));
      store<i32>(hole, node);
      store<i32>(hole, arc >= 0 && network.end(arc) == clique.node ? arc : -1, 4);
    }
  }
}
