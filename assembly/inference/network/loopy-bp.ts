import { floatCount } from '../../numeric/memory';
import { Quad, Row } from '../../numeric/simd';
import { Floats } from '../../numeric/vector';
import { softmax } from '../shared/rows';
import { LinkTables } from './link-tables';
import { Links } from './links';
import { Network } from './network';

/** Hard constraints around a cycle can double a message with each sweep. It stops here, well short of −∞. */
const LOWEST_MESSAGE: f32 = -1e12;
/** Most networks settle sooner without damping, so it starts after this many sweeps. */
const UNDAMPED_SWEEPS = 10;
/** The share of its old value that a message then keeps. */
const DAMPING: f32 = 0.3;
/** It stops when no message m moves by more than this times 1 + |m|. The error of log Z is of second order in that. */
const TOLERANCE: f32 = 1e-4;
const MAX_SWEEPS = 100;

/**
 * Loopy belief propagation in log space, a node at a time, in sweeps that go forwards and backwards by turns.
 * Edges that join the same two nodes count as one, so it is exact on whatever `Forest` takes. It needs no plan.
 */
export class LoopyBp {
  /** Of the last run. */
  sweeps: i32 = 0;
  hasConverged: bool = false;

  private readonly links: Links = new Links();
  private readonly tables: LinkTables = new LinkTables();
  private readonly belief: Floats = new Floats();
  private readonly cavity: Floats = new Floats();
  private readonly fresh: Floats = new Floats();
  private readonly cavities: Floats = new Floats();
  /** For each arc, a row: the message that comes to its node. */
  private messages: usize = 0;

  /** How many floats of messages `run` needs. */
  static messageCount(network: Network): i32 {
    return floatCount(2 * <i64>network.edgeCount * network.stride);
  }

  /**
   * Returns the Bethe log Z, whose gradient at a fixed point is the beliefs, or −∞ if it finds every labelling forbidden.
   * `messages` holds zeros, or what an earlier run on the same edges left there. Beliefs go to `nodes` and `edges` as in
   * `Forest.marginals`.
   */
  run(network: Network, messages: usize, nodes: usize, edges: usize): f64 {
    this.links.find(network);
    this.tables.open(network, this.links.repeats.data);
    this.messages = messages;
    this.belief.resize(network.stride);
    this.cavity.resize(network.stride);
    this.fresh.resize(network.stride);
    // What earlier scores forbade may now be allowed.
    for (let at = messages, end = at + Row.bytes(LoopyBp.messageCount(network)); at < end; at += 16)
      v128.store(at, v128.and(v128.load(at), f32x4.gt(v128.load(at), f32x4.splat(LOWEST_MESSAGE))));
    this.hasConverged = false;
    for (this.sweeps = 0; this.sweeps < MAX_SWEEPS && !this.hasConverged; this.sweeps++) {
      let change: f32 = 0;
      for (let i = 0; i < network.nodeCount; i++) {
        const node = this.sweeps & 1 ? network.nodeCount - 1 - i : i;
        if (!(this.believe(network, node) > -Infinity)) return -Infinity;
        for (let k = this.links.starts[node]; k < this.links.starts[node + 1]; k++)
          change = max(change, this.send(network, this.links.places[k]));
      }
      this.hasConverged = change <= TOLERANCE;
    }
    return this.finish(network, nodes, edges);
  }

  /** Sums a node's scores and messages into `belief`, takes their maximum off them, and returns it. */
  private believe(network: Network, node: i32): f64 {
    const belief = this.belief.data;
    Row.scale(belief, network.row(node), 1, network.stride);
    const top: f64 = Row.subtractMax(belief, network.labels);
    for (let k = this.links.starts[node]; k < this.links.starts[node + 1]; k++)
      Row.addScaled(belief, this.message(network, this.links.places[k]), 1, network.stride);
    return top + Row.subtractMax(belief, network.labels);
  }

  private message(network: Network, arc: i32): usize {
    return this.messages + Row.bytes(arc * network.stride);
  }

  /** Writes to `cavity` the `belief` without the message that came by this arc. A label that is ruled out stays so. */
  private leaveOut(network: Network, arc: i32, cavity: usize): usize {
    const message = this.message(network, arc);
    for (let at: usize = 0; at < Row.bytes(network.stride); at += 16) {
      const rest = f32x4.sub(v128.load(this.belief.data + at), v128.load(message + at));
      v128.store(cavity + at, f32x4.pmax(f32x4.splat(-Infinity), rest));
    }
    return cavity;
  }

  /** Renews the message to the arc's far end, and returns how far it was from its fixed point. */
  private send(network: Network, arc: i32): f32 {
    const fresh = this.fresh.data;
    const message = this.message(network, arc ^ 1);
    const kept = f32x4.splat(this.sweeps < UNDAMPED_SWEEPS ? 0 : DAMPING);
    const forbidden = f32x4.splat(-Infinity);
    this.tables.sumOut(arc, this.leaveOut(network, arc, this.cavity.data), fresh);
    Row.subtractMax(fresh, network.labels);
    Row.forbidPadding(message, network.labels);
    let change = f32x4.splat(0);
    // `pmax` passes over a NaN in its second place, which is what the difference of two −∞ is.
    for (let at: usize = 0; at < Row.bytes(network.stride); at += 16) {
      const value = v128.load(fresh + at);
      const old = v128.load(message + at);
      const isAllowed = f32x4.gt(value, forbidden);
      const target = v128.bitselect(f32x4.pmax(value, f32x4.splat(LOWEST_MESSAGE)), forbidden, isAllowed);
      const step = f32x4.sub(old, target);
      change = f32x4.pmax(change, f32x4.div(f32x4.abs(step), f32x4.sub(f32x4.splat(1), old)));
      v128.store(message + at, f32x4.pmax(forbidden, Quad.addProduct(target, kept, step)));
    }
    return Quad.max(change);
  }

  /** log Z = Σ_nodes log Σ belief + Σ_links log Σ table·(b_u/m_u)·(b_v/m_v), with each b summing to 1. */
  private finish(network: Network, nodes: usize, edges: usize): f64 {
    const links = this.links;
    const fresh = this.fresh.data;
    this.cavities.resize(LoopyBp.messageCount(network));
    let logZ: f64 = 0;
    for (let node = 0; node < network.nodeCount; node++) {
      logZ += this.believe(network, node);
      const rest = softmax(this.belief.data, network.labels, nodes + Row.bytes(node * network.stride));
      logZ += rest * (1 - (links.starts[node + 1] - links.starts[node]));
      for (let k = links.starts[node]; k < links.starts[node + 1]; k++)
        this.leaveOut(network, links.places[k], this.cavityOf(network, links.places[k]));
    }
    for (let k = 0; k < links.places.length && logZ > -Infinity; k++) {
      const arc = links.places[k];
      if (arc & 1) continue;
      this.tables.sumOut(arc, this.cavityOf(network, arc), fresh);
      Row.addScaled(fresh, this.cavityOf(network, arc ^ 1), 1, network.stride);
      logZ += softmax(fresh, network.labels, fresh);
      if (edges != 0) this.tables.spread(arc, this.tables.condition(fresh, this.belief.data), edges);
    }
    return logZ > -Infinity ? logZ : -Infinity;
  }

  private cavityOf(network: Network, arc: i32): usize {
    return this.cavities.at(arc * network.stride);
  }
}
