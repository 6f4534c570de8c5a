import type { PredictionCalls } from './prediction-calls';

/** In the order of `STRUCTURES` in assembly/api/state.ts. */
export const STRUCTURES = ['chain', 'multiclass'] as const;

/** In the order of `Stage` in assembly/solvers/training.ts. */
export const STAGES = ['pass', 'rebuild', 'certify'] as const;

/**
 * The functions of the core that take no pointer; assembly/api/ documents each. Those that read do so from
 * the packet last sent, and those with a result leave it for `Core.bytes` and its kin.
 */
export interface Calls extends PredictionCalls {
  setStructure(kind: number, labelCount: number): void;

  setDenseWidth(table: number, width: number): void;
  addSites(table: number, count: number): void;
  endExample(nodeCount: number, weight: number): void;
  clearExamples(): void;
  setTemplates(): void;
  internValue(): number;
  forgetValues(): void;
  setTokens(length: number): void;
  expandSites(group: number, table: number, start: number, end: number, readsMore: boolean): void;

  dropRare(table: number, minCount: number): void;
  setTargets(): void;
  startTraining(C: number, seed: number): void;
  beginStage(stage: number): void;
  resumeStage(deadline: number): number;
  certificate(): void;
  writeTable(table: number, keepsEmpty: boolean): void;
}
