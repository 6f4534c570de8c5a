/** src/structures/graph/refusals.ts says what each one's figures mean. */
export enum Refusal {
  NegativeFeature,
  HasCycle,
  TooWide,
  TooWideToRank,
  TooManyToRank,
  Unproved,
}
