import { floatCount } from '../../numeric/memory';
import { Ints } from '../../numeric/vector';

/** Vertices and arcs refer to each other by address. */
@unmanaged
@final
class Vertex {
  /** What is left of its arc from the source or, if negative, of its arc to the sink. */
  terminal: f64;
  firstArc: usize;
  /** Its arc towards the root of its tree, or one of the three marks below. */
  parent: usize;
  /** The next in the queue of active vertices, itself if it is the last, and 0 if it is not queued. */
  next: usize;
  /** When `depth` was last known to be right. */
  time: i32;
  depth: i32;
  /** 0 in the source's tree and `ARC_BYTES` in the sink's: `arc ^ tree` then runs the way that the flow does. */
  tree: usize;
}

/** An arc and its reverse lie side by side, at addresses that differ in the bit `ARC_BYTES`. */
@unmanaged
@final
class Arc {
  residual: f64;
  head: Vertex;
  next: usize;
}

const VERTEX_BYTES: usize = 32;
const ARC_BYTES: usize = 16;
const FREE: usize = 0;
const ROOT: usize = 1;
const ORPHAN: usize = 2;

/**
 * Maximum flow and minimum cut after Boykov and Kolmogorov (2004): a search tree grows from each terminal, and both are
 * mended after each augmentation instead of being grown anew. Capacities are f64, at least 0, and may be +∞.
 */
export class MaxFlow {
  private readonly vertices: Ints = new Ints();
  private readonly arcs: Ints = new Ints();
  private readonly orphans: Ints = new Ints();
  private arcsEnd: usize = 0;
  private firstActive: usize = 0;
  private lastActive: usize = 0;
  private time: i32 = 0;
  private flow: f64 = 0;

  /** Starts a graph of `nodeCount` nodes besides the source and the sink, with room for `edgeCount` edges. */
  reset(nodeCount: i32, edgeCount: i32): void {
    this.vertices.zeros(floatCount(8 * <i64>nodeCount));
    this.arcs.length = 0;
    this.arcsEnd = this.arcs.resize(floatCount(8 * <i64>edgeCount));
    this.flow = 0;
  }

  /** Adds to the node's capacity from the source or, if `amount` is negative, to the sink. The two cancel. */
  @inline
  addTerminal(node: i32, amount: f64): void {
    this.vertex(node).terminal += amount;
  }

  @inline
  addEdge(from: i32, to: i32, capacity: f64, reverseCapacity: f64): void {
    const arc = this.arcsEnd;
    this.arcsEnd = arc + 2 * ARC_BYTES;
    MaxFlow.attach(arc, this.vertex(from), this.vertex(to), capacity);
    MaxFlow.attach(arc + ARC_BYTES, this.vertex(to), this.vertex(from), reverseCapacity);
  }

  /** Returns the maximum flow, which is +∞ if no cut is finite. */
  solve(): f64 {
    this.pushAlongSingleEdges();
    this.startTrees();
    for (let vertex = this.nextActive(); vertex != 0 && this.flow < Infinity; ) {
      const bridge: usize =
        changetype<Vertex>(vertex).parent == FREE ? 0 : this.grow(changetype<Vertex>(vertex));
      if (bridge == 0) {
        changetype<Vertex>(vertex).next = 0;
        vertex = this.nextActive();
        continue;
      }
      this.time++;
      this.augment(bridge);
      for (let i = 0; i < this.orphans.length; i++) this.adopt(changetype<Vertex>(this.orphans[i]));
      this.orphans.length = 0;
    }
    return this.flow;
  }

  /** After `solve`: whether the node is with the source in the minimum cut that leaves it the fewest nodes. */
  isWithSource(node: i32): bool {
    return this.vertex(node).parent != FREE && this.vertex(node).tree == 0;
  }

  private vertex(node: i32): Vertex {
    return changetype<Vertex>(this.vertices.data + VERTEX_BYTES * <usize>node);
  }

  private static arc(address: usize): Arc {
    return changetype<Arc>(address);
  }

  @inline
  private static attach(arc: usize, tail: Vertex, head: Vertex, capacity: f64): void {
    MaxFlow.arc(arc).residual = capacity;
    MaxFlow.arc(arc).head = head;
    MaxFlow.arc(arc).next = tail.firstArc;
    tail.firstArc = arc;
  }

  @inline
  private static push(arc: usize, amount: f64): void {
    MaxFlow.arc(arc).residual -= amount;
    MaxFlow.arc(arc ^ ARC_BYTES).residual += amount;
  }

  /** `min` also looks for NaN, which is slow. */
  private static least(a: f64, b: f64): f64 {
    return select<f64>(a, b, a < b);
  }

  /** In a noisy image most paths have one edge, and they need no trees. */
  private pushAlongSingleEdges(): void {
    for (let pair = this.arcs.data; pair < this.arcsEnd; pair += 2 * ARC_BYTES) {
      if (!(MaxFlow.arc(pair).head.terminal * MaxFlow.arc(pair + ARC_BYTES).head.terminal < 0)) continue;
      const arc = MaxFlow.arc(pair).head.terminal < 0 ? pair : pair + ARC_BYTES;
      const tail = MaxFlow.arc(arc ^ ARC_BYTES).head;
      const head = MaxFlow.arc(arc).head;
      const amount = MaxFlow.least(MaxFlow.arc(arc).residual, MaxFlow.least(tail.terminal, -head.terminal));
      MaxFlow.push(arc, amount);
      tail.terminal -= amount;
      head.terminal += amount;
      this.flow += amount;
    }
  }

