export type { Scored } from '../structures/types';
export { forwardBackward, nBest, viterbi } from './chain';
export { bestMatching, nBestMatchings, type ScoredPairs } from './matching';
export type { InferenceOptions, Marginals, Matrix, ScoreTable } from './types';
