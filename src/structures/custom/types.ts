import type { AnyTask, Features } from '../types';

/** The sum of the weights of these features, times their values. */
export type Scorer = (features: Features) => number;

/** The code of a structure of your own. The three functions must be synchronous. */
export interface CustomOptions<Input, Output> {
  /** Is saved with a model, and checked when `load` joins the two again. */
  readonly name: string;
  /** The features of an input together with one output. The score of the output is theirs. */
  readonly features: (input: Input, output: Output) => Features;
  /** What it costs to answer `guess`: 0 or more, and 0 for the truth itself. */
  readonly loss: (truth: Output, guess: Output) => number;
  /** The output of the highest score or, given `truth`, of the highest score plus loss. */
  readonly argmax: (input: Input, score: Scorer, truth?: Output) => Output;
}

/** What `evaluate` returns for `custom()`. */
export interface CustomEvaluation {
  /** How many examples were scored. */
  examples: number;
  /** The share of predictions whose loss is 0. */
  accuracy: number;
  /** The mean loss. */
  loss: number;
}

/** What one feature of the predicted output adds to its score. */
export interface FeatureContribution {
  /** The name of the feature. */
  attribute: string;
  /** Its value for the input with the predicted output. */
  value: number;
  /** `value` times the weight. */
  contribution: number;
}

/** The types of `custom()`, as in `Model<Custom<Input, Output>>`. */
export interface Custom<Input = unknown, Output = unknown> extends AnyTask {
  kind: 'custom';
  /** A joint feature has one weight, so there are no labels to tell weights apart. */
  label: '';
  input: Input;
  output: Output;
  prediction: Output;
  constraints: never;
  evaluation: CustomEvaluation;
  /** What `explain` lists. */
  explanation: FeatureContribution;
}
