/** The functions of assembly/api/chain.ts. */
export interface ChainCalls {
  setChain(labels: number): void;
  setMulticlass(labels: number): void;
  bestPaths(length: number, labels: number, n: number): number;
  sumPaths(length: number, labels: number, beta: number): number;
}
