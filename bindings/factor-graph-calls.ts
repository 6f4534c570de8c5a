/** The functions of assembly/api/factor-graph.ts. */
export interface FactorGraphCalls {
  relaxNetwork(
    nodeCount: number,
    edgeCount: number,
    labels: number,
    tolerance: number,
    offset: number,
    maxIterations: number,
  ): void;
  relaxFactorGraph(
    variableCount: number,
    tableFactorCount: number,
    logicFactorCount: number,
    tolerance: number,
    offset: number,
    maxIterations: number,
  ): number;
  searchFactorGraph(budget: number): void;
}
