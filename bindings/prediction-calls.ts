/** The functions of assembly/api/prediction.ts. */
export interface PredictionCalls {
  loadTable(table: number, byteCount: number): void;
  setRules(): void;
  scoreExample(obeysRules: boolean): void;
  decode(): number;
  scoreTarget(): number;
  listAttributes(site: number): void;
}
