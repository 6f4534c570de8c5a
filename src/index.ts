export { InputError, LimitError, MaxMarginError, ModelError, type Place } from '../bindings/errors';
export { compactQp } from './learners/compact-qp';
export {
  type CrossValidateOptions,
  type CrossValidation,
  crossValidate,
  type Grid,
  type SettingResult,
} from './learners/cross-validate';
export type { Fold } from './learners/folds';
export type { LaplacianTrainOptions } from './learners/laplacian/options';
export type { Checkpoint, Prior, Progress, TrainOptions } from './learners/options';
export { train } from './learners/train';
export { calibrate } from './model/calibrate';
export { evaluate } from './model/evaluate';
export type { Executor } from './model/executor';
export type { Kernel } from './model/kernel';
export { load } from './model/load';
export type { PacBayes, PacBayesOptions } from './model/pac-bayes';
export type { Posterior, PosteriorWeight } from './model/posterior';
export { type PruneOptions, prune } from './model/prune';
export type { Model, PredictManyOptions, Report } from './model/types';
export { type Uncertain, type UncertainOptions, uncertain } from './model/uncertain';
export type { Weight, WeightOptions } from './model/weights';
export { type Chain, type ChainOptions, chain } from './structures/chain';
export { custom } from './structures/custom/index';
export type {
  Custom,
  CustomEvaluation,
  CustomOptions,
  FeatureContribution,
  Scorer,
} from './structures/custom/types';
export { dependencyTree } from './structures/dependency/tree';
export type {
  ArcContribution,
  Dependencies,
  DependencyEvaluation,
  DependencyMarginals,
  DependencyTree,
  DependencyTreeOptions,
  HeadChoice,
  TreeConstraints,
} from './structures/dependency/types';
export { type Extractor, type ExtractorOptions, extractor, type TextSpan } from './structures/extractor';
export { grammar } from './structures/grammar/grammar';
export type {
  Bracket,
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
export type { Edge, GraphInput } from './structures/graph/input';
export type { Graph, GraphConstraints, GraphEvaluation, GraphOptions } from './structures/graph/types';
export { laplacian } from './structures/laplacian/laplacian';
export type {
  EstimatePart,
  Laplacian,
  LaplacianEvaluation,
  LaplacianOptions,
} from './structures/laplacian/types';
export {
  type ItemId,
  type Matching,
  type MatchingConstraints,
  type MatchingEvaluation,
  type MatchingInput,
  type MatchingOptions,
  matching,
  type PairScore,
} from './structures/matching/index';
export type { Span } from './structures/measures';
export { type Multiclass, type MulticlassOptions, multiclass } from './structures/multiclass';
export { multilabel } from './structures/multilabel/multilabel';
export type {
  Multilabel,
  MultilabelConstraints,
  MultilabelContribution,
  MultilabelEvaluation,
  MultilabelOptions,
} from './structures/multilabel/types';
export { spans } from './structures/spans';
export { type Tagger, type TaggerOptions, tagger } from './structures/tagger';
export { type TextToken, type TokenizeOptions, tokenize } from './structures/tokenize';
export type {
  Attribute,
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
