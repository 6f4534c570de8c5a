// Minimum cuts of capacities that the host wrote, which need no model.

import { integers, packet, setResult } from '../../io';
import { MaxFlow } from './max-flow';

const flow = new MaxFlow();

/** Reads for each node an f64: its capacity from the source less that to the sink. */
export function beginCut(nodeCount: i32, edgeCount: i32): void {
  const terminals = packet.take(2 * nodeCount);
  flow.reset(nodeCount, edgeCount);
  for (let node = 0; node < nodeCount; node++) flow.addTerminal(node, load<f64>(terminals + 8 * node));
}

/** Reads two ends for each of `count` edges, and then an f64 capacity for each. */
export function addCutEdges(count: i32, isDirected: bool): void {
  const ends = packet.take(2 * count);
  const capacities = packet.take(2 * count);
  for (let at: usize = 0; at < 8 * <usize>count; at += 8) {
    const from = load<i32>(ends + at);
    const to = load<i32>(ends + at, 4);
    const capacity = load<f64>(capacities + at);
    if (from != to) flow.addEdge(from, to, capacity, isDirected ? 0 : capacity);
  }
}

/** The result is a byte for each node, 1 if it is with the source. The flow is returned. */
export function solveCut(nodeCount: i32): f64 {
  const value = flow.solve();
  const sides = integers.resize((nodeCount + 3) >> 2);
  for (let node = 0; node < nodeCount; node++) store<u8>(sides + node, u8(flow.isWithSource(node)));
  setResult(sides, nodeCount);
  return value;
}
