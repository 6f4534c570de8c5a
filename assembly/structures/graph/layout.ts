import { Store } from '../../features/store/store';
import { Network } from '../../inference/network/network';
import { floatCount } from '../../numeric/memory';
import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Edges } from './edges';

/** What the states of an edge's site stand for. */
export enum Pairing {
  /** A line for each label of the first end. */
  Ordered,
  /** The same, but a pair has only the state whose line is the lower label. */
  Unordered,
  /** One line, for equal labels. */
  Equal,
}

/** Translates between one example's parts and its network. */
export class Layout {
  readonly network: Network = new Network();
  private example: i32 = 0;
  private readonly scores: Floats = new Floats();
  private readonly tables: Ints = new Ints();
  private readonly targets: Ints = new Ints();
  private readonly widened: Floats = new Floats();

  constructor(
    private readonly store: Store,
    private readonly edges: Edges,
    labels: i32,
    readonly pairing: Pairing,
  ) {
    this.network.labels = labels;
  }

  /** Gives the network the example's nodes and edges, yet without scores. */
  open(example: i32): Network {
    const network = this.network;
    this.example = example;
    network.nodeCount = this.store.nodeCount(example);
    network.edgeCount = this.edges.count(example);
    network.ends = this.edges.ends.at(2 * this.edges.first(example));
    network.isAssociative = this.pairing == Pairing.Equal;
    return network;
  }

  /** Gives the network a copy of the scores, which the caller may change. False if they have overflowed. */
  setScores(scores: usize): bool {
    const network = this.network;
    const own = this.scores.copyOf(scores, this.store.partCount(this.example));
    network.nodes = own;
    network.tables = this.addresses(own, this.tables);
    if (this.pairing == Pairing.Unordered) this.mirror(own, false);
    let isSound = i32x4.splat(-1);
    for (let at: usize = 0; at < Row.bytes(this.scores.length); at += 16)
      isSound = v128.and(isSound, f32x4.lt(v128.load(own + at), f32x4.splat(Infinity)));
    return i32x4.all_true(isSound);
  }

  /** Cuts and the associative LP need edges that score 0 or more, which a sample from a posterior may lack. */
  widenIfNegative(): void {
    const network = this.network;
    const stride = network.stride;
    const first = network.nodeCount * stride;
    const count = this.scores.length - first;
    if (!network.isAssociative || Row.min(this.scores.at(first), count) >= 0) return;
    const widened = this.widened.zeros(floatCount(<i64>count * network.labels));
    for (let at = 0; at < count; at++) {
      const label = at % stride;
      if (label < network.labels)
        this.widened[(at - label) * network.labels + label * (stride + 1)] = this.scores[first + at];
    }
    for (let edge = 0; edge < network.edgeCount; edge++)
      this.tables[edge] = <i32>widened + <i32>(network.table(edge) - this.scores.at(first)) * network.labels;
    network.isAssociative = false;
  }

  /** Clears a vector over the parts, and returns the address of each edge's table in it. `fold` it afterwards. */
  targetsIn(marginals: usize): usize {
    Row.fill(marginals, 0, this.store.partCount(this.example));
    return this.addresses(marginals, this.targets);
  }

  /** Gathers the marginals of each pair of labels in its state. */
  fold(marginals: usize): void {
    if (this.pairing == Pairing.Unordered) this.mirror(marginals, true);
  }

  site(edge: i32): i32 {
    return this.edges.sites[this.edges.first(this.example) + edge];
  }

  /** The state of an edge whose ends have these labels, or −1 if it has none. */
  state(first: i32, second: i32): i32 {
    if (this.pairing == Pairing.Equal) return first == second ? first : -1;
    const isTurned = this.pairing == Pairing.Unordered && first > second;
    return isTurned ? second * this.network.stride + first : first * this.network.stride + second;
  }

  /** Likewise, its index among the example's parts. */
  part(edge: i32, first: i32, second: i32): i32 {
    const state = this.state(first, second);
    return state < 0 ? -1 : this.store.site(this.site(edge)).offset + state;
  }

  private addresses(parts: usize, list: Ints): usize {
    list.resize(this.network.edgeCount);
    for (let edge = 0; edge < list.length; edge++)
      list[edge] = <i32>(parts + Row.bytes(this.store.site(this.site(edge)).offset));
    return list.data;
  }

  /** Copies the upper triangle of every edge table over the lower, or if `folds` moves the lower into the upper. */
  private mirror(parts: usize, folds: bool): void {
    const labels = this.network.labels;
    const stride = this.network.stride;
    const end = parts + Row.bytes(this.store.partCount(this.example));
    for (
      let table = parts + Row.bytes(this.network.nodeCount * stride);
      table < end;
      table += Row.bytes(labels * stride)
    ) {
      for (let high = 1; high < labels; high++) {
        for (let low = 0; low < high; low++) {
          if (folds) Row.bump(table, low * stride + high, Row.get(table, high * stride + low));
          Row.set(table, high * stride + low, folds ? 0 : Row.get(table, low * stride + high));
        }
      }
    }
  }
}
