/** The functions of assembly/api/weights.ts. */
export interface WeightCalls {
  countRows(table: number): number;
  countSites(): number;
  readRow(table: number, row: number): void;
  readRowName(table: number, row: number): void;
  addToRow(table: number, row: number, count: number): void;
  writeRows(table: number): void;
  scoreStates(site: number, first: number, step: number): void;
  compareStates(site: number, state: number, rival: number): void;
  seedNoise(seed: number): void;
  drawExponentials(count: number): void;
  drawNormals(count: number): void;
}
