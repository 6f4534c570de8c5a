/** The functions of assembly/api/prediction.ts. */
export interface PredictionCalls {
  loadTable(table: number, byteCount: number): void;
  setRules(): void;
  scoreExample(obeysRules: boolean): void;
  constrain(): void;
  marginals(beta: number, readsConstraints: boolean): number;
  prepareSpans(beta: number): number;
  spanProbability(): number;
  entropy(beta: number): number;
  likelihoodSlope(beta: number): number;
  nBest(n: number): number;
  nBestScores(): void;
  decode(): number;
  scoreTarget(): number;
  listAttributes(site: number): void;
}
