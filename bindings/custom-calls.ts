/** The functions of assembly/api/custom.ts. */
export interface CustomCalls {
  setCustom(): void;
  extendSite(): void;
  scoreFeatures(): number;
}
