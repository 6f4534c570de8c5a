/** The functions of assembly/api/matching.ts. */
export interface MatchingCalls {
  setMatching(): void;
  addPairEnds(count: number): void;
  bestMatchings(pairCount: number, pinnedCount: number, n: number): number;
  bestMatchingScores(): void;
}
