import type { Core } from '../../../bindings/core';
import { InputError, LimitError } from '../../../bindings/errors';
import { withCore } from '../../../bindings/idle-core';
import { checkKeys, checkList, mustBe } from '../../base/checks';
import { count } from '../../base/values';
import { readEnds } from './edges';

/** Nodes numbered from 0, with a source and a sink besides. A capacity is 0 or more, and `Infinity` is never cut. */
export interface FlowNetwork {
  /** For each node, the capacity of its edge from the source: what it costs to leave the node with the sink. */
  readonly source: ArrayLike<number>;
  /** For each node, the capacity of its edge to the sink: what it costs to leave the node with the source. */
  readonly sink: ArrayLike<number>;
  /** `[u, v]` for each edge, or the ends of all edges in turn, as `grid` makes them. */
  readonly edges: readonly (readonly number[])[] | Uint32Array | Int32Array;
  /** The capacity of each edge, or one for all. */
  readonly capacities: ArrayLike<number> | number;
  /** Whether an edge is cut only if `u` is with the source and `v` with the sink. By default it is cut either way. */
  readonly directed?: boolean;
}

/** What `minCut` returns. */
export interface Cut {
  /** The summed capacity of the edges that are cut, which is also the maximum flow. */
  value: number;
  /** For each node, 1 if it is with the source and 0 if it is with the sink. */
  sourceSide: Uint8Array<ArrayBuffer>;
}

/** A node or an edge takes 32 bytes, and each kind must fit in a block of the core's memory. */
const MAX_COUNT = 30_000_000;
/** No sum of finite capacities may overflow. */
const MAX_CAPACITY = 1e290;
/** Edges go to the core a few at a time, so that their copies stay in the cache. */
const EDGES_AT_ONCE = 4096;

const CAPACITIES = 'an array or a typed array of capacities';

const isCapacity = (value: unknown): value is number =>
  typeof value === 'number' && value >= 0 && (value <= MAX_CAPACITY || value === Infinity);

const badCapacity = (name: string, value: unknown): InputError =>
  mustBe(name, 'a number from 0 to 1e290 or Infinity', value);

/** Checks the capacities from `start` on, as many as `target` holds, and copies them there. */
function copyCapacities(
  list: ArrayLike<unknown>,
  name: string,
  start: number,
  target: Float64Array,
): Float64Array {
  for (let i = 0; i < target.length; i++) {
    const value = list[start + i];
    if (!isCapacity(value)) throw badCapacity(`${name}[${start + i}]`, value);
    target[i] = value;
  }
  return target;
}

/** Each node's capacity from the source less that to the sink, and the flow that passes straight through nodes. */
function readTerminals(source: ArrayLike<unknown>, sink: ArrayLike<unknown>): [Float64Array, number] {
  const terminals = copyCapacities(source, 'source', 0, new Float64Array(source.length));
  let through = 0;
  for (let node = 0; node < terminals.length; node++) {
    const out = sink[node];
    if (!isCapacity(out)) throw badCapacity(`sink[${node}]`, out);
    through += Math.min(terminals[node], out);
    terminals[node] -= out;
  }
  return [terminals, through];
}

function sendEdges(core: Core, ends: Uint32Array, capacities: unknown, isDirected: boolean): void {
  const edgeCount = ends.length / 2;
  const batch = new Float64Array(Math.min(edgeCount, EDGES_AT_ONCE));
  if (typeof capacities === 'number') batch.fill(capacities);
  for (let start = 0; start < edgeCount; start += EDGES_AT_ONCE) {
    const size = Math.min(EDGES_AT_ONCE, edgeCount - start);
    if (typeof capacities !== 'number')
      copyCapacities(capacities as ArrayLike<unknown>, 'capacities', start, batch.subarray(0, size));
    core.packet.ints(ends.subarray(2 * start, 2 * (start + size)));
    core.packet.ints(new Int32Array(batch.buffer, 0, 2 * size));
    core.send().addCutEdges(size, isDirected);
  }
}

function requireFinite(value: number): void {
  if (value === Infinity)
    throw new InputError('no cut is finite: edges of infinite capacity lead from the source to the sink');
}

/**
 * The cheapest way to part the source from the sink. Of several such cuts it gives the one that leaves the source the
 * fewest nodes. Repeated edges add up, and an edge from a node to itself is never cut.
 */
export function minCut(network: FlowNetwork): Cut {
  const keys = ['source', 'sink', 'edges', 'capacities', 'directed'];
  const { edges, capacities, directed = false, ...given } = checkKeys(network, keys, 'the network');
  const [source, sink] = [
    checkList(given.source, 'source', CAPACITIES),
    checkList(given.sink, 'sink', CAPACITIES),
  ];
  if (source.length !== sink.length)
    throw new InputError(
      `source has ${count(source.length, 'number')} but sink has ${sink.length}; each has one per node`,
    );
  if (typeof directed !== 'boolean') throw mustBe('directed', 'true or false', directed);
  const ends = readEnds(edges, source.length, 'capacity in capacities');
  const edgeCount = ends.length / 2;
  if (Math.max(source.length, edgeCount) > MAX_COUNT)
    throw new LimitError('minCut is limited to 30 million nodes and as many edges');
  if (typeof capacities === 'number') {
    if (!isCapacity(capacities)) throw badCapacity('capacities', capacities);
  } else if (checkList(capacities, 'capacities', CAPACITIES).length !== edgeCount) {
    const found = count((capacities as ArrayLike<unknown>).length, 'number');
    throw new InputError(`the network has ${count(edgeCount, 'edge')} but capacities has ${found}`);
  }
  const [terminals, through] = readTerminals(source, sink);
  requireFinite(through);
  const cut = withCore(8 * (source.length + edgeCount), (core) => {
    core.packet.ints(new Int32Array(terminals.buffer));
    core.send().beginCut(source.length, edgeCount);
    sendEdges(core, ends, capacities, directed);
    return { value: through + core.call.solveCut(source.length), sourceSide: core.bytes() };
  });
  requireFinite(cut.value);
  return cut;
}
