/** The functions of assembly/api/min-cut.ts. */
export interface MinCutCalls {
  beginCut(nodeCount: number, edgeCount: number): void;
  addCutEdges(count: number, isDirected: boolean): void;
  solveCut(nodeCount: number): number;
}
