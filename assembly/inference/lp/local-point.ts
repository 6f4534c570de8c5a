import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Network } from '../network/network';

/** Amounts are whole multiples of 2⁻²³, so that their sums are exact in f32. */
const UNITS: f32 = 8388608;

function quantise(amount: f32): f32 {
  return nearest(amount * UNITS) / UNITS;
}

/**
 * A point of a network's local polytope, exactly: each node's row sums to 1, and each edge's entries sum to the rows
 * of its ends. An associative edge lists its disagreeing pairs too.
 */
export class LocalPoint {
  /** For each node, the label that has all of its mass, or −1. */
  readonly soleLabels: Ints = new Ints();
  /** Edge e has the entries from `starts[e]` up to `starts[e + 1]`: two labels and an amount each. */
  readonly starts: Ints = new Ints();
  readonly firstLabels: Ints = new Ints();
  readonly secondLabels: Ints = new Ints();
  readonly amounts: Floats = new Floats();
  /** Every node has a sole label. */
  isIntegral: bool = true;
  /** Its score: −∞ if forbidden pairs could not be avoided. */
  value: f64 = 0;

  private network: Network = new Network();
  private readonly nodes: Floats = new Floats();
  /** What the entries of the open edge have yet to cover: a row for each end. */
  private readonly left: Floats = new Floats();

  /** A padded row, with 0 as padding. */
  row(node: i32): usize {
    return this.nodes.at(node * this.network.stride);
  }

  /** Becomes the point of a labelling, an i32 for each node. */
  setLabelling(network: Network, labelling: usize): void {
    this.setNodes(network, labelling);
    for (let edge = 0; edge < network.edgeCount; edge++) this.addSoleEdge(edge);
    this.value = network.score(labelling);
  }

  /** The same, but without entries for the edges and without a `value`. */
  setNodes(network: Network, labelling: usize): void {
    this.begin(network);
    Row.fill(this.nodes.data, 0, this.nodes.length);
    this.soleLabels.copyOf(labelling, network.nodeCount);
    for (let node = 0; node < network.nodeCount; node++) Row.set(this.row(node), this.soleLabels[node], 1);
  }

  // A point is built by `begin`, `addNode` for each node, and then for each edge in turn either `addSoleEdge`, or
  // `openEdge`, any number of `offer`s and `closeEdge`.

  begin(network: Network): void {
    this.network = network;
    this.nodes.resize(network.nodeCount * network.stride);
    this.soleLabels.resize(network.nodeCount);
    this.left.resize(2 * network.stride);
    this.starts.zeros(1);
    this.firstLabels.length = this.secondLabels.length = this.amounts.length = 0;
    this.isIntegral = true;
    this.value = 0;
  }

  /** `marginals` is 0 at forbidden labels. Those of `least` or less are dropped. */
  addNode(node: i32, marginals: usize, least: f32): void {
    this.snap(node, marginals, least);
    const scores = this.network.row(node);
    const sole = this.soleLabels[node];
    if (sole >= 0) {
      this.value += Row.get(scores, sole);
      return;
    }
    for (let label = 0; label < this.network.labels; label++) {
      const amount: f64 = Row.get(this.row(node), label);
      if (amount > 0) this.value += amount * Row.get(scores, label);
    }
  }

  /** Adds the edge if both its ends have a sole label, and says whether they do. */
  addSoleEdge(edge: i32): bool {
    const first = this.soleLabels[this.network.first(edge)];
    const second = this.soleLabels[this.network.second(edge)];
    if ((first | second) < 0) return false;
    this.push(first, second, 1);
    this.value += this.network.edgeScore(edge, first, second);
    this.starts.push(this.amounts.length);
    return true;
  }

  openEdge(edge: i32): void {
    const network = this.network;
    Row.scale(this.left.data, this.row(network.first(edge)), 1, network.stride);
    Row.scale(this.left.at(network.stride), this.row(network.second(edge)), 1, network.stride);
  }

