import { Matrix } from '../../numeric/matrix';
import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { softmax } from '../shared/rows';
import { LinkTables } from './link-tables';
import { Links } from './links';
import { Network } from './network';
import { NetworkInference } from './network-inference';

/**
 * Max-product and sum-product on a network without cycles. Edges that join the same two nodes count as one.
 * A plan lists the nodes, parents first, each as its arc to its parent or as ~node for a root; then `Links.repeats`.
 */
export class Forest extends NetworkInference {
  private readonly links: Links = new Links();
  private readonly tables: LinkTables = new LinkTables();
  private readonly isReached: Ints = new Ints();
  /** For each node and label, the score of the subtree below it, less a constant. */
  private readonly subtrees: Floats = new Floats();
  private readonly message: Floats = new Floats();

  /**
   * Appends a plan to `plans`, or nothing if there is a cycle, and says whether it did. A plan depends on the edges alone.
   * The other methods take its address, `plans.at(start)`.
   */
  plan(network: Network, plans: Ints): bool {
    const links = this.links;
    const isReached = this.isReached;
    const start = plans.length;
    links.find(network);
    isReached.zeros(network.nodeCount);
    let trees = 0;
    for (let root = 0, next = start; root < network.nodeCount; root++) {
      if (isReached[root]) continue;
      isReached[root] = 1;
      trees++;
      for (plans.push(~root); next < plans.length; next++) {
        const node = Forest.nodeOf(network, plans[next]);
        for (let i = links.starts[node]; i < links.starts[node + 1]; i++) {
          const back = links.places[i] ^ 1;
          if (isReached[network.end(back)]) continue;
          isReached[network.end(back)] = 1;
          plans.push(back);
        }
      }
    }
    const isForest = links.places.length == 2 * (network.nodeCount - trees);
    if (isForest) plans.append(links.repeats.data, network.edgeCount);
    else plans.length = start;
    return isForest;
  }

  maximise(network: Network, plan: usize, labelling: Ints): f64 {
    labelling.zeros(network.nodeCount);
    const best = this.collect(network, plan, true);
    if (!isFinite(best)) return best;
    const stride = network.stride;
    for (let i = 0; i < network.nodeCount; i++) {
      const arc = load<i32>(plan + Row.bytes(i));
      const node = Forest.nodeOf(network, arc);
      const row = this.subtrees.at(node * stride);
      if (arc >= 0) {
        const parentLabel = labelling[network.end(arc ^ 1)];
        const column = this.tables.table(arc) + Row.bytes(parentLabel);
        for (let label = 0; label < network.labels; label++)
          Row.bump(row, label, Row.get(column, label * stride));
      }
      labelling[node] = Row.indexOf(row, Row.max(row, stride));
    }
    return network.score(labelling.data);
  }

  logZ(network: Network, plan: usize): f64 {
    return this.collect(network, plan, false);
  }

  /**
   * Returns as `logZ` does and, if that is finite, writes to `nodes` a row of marginals for each node, with zeros as
   * padding. Unless `edges` is 0 it holds an address for each edge, as `network.tables` does, and the edge's marginals
   * are *added* to the table there, which has the shape of its scores. So edges that share one get their sum.
   */
  marginals(network: Network, plan: usize, nodes: usize, edges: usize): f64 {
    const logZ = this.collect(network, plan, false);
    const stride = network.stride;
    for (let i = 0; logZ > -Infinity && i < network.nodeCount; i++) {
      const arc = load<i32>(plan + Row.bytes(i));
      const offset = Row.bytes(Forest.nodeOf(network, arc) * stride);
      const own = nodes + offset;
      if (arc < 0) {
        softmax(this.subtrees.data + offset, network.labels, own);
        continue;
      }
      // p(child, parent) = p(child | parent)·p(parent), which subtracts no message and so is safe with −∞.
      this.tables.sumOut(arc, this.subtrees.data + offset, this.message.data);
      Row.fill(own, 0, stride);
      const joint = this.tables.condition(nodes + Row.bytes(network.end(arc ^ 1) * stride), own);
      Row.scale(own, own, 1 / Row.sum(own, stride), stride);
      if (edges != 0) this.tables.spread(arc, joint, edges);
    }
    return logZ;
  }

  private static nodeOf(network: Network, arc: i32): i32 {
    return arc < 0 ? ~arc : network.end(arc);
  }

  /** Sends messages from the leaves to the roots, and returns the best score or log Z. */
  private collect(network: Network, plan: usize, isMax: bool): f64 {
    const labels = network.labels;
    const stride = network.stride;
    const subtrees = this.subtrees;
    const message = this.message.resize(stride);
    this.tables.open(network, plan + Row.bytes(network.nodeCount));
    subtrees.copyOf(network.nodes, network.nodeCount * stride);
    // Every row has its maximum taken off, so that f32 keeps the small differences.
    let total: f64 = 0;
    for (let node = 0; node < network.nodeCount; node++)
      total += Row.subtractMax(subtrees.at(node * stride), labels);
    for (let i = network.nodeCount - 1; i >= 0 && total > -Infinity; i--) {
      const arc = load<i32>(plan + Row.bytes(i));
      const row = subtrees.at(Forest.nodeOf(network, arc) * stride);
      if (arc < 0) {
        if (!isMax) total += softmax(row, labels, message);
        continue;
      }
      if (isMax) Matrix.maxPlus(row, this.tables.table(arc), labels, Row.bytes(stride), message);
      else this.tables.sumOut(arc, row, message);
      const parent = subtrees.at(network.end(arc ^ 1) * stride);
      total += Row.subtractMax(message, labels);
      Row.addScaled(parent, message, 1, stride);
      total += Row.subtractMax(parent, labels);
    }
    return total > -Infinity ? total : -Infinity;
  }
}
