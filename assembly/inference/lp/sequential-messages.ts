// Lowers the dual of network-lp.ts by sequential tree-reweighted message passing (TRW-S; Kolmogorov, 2006). In one sweep
// a score can affect the whole graph, but in an iteration of ADMM only its neighbours. TRW-S may stall short of the
// optimum, so it only gives ADMM its start.

import { Incidence } from '../../numeric/incidence';
import { Quad, Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Network } from '../network/network';

/** The network must have full tables, all finite, and −∞ as the padding of its nodes. */
export class SequentialMessages {
  private readonly excess: Floats = new Floats();

  /** `multipliers` has a padded row for each link. */
  constructor(
    private readonly network: Network,
    private readonly links: Incidence,
    private readonly multipliers: usize,
  ) {
    this.excess.resize(network.stride);
  }

  /** Goes through the nodes and back, and returns the bound. */
  sweep(): f64 {
    let bound: f64 = 0;
    for (let node = 0; node < this.network.nodeCount; node++) this.visit(node, 1);
    for (let node = this.network.nodeCount - 1; node >= 0; node--) bound += this.visit(node, -1);
    return bound;
  }

  /** After a sweep: labels each node by the labels of those before it, and the messages of those after. */
  decode(labelling: Ints): void {
    const network = this.network;
    const links = this.links;
    const scores = this.excess.data;
    for (let node = 0; node < network.nodeCount; node++) {
      Row.scale(scores, network.row(node), 1, network.stride);
      for (let i = links.starts[node]; i < links.starts[node + 1]; i++) {
        const link = links.places[i];
        const other = network.end(link ^ 1);
        if (other > node) Row.addScaled(scores, this.rowOf(link), -1, network.stride);
        for (let label = 0, given = labelling[other]; other < node && label < network.labels; label++)
          Row.bump(
            scores,
            label,
            network.edgeScore(link >> 1, link & 1 ? given : label, link & 1 ? label : given),
          );
      }
      labelling[node] = Row.indexOf(scores, Row.max(scores, network.stride));
    }
  }

  /** Takes messages from the nodes already visited, and gives the other edges shares of the sum. Returns its term of the bound. */
  private visit(node: i32, direction: i32): f64 {
    const network = this.network;
    const links = this.links;
    const stride = network.stride;
    const excess = this.excess.data;
    const start = links.starts[node];
    const end = links.starts[node + 1];
    let bound: f64 = 0;
    let behind = 0;
    Row.scale(excess, network.row(node), 1, stride);
    for (let i = start; i < end; i++) {
      const link = links.places[i];
      if ((network.end(link ^ 1) - node) * direction < 0) {
        bound += this.receive(link);
        behind++;
      }
      Row.addScaled(excess, this.rowOf(link), -1, stride);
    }
    const top = f32x4.splat(Row.max(excess, stride));
    const share = f32x4.splat(1 / <f32>max(behind, end - start - behind));
    for (let i = start; i < end; i++) {
      const link = links.places[i];
      if ((network.end(link ^ 1) - node) * direction < 0) continue;
      for (let at: usize = 0, row = this.rowOf(link); at < Row.bytes(stride); at += 16) {
        const quad = f32x4.mul(share, f32x4.sub(v128.load(excess + at), top));
        v128.store(
          row + at,
          f32x4.add(v128.load(row + at), v128.and(quad, f32x4.gt(quad, f32x4.splat(-Infinity)))),
        );
      }
    }
    return bound + f32x4.extract_lane(top, 0);
  }

  /** Sets a link's multipliers so that its edge's best score is the same for each label at that end, and returns it. */
  private receive(link: i32): f32 {
    const network = this.network;
    const stride = network.stride;
    const table = network.table(link >> 1);
    const own = this.rowOf(link);
    const other = this.rowOf(link ^ 1);
    const permitted = network.row(network.end(link ^ 1));
    const none = f32x4.splat(-Infinity);
    // The labels of an edge's first node are the rows of its table.
    if (link & 1) Row.fill(own, -Infinity, stride);
    for (let label = 0, row = table; label < network.labels; label++, row += Row.bytes(stride)) {
      if (link & 1) {
        if (Row.get(permitted, label) == -Infinity) continue;
        const multiplier = v128.load32_splat(other + Row.bytes(label));
        for (let at: usize = 0; at < Row.bytes(stride); at += 16)
          v128.store(own + at, f32x4.pmax(v128.load(own + at), f32x4.add(v128.load(row + at), multiplier)));
        continue;
      }
      let best = none;
      for (let at: usize = 0; at < Row.bytes(stride); at += 16) {
        const sums = f32x4.add(v128.load(row + at), v128.load(other + at));
        best = f32x4.pmax(best, v128.bitselect(sums, none, f32x4.gt(v128.load(permitted + at), none)));
      }
      Row.set(own, label, Quad.max(best));
    }
    const scores = network.row(network.end(link));
    let tops = none;
    for (let at: usize = 0; at < Row.bytes(stride); at += 16)
      tops = f32x4.pmax(
        tops,
        v128.bitselect(v128.load(own + at), none, f32x4.gt(v128.load(scores + at), none)),
      );
    const top = Quad.max(tops);
    for (let at: usize = 0; at < Row.bytes(stride); at += 16) {
      const shortfall = f32x4.sub(f32x4.splat(top), v128.load(own + at));
      v128.store(own + at, v128.and(shortfall, f32x4.gt(v128.load(scores + at), none)));
    }
    return top;
  }

  private rowOf(link: i32): usize {
    return this.multipliers + Row.bytes(link * this.network.stride);
  }
}
