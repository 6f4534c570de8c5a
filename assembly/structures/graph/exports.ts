// Markov networks on any graph.

import { answer, figures, packet } from '../../io';
import { examples, predictor } from '../../predict/predictor';
import { useStructure } from '../structure';
import { GraphDecoder } from './decoder';
import { Edges } from './edges';
import { Graph } from './graph';

export { Pairing } from './layout';
export { Method as GraphMethod, Purpose } from './planner';
export { Refusal as GraphRefusal } from './refusal';

const edges = new Edges(examples, predictor.reader);
let graph!: Graph;

/** Reads what `Edges.read` does, after the example's nodes were added. */
export function addEdges(count: i32, areAlike: bool, isAssociative: bool): void {
  edges.read(packet, count, areAlike, isAssociative);
}

export function setGraph(labels: i32, pairing: i32, method: i32): void {
  graph = new Graph(new GraphDecoder(examples, edges, labels, pairing, method));
  useStructure(graph);
}

/** The result is what `Graph.survey` lists. */
export function surveyGraphs(purpose: i32): void {
  graph.survey(purpose, figures);
  answer<f64>(figures);
}

export function countFractionalGraphs(): i32 {
  return graph.countFractional();
}

/** The result is the site of each edge that is no self-link. */
export function listEdgeSites(): void {
  answer<i32>(edges.sites);
}
