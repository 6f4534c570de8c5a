export type { Scored } from '../structures/types';
export { forwardBackward, nBest, viterbi } from './chain';
export {
  cky,
  insideOutside,
  nBestParses,
  type Parse,
  type ParseMarginals,
  type ParseOptions,
  type ParseRule,
} from './chart';
export { solveMap } from './factor-graph';
export type {
  Factor,
  FactorGraph,
  Literal,
  LogicFactor,
  MapOptions,
  MapRelaxation,
  MapSolution,
  TableFactor,
} from './factor-graph-types';
export { bestMatching, nBestMatchings, type ScoredPairs } from './matching';
export { type Cut, type FlowNetwork, minCut } from './min-cut';
export { type TotalVariationOptions, totalVariation } from './total-variation';
export { bestTree, nBestTrees, type TreeOptions, treeMarginals } from './trees';
export type { InferenceOptions, Marginals, Matrix, ScoreTable } from './types';
export { readUai } from './uai';
