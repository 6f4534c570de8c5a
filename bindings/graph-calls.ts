/** The functions of assembly/api/graph.ts. */
export interface GraphCalls {
  addEdges(count: number, areAlike: boolean, isAssociative: boolean): void;
  setGraph(labels: number, pairing: number, method: number): void;
  surveyGraphs(purpose: number): void;
  countFractionalGraphs(): number;
  listEdgeSites(): void;
}