  private startTrees(): void {
    this.firstActive = this.lastActive = 0;
    this.time = this.orphans.length = 0;
    for (let node = 0; node < this.vertices.length >> 3; node++) {
      const vertex = this.vertex(node);
      if (vertex.terminal == 0) continue;
      vertex.parent = ROOT;
      vertex.tree = vertex.terminal > 0 ? 0 : ARC_BYTES;
      vertex.depth = 1;
      this.activate(vertex);
    }
  }

  @inline
  private activate(vertex: Vertex): void {
    if (vertex.next != 0) return;
    const address = changetype<usize>(vertex);
    if (this.firstActive == 0) this.firstActive = address;
    else changetype<Vertex>(this.lastActive).next = address;
    this.lastActive = vertex.next = address;
  }

  /** Takes a vertex off the queue, or 0. It counts as queued until its `next` is cleared. */
  @inline
  private nextActive(): usize {
    const first = this.firstActive;
    if (first != 0) this.firstActive = first == this.lastActive ? 0 : changetype<Vertex>(first).next;
    return first;
  }

  /** Takes the free neighbours into the vertex's tree. Returns an arc from the source's tree to the sink's, or 0. */
  @inline
  private grow(vertex: Vertex): usize {
    const tree = vertex.tree;
    for (let arc = vertex.firstArc; arc != 0; arc = MaxFlow.arc(arc).next) {
      if (!(MaxFlow.arc(arc ^ tree).residual > 0)) continue;
      const other = MaxFlow.arc(arc).head;
      if (other.parent == FREE) {
        other.tree = tree;
        this.activate(other);
      } else if (other.tree != tree) return arc ^ tree;
      else if (other.time > vertex.time || other.depth <= vertex.depth) continue;
      other.parent = arc ^ ARC_BYTES;
      other.time = vertex.time;
      other.depth = vertex.depth + 1;
    }
    return 0;
  }

  private augment(bridge: usize): void {
    const tail = MaxFlow.arc(bridge ^ ARC_BYTES).head;
    const head = MaxFlow.arc(bridge).head;
    const amount = MaxFlow.narrowest(
      head,
      0,
      MaxFlow.narrowest(tail, ARC_BYTES, MaxFlow.arc(bridge).residual),
    );
    this.flow += amount;
    if (amount == Infinity) return;
    MaxFlow.push(bridge, amount);
    this.pushToRoot(tail, ARC_BYTES, amount);
    this.pushToRoot(head, 0, amount);
  }

  /** The least of `amount` and the residuals on the way to the terminal. The flow runs along `parent ^ turn`. */
  @inline
  private static narrowest(vertex: Vertex, turn: usize, amount: f64): f64 {
    for (; vertex.parent != ROOT; vertex = MaxFlow.arc(vertex.parent).head)
      amount = MaxFlow.least(amount, MaxFlow.arc(vertex.parent ^ turn).residual);
    return MaxFlow.least(amount, abs(vertex.terminal));
  }

  @inline
  private pushToRoot(vertex: Vertex, turn: usize, amount: f64): void {
    for (let arc = vertex.parent; arc != ROOT; arc = vertex.parent) {
      MaxFlow.push(arc ^ turn, amount);
      if (MaxFlow.arc(arc ^ turn).residual == 0) this.orphan(vertex);
      vertex = MaxFlow.arc(arc).head;
    }
    vertex.terminal += turn == 0 ? amount : -amount;
    if (vertex.terminal == 0) this.orphan(vertex);
  }

  @inline
  private orphan(vertex: Vertex): void {
    vertex.parent = ORPHAN;
    this.orphans.push(changetype<i32>(vertex));
  }

  /** Gives an orphan the neighbour nearest to its terminal as a parent, or else frees it and orphans its children. */
  private adopt(vertex: Vertex): void {
    const tree = vertex.tree;
    const turn = tree ^ ARC_BYTES;
    let best = FREE;
    let leastDepth = i32.MAX_VALUE;
    for (let arc = vertex.firstArc; arc != 0; arc = MaxFlow.arc(arc).next) {
      const other = MaxFlow.arc(arc).head;
      if (!(MaxFlow.arc(arc ^ turn).residual > 0) || other.tree != tree || other.parent == FREE) continue;
      const depth = this.depthOf(other);
      if (depth >= leastDepth) continue;
      leastDepth = depth;
      best = arc;
    }
    vertex.parent = best;
    if (best != FREE) {
      vertex.time = this.time;
      vertex.depth = leastDepth + 1;
      return;
    }
    for (let arc = vertex.firstArc; arc != 0; arc = MaxFlow.arc(arc).next) {
      const other = MaxFlow.arc(arc).head;
      if (other.tree != tree || other.parent == FREE) continue;
      if (MaxFlow.arc(arc ^ turn).residual > 0) this.activate(other);
      if (other.parent == (arc ^ ARC_BYTES)) this.orphan(other);
    }
  }

  /** The steps to the terminal, which it notes along the way, or the largest i32 if an orphan lies between. */
  @inline
  private depthOf(start: Vertex): i32 {
    const time = this.time;
    let steps = 0;
    let vertex = start;
    for (; vertex.time != time; vertex = MaxFlow.arc(vertex.parent).head, steps++) {
      if (vertex.parent == ORPHAN) return i32.MAX_VALUE;
      if (vertex.parent != ROOT) continue;
      vertex.time = time;
      vertex.depth = 1;
      break;
    }
    const total = steps + vertex.depth;
    for (let depth = total; start.time != time; start = MaxFlow.arc(start.parent).head) {
      start.time = time;
      start.depth = depth--;
    }
    return total;
  }
}
