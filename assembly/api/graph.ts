// Markov networks on any graph.

import { Edges } from '../structures/graph/edges';
import { Graph } from '../structures/graph/graph';
import { answer, examples, figures, packet, reader, useStructure } from './state';

const edges = new Edges(examples, reader);
let graph!: Graph;

/** Reads what `Edges.read` does, after the example's nodes were added. */
export function addEdges(count: i32, areAlike: bool, isAssociative: bool): void {
  edges.read(packet, count, areAlike, isAssociative);
}

export function setGraph(labels: i32, pairing: i32, method: i32): void {
  graph = new Graph(examples, edges, labels, pairing, method);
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
