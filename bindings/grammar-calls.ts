/** The functions of assembly/api/grammar.ts. */
export interface GrammarCalls {
  setGrammar(firstWhole: number): void;
  addSpanSites(length: number): void;
  bestParses(length: number, n: number): number;
  sumParses(length: number, beta: number): number;
}
