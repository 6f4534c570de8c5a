/** As in assembly/api/checkpoint.ts, delegation.ts and shards.ts. */
export interface StateCalls {
  saveState(first: number, hasWeights: boolean): number;
  loadState(hasWeights: boolean): void;
  digestPacket(wordCount: number): void;
  endDigest(): void;

  delegateInference(): void;
  beginAssessing(): number;
  assessUpTo(end: number, hasAnswers: boolean, deadline: number): number;
  endAssessing(): void;
  askAbout(start: number, end: number): void;
  beginAnswers(): void;
  resumeAnswers(deadline: number): number;

  transferNames(isReading: boolean): void;
  fixSlots(minCount: number): void;
  adoptSlots(): number;
  publishEta(isWhole: boolean): void;
  receiveEta(isWhole: boolean): void;
  useCommonEta(): void;
  setGap(gap: number): void;
  reportChange(isRebuilt: boolean): void;
  addChange(shardCount: number): void;
  resetEta(): void;
  settleEta(): void;
  /** In assembly/api/training.ts. */
  becomeShard(shardCount: number, inferencePeriod: number): void;
}
