// Minimum cuts in parts of an undirected graph, by first-in first-out push-relabel in whole numbers. There is no
// source or sink: a node has an excess or a deficit, so that supplies can change while the flow is kept.

import { Ints, Vector } from '../../numeric/vector';

/** The height of a node that can reach no deficit. */
export const FAR: i32 = 1 << 30;

/**
 * An arc is its residual capacity (i64), the node that it points to, and the address of its reverse. The lowest bit
 * of that address says whether the reverse has any capacity left, which spares the search a look at it.
 */
const ARC_BYTES: usize = 16;
const HEAD: usize = 8;
const REVERSE: usize = 12;

/** The arcs of more nodes than this are seldom in the cache, so they are fetched for a batch of nodes at once. */
const CACHED_NODES = 1 << 11;
const BATCH_BYTES: usize = 4 * 32;
const FETCHED = memory.data(8);

export class Longs extends Vector<i64> {}

export class Preflow {
  readonly excess: Longs = new Longs();
  readonly height: Ints = new Ints();
  /** The address of each node's first arc, and then the end of all. */
  private readonly firstArc: Ints = new Ints();
  private readonly arcs: Longs = new Longs();
  private readonly queue: Ints = new Ints();

  /** `ends` has two nodes for each edge. Self-loops and edges without capacity are left out. */
  build(nodeCount: i32, ends: usize, capacities: Longs): void {
    const firstArc = this.firstArc;
    this.excess.zeros(nodeCount);
    this.height.resize(nodeCount);
    this.queue.resize(nodeCount + 1);
    firstArc.zeros(nodeCount + 1);
    for (let edge = 0; edge < capacities.length; edge++) {
      const u = load<i32>(ends + ((<usize>edge) << 3));
      const v = load<i32>(ends + ((<usize>edge) << 3), 4);
      if (u == v) capacities[edge] = 0;
      if (capacities[edge] == 0) continue;
      firstArc[u] += <i32>ARC_BYTES;
      firstArc[v] += <i32>ARC_BYTES;
    }
    let end = <i32>this.arcs.resize(4 * capacities.length);
    for (let u = 0; u <= nodeCount; u++) {
      end += firstArc[u];
      firstArc[u] = end;
    }
    for (let edge = capacities.length - 1; edge >= 0; edge--) {
      if (capacities[edge] == 0) continue;
      const u = load<i32>(ends + ((<usize>edge) << 3));
      const v = load<i32>(ends + ((<usize>edge) << 3), 4);
      firstArc[u] -= <i32>ARC_BYTES;
      firstArc[v] -= <i32>ARC_BYTES;
      Preflow.setArc(firstArc[u], capacities[edge], v, firstArc[v]);
      Preflow.setArc(firstArc[v], capacities[edge], u, firstArc[u]);
    }
  }

  private static setArc(arc: usize, capacity: i64, head: i32, reverse: usize): void {
    store<i64>(arc, capacity);
    store<i32>(arc, head, HEAD);
    store<usize>(arc, reverse | 1, REVERSE);
  }

  /** What can still leave a node by its edges. */
  capacityAt(node: i32): i64 {
    let total: i64 = 0;
    for (let arc = <usize>this.firstArc[node]; arc < <usize>this.firstArc[node + 1]; arc += ARC_BYTES)
      total += load<i64>(arc);
    return total;
  }

  /**
   * Moves excess for a while among `count` nodes that no edge joins to the rest. It returns true if none could
   * move: the nodes at height FAR are then the largest source side of a minimum cut.
   */
  advance(members: usize, count: i32): bool {
    const activeCount = this.measureHeights(members, count);
    if (activeCount > 0) this.discharge(activeCount, count);
    return activeCount == 0;
  }

  /** Removes the edges between these nodes, which are on one side of the cut, and the other side. */
  separate(members: usize, count: i32, areFar: bool): void {
    const height = this.height.data;
    for (let at = members; at < members + ((<usize>count) << 2); at += 4) {
      const first = this.firstArc.at(load<i32>(at));
      for (let arc = load<usize>(first), end = load<usize>(first, 4); arc < end; arc += ARC_BYTES) {
        if ((load<i32>(height + (load<usize>(arc, HEAD) << 2)) == FAR) == areFar) continue;
        const reverse = load<usize>(arc, REVERSE) & ~1;
        store<i64>(arc, 0);
        store<i64>(reverse, 0);
        store<usize>(arc, reverse, REVERSE);
        store<usize>(reverse, arc, REVERSE);
      }
    }
  }

  /** Sets the heights of these nodes to the numbers of their connected components, and returns how many there are. */
  numberComponents(members: usize, count: i32): i32 {
    const height = this.height.data;
    const firstArc = this.firstArc.data;
    const end = members + ((<usize>count) << 2);
    let components = 0;
    for (let at = members; at < end; at += 4) store<i32>(height + (load<usize>(at) << 2), -1);
    for (let root = members; root < end; root += 4) {
      if (load<i32>(height + (load<usize>(root) << 2)) >= 0) continue;
      store<i32>(height + (load<usize>(root) << 2), components);
      store<i32>(this.queue.data, load<i32>(root));
      for (let at = this.queue.data, tail = at + 4; at < tail; at += 4) {
        const first = firstArc + (load<usize>(at) << 2);
        for (let arc = load<usize>(first), last = load<usize>(first, 4); arc < last; arc += ARC_BYTES) {
          const slot = height + (load<usize>(arc, HEAD) << 2);
          const isNew = <i32>(load<i32>(slot) < 0) & (<i32>(load<i64>(arc) != 0) | load<i32>(arc, REVERSE));
          store<i32>(slot, select<i32>(components, load<i32>(slot), isNew));
          store<i32>(tail, load<i32>(arc, HEAD));
          tail += (<usize>isNew) << 2;
        }
      }
      components++;
    }
    return components;
  }

