import type { ChainCalls } from './chain-calls';
import type { CompactQpCalls } from './compact-qp-calls';
import type { CustomCalls } from './custom-calls';
import type { DependencyCalls } from './dependency-calls';
import type { FactorGraphCalls } from './factor-graph-calls';
import type { GrammarCalls } from './grammar-calls';
import type { GraphCalls } from './graph-calls';
import type { LaplacianCalls } from './laplacian-calls';
import type { LatentCalls } from './latent-calls';
import type { MatchingCalls } from './matching-calls';
import type { MinCutCalls } from './min-cut-calls';
import type { MultilabelCalls } from './multilabel-calls';
import type { PredictionCalls } from './prediction-calls';
import type { StateCalls } from './state-calls';
import type { TextCalls } from './text-calls';
import type { WeightCalls } from './weight-calls';

/** In the order of `Stage` in assembly/train/training.ts. */
export const STAGES = ['pass', 'rebuild', 'certify'] as const;

/** In the order of their namesakes in assembly/api/training.ts and assembly/api/kernel.ts. */
export const SOLVERS = [
  'smo',
  'frank-wolfe',
  'cutting-plane',
  'subgradient',
  'eg',
  'lbfgs',
  'perceptron',
  'min-max',
] as const;
export const PRIORS = ['gaussian', 'elastic-net', 'proximal-l1', 'laplace', 'variational-laplace'] as const;
export const KERNELS = ['polynomial', 'rbf', 'jensen-tsallis'] as const;

/**
 * The functions of the core that take no pointer; assembly/api/ documents each. Those that read do so from
 * the packet last sent, and those with a result leave it for `Core.bytes` and its kin.
 */
export interface Calls
  extends ChainCalls,
    CompactQpCalls,
    CustomCalls,
    DependencyCalls,
    FactorGraphCalls,
    GrammarCalls,
    GraphCalls,
    LaplacianCalls,
    LatentCalls,
    MatchingCalls,
    MinCutCalls,
    MultilabelCalls,
    PredictionCalls,
    StateCalls,
    TextCalls,
    WeightCalls {
  setDenseWidth(table: number, width: number): void;
  addSites(table: number, count: number): void;
  rowOfName(table: number): number;
  setScales(table: number): void;
  holdNumbers(): void;
  summariseNumbers(table: number): number;
  sampleNumbers(rowCount: number, size: number): void;
  releaseNumbers(table: number): void;
  stopHoldingNumbers(): void;
  endExample(nodeCount: number, weight: number): void;
  clearExamples(): void;
  setTemplates(): void;
  setCells(length: number): number;
  setFields(): void;
  expandSites(group: number, table: number, start: number, end: number, readsMore: boolean): void;

  setKernel(kind: number, shape: number, gamma: number, offset: number): void;
  loadSupportVectors(count: number, pointBytes: number, coefficientBytes: number): void;

  setTargets(): void;
  beginRepeats(): void;
  setCostLayers(widening: number, leastCost: number): void;
  expectCostlyInference(): void;
  dropRare(minCount: number): void;
  closeExamples(keepsSeenPairs: boolean): void;
  measureExamples(keepsSeenPairs: boolean): void;
  setPrior(kind: number, sparsity: number, precision: number): void;
  loadMean(table: number, height: number, columns: number, byteCount: number): void;
  startTraining(
    solver: number,
    isLog: boolean,
    C: number,
    seed: number,
    tolerance: number,
    tau: number,
  ): void;
  beginStage(stage: number): void;
  resumeStage(deadline: number): number;
  certificate(): void;
  isInformative(): number;
  writeTable(table: number, keepsEmpty: boolean): void;
  findSupportVectors(): void;
  writeSupportTable(index: number): void;
}
