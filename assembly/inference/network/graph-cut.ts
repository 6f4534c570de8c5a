import { Row } from '../../numeric/simd';
import { Ints } from '../../numeric/vector';
import { MaxFlow } from './max-flow';
import { Network } from './network';

/** Nearly all of the gain comes in the first two or three rounds over the labels. */
const MAX_ROUNDS = 20;

/** The best labelling of an associative network by minimum cuts. It needs no plan. */
export class GraphCut {
  private readonly flow: MaxFlow = new MaxFlow();
  private readonly proposal: Ints = new Ints();

  /**
   * Fills `labelling` and returns its score, or −∞ if a node has no label left. With up to two labels it is the best one,
   * by a single cut. With more it is one that no α-expansion improves, and its score is no upper bound.
   */
  maximise(network: Network, labelling: Ints): f64 {
    labelling.zeros(network.nodeCount);
    for (let node = 0; node < network.nodeCount; node++) {
      const row = network.row(node);
      let best = 0;
      for (let label = 1; label < network.labels; label++)
        best = select<i32>(label, best, Row.get(row, label) > Row.get(row, best));
      if (Row.get(row, best) == -Infinity) return -Infinity;
      if (network.labels > 2) labelling[node] = best;
    }
    if (network.labels > 2) return this.improve(network, labelling);
    if (network.labels == 2) this.expand(network, 1, labelling);
    return network.score(labelling.data);
  }

  /** α-expansion from a labelling of finite score, such as a rounded one. Returns the new score, which is no lower. */
  improve(network: Network, labelling: Ints): f64 {
    let best = network.score(labelling.data);
    for (
      let move = 0, idle = 0;
      idle < network.labels && move < MAX_ROUNDS * network.labels;
      move++, idle++
    ) {
      this.proposal.copy(labelling);
      this.expand(network, move % network.labels, this.proposal);
      const score = network.score(this.proposal.data);
      if (!(score > best)) continue;
      best = score;
      idle = 0;
      labelling.copyOf(this.proposal.data, labelling.length);
    }
    return best;
  }

  /**
   * Gives `label` to the set of nodes that gains most by it: the source's side. An edge earns `keep` if neither end moves
   * and `take` if both do, which is half of that for each end, less (keep + take)/2 if they part.
   */
  private expand(network: Network, label: i32, labelling: Ints): void {
    const flow = this.flow;
    flow.reset(network.nodeCount, network.edgeCount);
    for (let node = 0; node < network.nodeCount; node++) {
      const row = network.row(node);
      flow.addTerminal(node, <f64>Row.get(row, label) - Row.get(row, labelling[node]));
    }
    for (let edge = 0; edge < network.edgeCount; edge++) {
      const first = network.first(edge);
      const second = network.second(edge);
      const take: f64 = Row.get(network.table(edge), label);
      const hasFirst = labelling[first] == label;
      const hasSecond = labelling[second] == label;
      if (hasFirst != hasSecond) flow.addTerminal(hasFirst ? second : first, take);
      if (hasFirst || hasSecond) continue;
      const keep: f64 = network.edgeScore(edge, labelling[first], labelling[second]);
      flow.addTerminal(first, (take - keep) / 2);
      flow.addTerminal(second, (take - keep) / 2);
      flow.addEdge(first, second, (take + keep) / 2, (take + keep) / 2);
    }
    flow.solve();
    for (let node = 0; node < network.nodeCount; node++) if (flow.isWithSource(node)) labelling[node] = label;
  }
}
