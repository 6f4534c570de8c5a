// Where the relaxation is fractional only in places, solves those exactly (Savchynskyy and others, 2013). The rest of the
// graph keeps its labels, and its terms of the dual. Those terms plus the part's optimum are a bound, which the joined
// labelling meets unless some term is slack at it. The part then grows by those terms.

import { Incidence } from '../../numeric/incidence';
import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { JunctionTree } from '../network/junction-tree/junction-tree';
import { JunctionTreePlanner } from '../network/junction-tree/junction-tree-plan';
import { Network } from '../network/network';

/** The network must have full tables, all finite, and −∞ as the padding of its nodes. */
export class FractionalPart {
  /** The result of `solve`, with `bound`. */
  readonly labelling: Ints = new Ints();
  bound: f64 = 0;

  /** The part's nodes, and the place of each node among them or −1. */
  private readonly members: Ints = new Ints();
  private readonly places: Ints = new Ints();
  private readonly part: Network = new Network();
  private readonly rows: Floats = new Floats();
  private readonly ends: Ints = new Ints();
  private readonly tables: Ints = new Ints();
  private readonly planner: JunctionTreePlanner = new JunctionTreePlanner();
  private readonly plan: Ints = new Ints();
  private readonly tree: JunctionTree = new JunctionTree();
  private readonly partLabels: Ints = new Ints();
  /** The nodes of terms that are slack at the labelling. */
  private readonly slack: Ints = new Ints();

  /** `multipliers` has a padded row for each link. A node that is fractional has −1 in `soleLabels`. */
  constructor(
    private readonly network: Network,
    private readonly links: Incidence,
    private readonly multipliers: usize,
    soleLabels: Ints,
  ) {
    this.labelling.copy(soleLabels);
    this.places.minusOnes(network.nodeCount);
    for (let node = 0; node < network.nodeCount; node++) if (soleLabels[node] < 0) this.slack.push(node);
  }

  /** Grows and solves the part. False if it cannot grow, or is too wide. Slack below `negligible` counts as none. */
  solve(maxEntries: f64, negligible: f64): bool {
    const size = this.members.length;
    const links = this.links;
    for (let i = 0; i < this.slack.length; i++) {
      const node = this.slack[i];
      this.join(node);
      for (let at = links.starts[node]; at < links.starts[node + 1]; at++)
        this.join(this.network.end(links.places[at] ^ 1));
    }
    this.plan.length = 0;
    if (this.members.length == size || !this.planner.plan(this.build(), maxEntries, this.plan)) return false;
    const best = this.tree.maximise(this.part, this.plan.data, this.partLabels);
    for (let i = 0; i < this.members.length; i++) this.labelling[this.members[i]] = this.partLabels[i];
    this.slack.length = 0;
    this.bound = best + this.boundNodes(negligible) + this.boundEdges(negligible);
    return true;
  }

  private join(node: i32): void {
    if (this.places[node] >= 0) return;
    this.places[node] = this.members.length;
    this.members.push(node);
  }

  /** A node of the part loses what its multipliers give to edges outside. */
  private build(): Network {
    const network = this.network;
    const links = this.links;
    const part = this.part;
    this.rows.length = this.ends.length = this.tables.length = 0;
    for (let i = 0; i < this.members.length; i++) {
      const node = this.members[i];
      this.rows.append(network.row(node), network.stride);
      for (let at = links.starts[node]; at < links.starts[node + 1]; at++) {
        const link = links.places[at];
        const other = this.places[network.end(link ^ 1)];
        if (other < 0) Row.addScaled(this.rows.at(i * network.stride), this.rowOf(link), -1, network.stride);
        if (other < 0 || link & 1) continue;
        this.ends.push(i);
        this.ends.push(other);
        this.tables.push(<i32>network.table(link >> 1));
      }
    }
    part.nodeCount = this.members.length;
    part.edgeCount = this.tables.length;
    part.labels = network.labels;
    part.nodes = this.rows.data;
    part.ends = this.ends.data;
    part.tables = this.tables.data;
    return part;
  }

  private boundNodes(negligible: f64): f64 {
    let sum: f64 = 0;
    for (let node = 0; node < this.network.nodeCount; node++) {
      if (this.places[node] >= 0) continue;
      let top: f64 = -Infinity;
      for (let label = 0; label < this.network.labels; label++) top = max(top, this.nodeTerm(node, label));
      if (top - this.nodeTerm(node, this.labelling[node]) > negligible) this.slack.push(node);
      sum += top;
    }
    return sum;
  }

  private boundEdges(negligible: f64): f64 {
    const network = this.network;
    let sum: f64 = 0;
    for (let edge = 0; edge < network.edgeCount; edge++) {
      const first = network.first(edge);
      const second = network.second(edge);
      if (this.places[first] >= 0 && this.places[second] >= 0) continue;
      let top: f64 = -Infinity;
      for (let one = 0; one < network.labels; one++) {
        for (let other = 0; Row.get(network.row(first), one) > -Infinity && other < network.labels; other++)
          if (Row.get(network.row(second), other) > -Infinity)
            top = max(top, this.edgeTerm(edge, one, other));
      }
      if (top - this.edgeTerm(edge, this.labelling[first], this.labelling[second]) > negligible)
        this.slack.push(this.places[first] < 0 ? first : second);
      sum += top;
    }
    return sum;
  }

  private nodeTerm(node: i32, label: i32): f64 {
    const links = this.links;
    let term: f64 = Row.get(this.network.row(node), label);
    for (let at = links.starts[node]; at < links.starts[node + 1]; at++)
      term -= Row.get(this.rowOf(links.places[at]), label);
    return term;
  }

  private edgeTerm(edge: i32, first: i32, second: i32): f64 {
    return (
      <f64>this.network.edgeScore(edge, first, second) +
      Row.get(this.rowOf(2 * edge), first) +
      Row.get(this.rowOf(2 * edge + 1), second)
    );
  }

  private rowOf(link: i32): usize {
    return this.multipliers + Row.bytes(link * this.network.stride);
  }
}
