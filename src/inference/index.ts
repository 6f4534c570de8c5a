export type { Scored } from '../structures/types';
export { forwardBackward, nBest, viterbi } from './chain';
export type { InferenceOptions, Marginals, Matrix, ScoreTable } from './types';
