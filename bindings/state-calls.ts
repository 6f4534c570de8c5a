/** As in assembly/api/checkpoint.ts and batches.ts. */
export interface StateCalls {
  saveState(first: number): number;
  loadState(): void;
  digestPacket(wordCount: number): void;
  endDigest(): void;

  /** In assembly/api/training.ts. */
  batchInference(includesSteps: boolean): void;
  queryBatch(size: number): number;
  answerBatch(isLog: boolean): void;
  applyBatch(): void;
}