  /** Gives a pair all that both its labels have left. */
  offer(first: i32, second: i32): void {
    const amount = this.take(first, second, 1);
    if (amount > 0) this.push(first, second, amount);
  }

  /** Pairs off what is left, greedily. */
  closeEdge(edge: i32): void {
    const network = this.network;
    const labels = network.labels;
    const left = this.left;
    const seconds = left.at(network.stride);
    for (let first = 0; first < labels; first++) {
      while (left[first] > 0) {
        let best = -1;
        let top: f32 = -Infinity;
        for (let second = 0; second < labels; second++) {
          if (Row.get(seconds, second) == 0) continue;
          const score = network.edgeScore(edge, first, second);
          if (best < 0 || score > top) {
            best = second;
            top = score;
          }
        }
        if (top > -Infinity || !this.detour(edge, first, best)) this.offer(first, best);
      }
    }
    for (let entry = this.starts[edge]; entry < this.amounts.length; entry++) {
      const score = network.edgeScore(edge, this.firstLabels[entry], this.secondLabels[entry]);
      this.value += <f64>this.amounts[entry] * score;
    }
    this.starts.push(this.amounts.length);
  }

  /** Avoids a forbidden pair by swapping partners with an entry that is heavy enough, if there is one. */
  private detour(edge: i32, first: i32, second: i32): bool {
    const network = this.network;
    const needed = min(this.left[first], this.left[network.stride + second]);
    for (let entry = this.starts[edge]; entry < this.amounts.length; entry++) {
      const otherFirst = this.firstLabels[entry];
      const otherSecond = this.secondLabels[entry];
      const score = network.edgeScore(edge, first, otherSecond) + network.edgeScore(edge, otherFirst, second);
      if (score == -Infinity || this.amounts[entry] <= needed) continue;
      this.amounts[entry] -= this.take(first, second, needed);
      this.merge(edge, first, otherSecond, needed);
      this.merge(edge, otherFirst, second, needed);
      return true;
    }
    return false;
  }

  private merge(edge: i32, first: i32, second: i32, amount: f32): void {
    for (let entry = this.starts[edge]; entry < this.amounts.length; entry++) {
      if (this.firstLabels[entry] != first || this.secondLabels[entry] != second) continue;
      this.amounts[entry] += amount;
      return;
    }
    this.push(first, second, amount);
  }

  private push(first: i32, second: i32, amount: f32): void {
    this.firstLabels.push(first);
    this.secondLabels.push(second);
    this.amounts.push(amount);
  }

  /** Takes up to `most` from what two labels have left, and returns how much. */
  private take(first: i32, second: i32, most: f32): f32 {
    const left = this.left;
    const other = this.network.stride + second;
    const amount = min(most, min(left[first], left[other]));
    left[first] -= amount;
    left[other] -= amount;
    return amount;
  }

  /** Makes a node's row a distribution. Its largest entry takes up the rounding error. */
  private snap(node: i32, marginals: usize, least: f32): void {
    const labels = this.network.labels;
    const row = this.row(node);
    let top = 0;
    let sum: f32 = 0;
    for (let label = 0; label < labels; label++) {
      const amount = Row.get(marginals, label);
      if (amount > least) sum += amount;
      if (amount > Row.get(marginals, top)) top = label;
    }
    Row.fill(row, 0, this.network.stride);
    let rest: f32 = 1;
    if (sum > Row.get(marginals, top)) {
      for (let label = 0; label < labels; label++) {
        const amount = Row.get(marginals, label);
        if (label == top || !(amount > least)) continue;
        Row.set(row, label, min(rest, quantise(amount / sum)));
        rest -= Row.get(row, label);
      }
    }
    Row.set(row, top, rest);
    this.soleLabels[node] = rest == 1 ? top : -1;
    if (rest < 1) this.isIntegral = false;
  }
}
