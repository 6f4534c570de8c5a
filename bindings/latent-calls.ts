/** In the order of `Step` in assembly/api/latent.ts. */
export const GUESSING = ['start', 'cluster', 'count-known', 'count-guesses', 'guess'] as const;

/** The functions of assembly/api/latent.ts. */
export interface LatentCalls {
  setKnowledge(): void;
  startGuessing(perLabel: number): void;
  beginGuessing(step: number, temperature: number): void;
  resumeGuessing(deadline: number): number;
  guessingFigures(): void;
  adjustShares(): number;
  weighUnlabelled(share: number): void;
  beginRound(holdsGuesses: boolean, isConvex: boolean, startsAnew: boolean): void;
  returnToDomain(): number;
}