  /** Reads the arcs of the next nodes in a queue, so that their cache misses overlap. Returns where it stopped. */
  private fetch(start: usize, limit: usize): usize {
    const firstArc = this.firstArc.data;
    const end = min(limit, start + BATCH_BYTES);
    let total: i64 = 0;
    for (let at = start; at < end; at += 4) {
      const first = firstArc + (load<usize>(at) << 2);
      total += load<i64>(load<usize>(first)) + load<i64>(load<usize>(first, 4) - ARC_BYTES);
    }
    store<i64>(FETCHED, total);
    return end;
  }

  /** Sets each height to the distance from a deficit, and queues the nodes with excess, farthest first. */
  private measureHeights(members: usize, count: i32): i32 {
    const excess = this.excess.data;
    const height = this.height.data;
    const firstArc = this.firstArc.data;
    const queue = this.queue.data;
    let tail = queue;
    for (let at = members; at < members + ((<usize>count) << 2); at += 4) {
      const u = load<usize>(at);
      const isDeficit = load<i64>(excess + (u << 3)) < 0;
      store<i32>(height + (u << 2), select<i32>(0, FAR, isDeficit));
      store<usize>(tail, u);
      tail += (<usize>isDeficit) << 2;
    }
    const afterDeficits = tail;
    for (let at = queue, fetched = count > CACHED_NODES ? queue : 0; at < tail; at += 4) {
      if (at == fetched) fetched = this.fetch(at, tail);
      const slot = load<usize>(at) << 2;
      const next = load<i32>(height + slot) + 1;
      const end = load<usize>(firstArc + slot, 4);
      for (let arc = load<usize>(firstArc + slot); arc < end; arc += ARC_BYTES) {
        const v = load<usize>(arc, HEAD);
        const old = load<i32>(height + (v << 2));
        const isNew = <i32>(old == FAR) & load<i32>(arc, REVERSE);
        store<i32>(height + (v << 2), select<i32>(next, old, isNew));
        store<usize>(tail, v);
        tail += (<usize>isNew) << 2;
      }
    }
    let activeEnd = queue;
    for (let at = afterDeficits; at < tail; at += 4) {
      const u = load<usize>(at);
      store<usize>(activeEnd, u);
      activeEnd += (<usize>(load<i64>(excess + (u << 3)) > 0)) << 2;
    }
    for (let low = queue, high = activeEnd - 4; low < high; low += 4, high -= 4) {
      const u = load<i32>(low);
      store<i32>(low, load<i32>(high));
      store<i32>(high, u);
    }
    return <i32>((activeEnd - queue) >> 2);
  }

  /** Pushes and relabels until no excess can move, or heights are so stale that measuring anew is quicker. */
  private discharge(activeCount: i32, count: i32): void {
    const excess = this.excess.data;
    const height = this.height.data;
    const firstArc = this.firstArc.data;
    const queue = this.queue.data;
    const queueEnd = this.queue.at(count + 1);
    let head = queue;
    let tail = this.queue.at(activeCount);
    let fetched = count > CACHED_NODES ? queue : 0;
    for (let relabels = (count >> 3) + 8; head != tail && relabels > 0; ) {
      if (head == fetched) fetched = this.fetch(head, tail > head ? tail : queueEnd);
      if (fetched == queueEnd) fetched = queue;
      const u = load<usize>(head);
      head = select<usize>(queue, head + 4, head + 4 == queueEnd);
      const level = load<i32>(height + (u << 2));
      const end = load<usize>(firstArc + (u << 2), 4);
      let left = load<i64>(excess + (u << 3));
      let lowest = FAR;
      for (let arc = load<usize>(firstArc + (u << 2)); arc < end; arc += ARC_BYTES) {
        const room = load<i64>(arc);
        if (room == 0) continue;
        const v = load<usize>(arc, HEAD);
        const other = load<i32>(height + (v << 2));
        if (other >= level) {
          lowest = min(lowest, other);
          continue;
        }
        const flow = min(left, room);
        const reverse = load<usize>(arc, REVERSE) & ~1;
        const before = load<i64>(excess + (v << 3));
        store<i64>(arc, room - flow);
        store<i64>(reverse, load<i64>(reverse) + flow);
        store<usize>(arc, reverse | 1, REVERSE);
        store<usize>(reverse, arc | <usize>(flow < room), REVERSE);
        store<i64>(excess + (v << 3), before + flow);
        store<usize>(tail, v);
        tail += (<usize>(<i32>(before <= 0) & <i32>(before + flow > 0))) << 2;
        if (tail == queueEnd) tail = queue;
        left -= flow;
        if (left == 0) break;
      }
      store<i64>(excess + (u << 3), left);
      if (left == 0) continue;
      relabels--;
      store<i32>(height + (u << 2), lowest < count ? lowest + 1 : FAR);
      if (lowest >= count) continue;
      store<usize>(tail, u);
      tail = select<usize>(queue, tail + 4, tail + 4 == queueEnd);
    }
  }
}
