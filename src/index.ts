export { InputError, LimitError, MaxMarginError, ModelError, type Place } from '../bindings/errors';
export { calibrate } from './analysis/calibrate';
export { evaluate } from './analysis/evaluate';
export { load } from './analysis/load';
export { type PruneOptions, prune } from './analysis/prune';
export type {
  Model,
  PacBayes,
  PacBayesOptions,
  Posterior,
  PosteriorWeight,
  PredictManyOptions,
} from './analysis/types';
export { type Uncertain, type UncertainOptions, uncertain } from './analysis/uncertain';
export type { Weight, WeightOptions } from './analysis/weights/weights';
export type { Executor } from './base/executor';
export type { Fold } from './base/folds';
export type { Progress, Report } from './base/training';
export type { ItemId, MatchingConstraints } from './inference/matching/pairs';
export type { HeadChoice, TreeConstraints } from './inference/trees/heads';
export type { Kernel } from './model/kernel';
export { chain } from './structures/chain/index';
export type { Chain, ChainOptions } from './structures/chain/types';
export { custom } from './structures/custom/index';
export type {
  Custom,
  CustomEvaluation,
  CustomOptions,
  FeatureContribution,
  Scorer,
} from './structures/custom/types';
export { dependencyTree } from './structures/dependency/index';
export type {
  ArcContribution,
  Dependencies,
  DependencyEvaluation,
  DependencyMarginals,
  DependencyTree,
  DependencyTreeOptions,
} from './structures/dependency/types';
export { extractor } from './structures/extractor/index';
export type { Extractor, ExtractorOptions, TextSpan } from './structures/extractor/types';
export { grammar } from './structures/grammar/index';
export type {
  BracketContribution,
  BracketProbability,
  GivenTree,
  Grammar,
  GrammarOptions,
  Tree,
  TreeEvaluation,
} from './structures/grammar/types';
export { type GridOptions, grid } from './structures/graph/grid';
export { graph } from './structures/graph/index';
export type { Graph, GraphConstraints, GraphEvaluation, GraphOptions } from './structures/graph/types';
export type { LaplacianTrainOptions } from './structures/laplacian/fitting/options';
export { laplacian } from './structures/laplacian/index';
export type {
  EstimatePart,
  Laplacian,
  LaplacianEvaluation,
  LaplacianOptions,
} from './structures/laplacian/types';
export { matching } from './structures/matching/index';
export type {
  Matching,
  MatchingEvaluation,
  MatchingInput,
  MatchingOptions,
  PairScore,
} from './structures/matching/types';
export { multiclass } from './structures/multiclass/index';
export type { Multiclass, MulticlassOptions } from './structures/multiclass/types';
export { multilabel } from './structures/multilabel/index';
export type {
  Multilabel,
  MultilabelConstraints,
  MultilabelContribution,
  MultilabelEvaluation,
  MultilabelOptions,
} from './structures/multilabel/types';
export type { Edge, GraphInput } from './structures/shared/graph-input';
export { spans } from './structures/shared/sequence/spans';
export { tagger } from './structures/tagger/index';
export type { Tagger, TaggerOptions } from './structures/tagger/types';
export type {
  Attribute,
  Bracket,
  Choice,
  Constraints,
  Contribution,
  Evaluation,
  Example,
  Features,
  LabelScores,
  Matrix,
  Scored,
  SequenceEvaluation,
  Structure,
  Token,
} from './structures/types';
export type { Span } from './text/schemes/scheme';
export { type TextToken, type TokenizeOptions, tokenize } from './text/tokenize';
export { compactQp } from './train/compact-qp/compact-qp';
export {
  type CrossValidateOptions,
  type CrossValidation,
  crossValidate,
  type Grid,
  type SettingResult,
} from './train/cross-validation/cross-validate';
export type { Checkpoint, Prior, TrainOptions } from './train/options/options';
export { train } from './train/train';
