// What a kind of structure gives the rest of the package: a `PredictDefinition`, and a `Definition` built on it.

import type { BaseCore } from '../../bindings/base-core';
import type { Core } from '../../bindings/core';
import type { Knowledge } from '../../bindings/exports';
import type { Run } from '../base/executor';
import type { OptionSpecs } from '../base/option-specs';
import type { Pacer } from '../base/pacer';
import type { Report, RunSettings } from '../base/training';
import type { DenseField, FeatureTable, Scales } from './feature-table';
import type { Evaluation, Example, Source } from './types';

export type Options = Readonly<Record<string, unknown>>;

/** Sections of a model file, by their names. */
export type Sections = Readonly<Record<string, Uint8Array>>;

/** What training learned about the shape of inputs and outputs. A model file holds it as JSON. */
export interface Schema {
  readonly labels: readonly string[];
  /** Each label in the standard spelling of chunk tags, if the scheme binds some in another. */
  readonly tags?: readonly string[];
  readonly dense: readonly DenseField[];
  /** For each of the codec's `features`. Without them, features are taken exactly as given. */
  readonly scales?: readonly Scales[];
  /** The columns of a token. */
  readonly columns?: number;
  /** Whether a token may have further columns, which are passed over. */
  readonly extraColumns?: boolean;
  /** Whether text is read in the normal form of src/text/normal-form.ts, and not as it is given. */
  readonly normalForm?: boolean;
  /** With `resolved.text`: the norm of the attributes of one text. */
  readonly textNorm?: number;
  /** The names of the lists in the section `lexicons`. */
  readonly lexicons?: readonly string[];
  /** How many components the word vectors in the section `vectors` have. */
  readonly vectorWidth?: number;
  /**
   * With either: the lengths of the next token's vector, of a token's own, of the previous one's and of those in the mean.
   * Then, as shares of a text's norm, the length of its vector and the value of its match.
   */
  readonly resourceScales?: readonly number[];
  /**
   * What a model file holds as sections of their own, and not as JSON: `idf` with `resolved.text`, and those that the kind's
   * `sectionsOf` names. A codec finds them with `core.place(name, sections?.[name])`, for the core may have them already.
   */
  readonly sections?: Sections;
  /** The sub-states of each label, if more than one. The core then has a label for each. */
  readonly hiddenStates?: number;
  /** The structure's options that the data decided, such as what `'auto'` came to. */
  readonly resolved: Options;
  /** Whatever else this kind of structure has to remember, which its `checkDetails` vouches for. */
  readonly details?: Options;
}

export interface HeldOut {
  readonly words: number[];
  /** How many nodes the constraints fix. */
  readonly knownCount: number;
}

/** Over the mistakes that can be made: the least cost above 0, the most, and the mean on the training outputs. */
export interface CostRange {
  readonly least: number;
  readonly most: number;
  readonly mean: number;
}

/** What is known of one training output. */
export interface Known {
  readonly kind: keyof typeof Knowledge;
  /** The constraints, for the core's `constrain`. */
  readonly words: readonly number[];
  /** How many nodes it says something of, and how many of the rest there are. */
  readonly knownCount: number;
  readonly unknownCount: number;
}

/** What one attribute of a site adds to the score of a state. */
export interface Term extends Source {
  value: number;
  contribution: number;
}

/** Looks into the scores of the input just added. A state is `line · columns + column` of its site's table. */
export interface Inspector {
  /** The core's encoding of the best output. */
  readonly best: Int32Array;
  /** A site's scores for the states `first + i · step`, as many as its table has columns. */
  scores(site: number, first: number, step: number): Float64Array;
  /** The attributes that add to a state's score or, given a `rival` state, to its lead over that. */
  terms(table: number, site: number, state: number, rival?: number): Term[];
}

/** What a structure has to say about a certificate. */
export interface Findings {
  readonly certificate?: 'relaxed' | 'none';
  readonly integral?: number;
  readonly replaced?: number;
  readonly skipped?: number;
}

/** What training asks of a structure: its best output, whole or in independent pieces, its marginals, or its polytope. */
export type Inference = 'argmax' | 'pieces' | 'marginals' | 'polytope';

/** How the parts of the training data hang together. */
export interface Connectivity {
  /** Whether the data is a few large connected pieces. */
  readonly isMonolithic?: boolean;
  /** Of the polytopes of all examples. */
  readonly variables?: number;
  /** For graphs: whether most need the LP, and the rest have only small junction trees. It is slow to find out. */
  isRelaxed?(): boolean;
  /** For sequences: the mean length of a run of one label. */
  readonly runLength?: number;
  /** For matchings: 4p(1 − p), where p is the share of candidates that are true pairs. */
  readonly balance?: number;
}

/** What the data needs of a solver, with the cause, and the example that is to blame if one is. */
export interface Restriction {
  readonly needs: readonly ('nonNegative' | 'loopy')[];
  readonly why?: string;
  readonly example?: number;
}

export interface Plan {
  /** The training options to change. */
  readonly changes?: Options;
  readonly restriction?: Restriction;
}

/** A piece of an output that has a confidence of its own. */
export interface Claim {
  readonly sort: 'spans' | 'intent';
  /** The same for the same claim about one input. */
  readonly key: string;
  /** From the core's marginals for that input. */
  probability(marginals: Float32Array): number;
}

/** Lists the claims of an output in the core's encoding. */
export type ClaimReader = (encoded: Int32Array) => Claim[];

/** How a claim turned out. */
export interface Outcome {
  readonly sort: Claim['sort'];
  readonly probability: number;
  readonly isRight: boolean;
}

/** Carries one structure's inputs and constraints into one instance of the core, and its answers back. */
export interface Codec {
  /** What writes the features that users give, for the first tables in order. */
  readonly features?: readonly FeatureTable[];
  /** How many labels' worth of memory an output takes for each node, if not 1. It limits `nBest`. */
  readonly outputSize?: number;
  /** Whether its core is a chain, and `encodeKnown` makes of an object limits on neighbouring positions alone. */
  readonly hasSpans?: boolean;
  /** Sets the structure up in the core for prediction. */
  open(): void;
  /** Checks an input, adds its sites and returns its node count. */
  addInput(input: unknown): number;
  /** The output for the core's encoding of it. `constraints` are the checked ones that it was asked for with. */
  decode(encoded: Int32Array, constraints?: unknown): unknown;
  /** Checks a user's constraints on the input just added, and encodes them for the core's `constrain`. */
  encodeConstraints(constraints: unknown, nodeCount: number): number[];
  /** The encoded constraints on the input just added, when a user gives none. */
  defaultConstraints?(): number[] | undefined;
  /** Without marginals to count them: at least the log of how many outputs the input just added has. */
  logOutputBound?(): number;
  /** With marginals: what `marginals` answers, for the core's vector over the parts of the input just added. */
  decodeMarginals?(marginals: Float32Array, nodeCount: number, constraints?: unknown): unknown;
  /** With marginals: encodes the `known` of `probability` as sets of constraints, which exclude each other. */
  encodeKnown?(known: unknown, nodeCount: number): number[][];
}

export type MarginalCodec = Codec & Required<Pick<Codec, 'decodeMarginals' | 'encodeKnown'>>;

/** Holds the true outputs that a codec has checked, until the core takes them. */
export interface Targets {
  /** For a kind that takes the option `costs`: what the mistakes on the output just added can cost. */
  mistakeCosts?(costs: Options): Iterable<number>;
  /** With `partial` or `hiddenStates` among its options: what is known of each output, before `sendTargets`. */
  knowledge?(): Iterable<Known>;
  /** Hands over the outputs added since the last call, with any costs that `mistakeCosts` read. */
  sendTargets(core: Core): CostRange | undefined;
}

/** A codec that also takes true outputs, fits its schema to them, and explains. */
export interface TrainingCodec extends Codec {
  /** Its `LabelSet` if an output is a label for each node, and otherwise the codec itself. */
  readonly targets: Targets;
  /** Adds the texts of the examples, whose other attributes must be complete. It may renumber the rows of table 0. */
  readonly prose?: { fit(schema: Schema, weights: readonly number[], pacer: Pacer): Promise<Schema> };
  /**
   * Present if an input is features that go to its first site, in table 0, under names that no model or option has settled.
   * With `hasPairs`, a site of table 1 follows, which has only the constant.
   */
  readonly sparseRows?: { readonly hasConstant: boolean; readonly hasPairs: boolean };
  /** If the features depend on all the examples: reads them, fits that, and gives them, still unchecked, and then any more. */
  examplesFrom?(
    readAll: () => Promise<readonly Example[]>,
    training: Options,
    pacer: Pacer,
  ): Promise<Iterable<Example> | undefined>;
  /**
   * Checks the true output of the input just added, and holds it in `targets`. With `partial` it may be `UNLABELLED`.
   * A repeat is a further layer of costs over an earlier example.
   */
  addOutput(output: unknown, nodeCount: number, isRepeat?: boolean): void;
  /** Ends the training data and sets the structure up in the core. */
  close(): Schema;
  /** After `sendTargets`. */
  connectivity?(): Connectivity;
  /** Prepares for this inference, now that the data is known. It may refuse. `given` has no defaults. */
  plan?(training: Options, given: Options, inference: Inference): Plan;
  /** What to put into the report on the certificate just worked out. */
  findings?(): Findings;
  /** What `explain` answers for the input just added. */
  explain(inspector: Inspector): unknown[];
  /** The position that users know a node of the input just added by, if the codec passes over some. */
  positionOf?(node: number): number;
  /** With marginals: encodes a true output as constraints, leaving open the nodes at which the model could never give it. */
  encodeHeldOut?(output: unknown, nodeCount: number): HeldOut;
}

export interface Evaluator<Result = Evaluation> {
  /** `truth` is the user's, and unchecked. The nodes that `allowed`, which is checked, pins are not scored. */
  add(truth: unknown, prediction: unknown, allowed?: unknown, input?: unknown): void;
  result(): Result;
}

/** One kind of site, as its table of weights is laid out in the core and shown by `weights`. */
export interface TableShape {
  /** The name of each column of states. */
  readonly labels: readonly string[];
  /** The name of each line, if there are several: the label at an edge's first end. */
  readonly previous?: readonly string[];
  /** For edges without a direction: only the states whose line is not after their column are used. */
  readonly isUnordered?: boolean;
  /** The key under which `weights` gives the line, if that is not `previous`. */
  readonly lineKey?: 'role';
  /** For one line whose columns are pairs of labels: the other label of each. */
  readonly partners?: readonly string[];
  readonly dense: readonly DenseField[];
  /** Whether its sites have the attribute that is always 1. */
  readonly hasConstant: boolean;
  /** Whether its attributes are the n-grams that the section `idf` is for, if those are not the first table's. */
  readonly readsText?: true;
  /** What users see for an attribute that the core knows by a shorter key. */
  nameOf?(key: string): string;
}

/**
 * What not every structure can do. Without `marginals` there is no CRF, `probability` or `calibrate`. Without
 * `decodeMarginals` those remain, and only a model's `marginals` is refused.
 */
export type Ability =
  | 'marginals'
  | 'decodeMarginals'
  | 'nBest'
  | 'attributes'
  | 'pacBayes'
  | 'polytope'
  | 'kernel'
  | 'adapt'
  | 'costs'
  | 'pairs'
  | 'minCount';

/** All that prediction needs of a kind of structure. With `BaseCore`, the core that only predicts is enough for it. */
export interface PredictDefinition<C extends BaseCore = Core> {
  /** The name of the function that makes such structures. */
  readonly kind: string;
  readonly options: OptionSpecs;
  tables(options: Options, schema: Schema): TableShape[];
  /** For each thing that it cannot do with these options, why not and what would work. */
  lacks?(options: Options): Readonly<Partial<Record<Ability, string>>>;
  /** Which of these training options it takes. Its training codec finds them among the structure's. */
  readonly latent?: readonly ('partial' | 'hiddenStates')[];
  /** Throws unless a model file's `schema.details` are sound. Without this there may be none. */
  checkDetails?(schema: Schema, options: Options): void;
  /** The names of the `sections` that a schema with these details has. */
  sectionsOf?(schema: Schema): readonly string[];
  /** For a kind that takes `confidence: true`: its claims, and the objects of a decoded output that stand for them, in one order. */
  readonly claims?: {
    readerOf(schema: Schema): ClaimReader;
    objectsOf(output: unknown): object[];
  };
  /** The labels that a model shows, if they are not those of its schema. */
  labelsOf?(schema: Schema): string[];
  createCodec(core: C, options: Options, schema: Schema): Codec;
}

/** All that the rest of the package knows of a kind of structure. */
export interface Definition extends PredictDefinition {
  /** `schema` is that of a saved model, or `null` to learn one. In training, the options also have `isTraining`. */
  createCodec(core: Core, options: Options, schema: Schema | null): TrainingCodec;
  /** Without `options` it is only asked for the result of no examples. */
  createEvaluator(schema: Schema, options?: Options): Evaluator<{ examples: number }>;
  /** For a kind that F1 does not judge: the figure that judges a model, and all the figures for which lower is better. */
  readonly figures?: { readonly headline: string; readonly errors: readonly string[] };
  /** The labels that an unchecked output gives to its example as a whole. Folds spread each of them evenly. */
  classesOf?(output: unknown): readonly unknown[];
  /** With `claims`: those of a prediction with `confidence` that an unchecked true output settles. */
  judge?(schema: Schema, input: unknown, truth: unknown, prediction: unknown): Outcome[];
  /** The inverse of `labelsOf`: the labels of a schema that shows these. */
  schemaLabelsOf?(labels: readonly string[]): string[];
  /**
   * The options, of this kind and of training, of a model to be learned first from the same examples. The codec
   * then finds it among its options as `pretrained`, and keeps what it needs in its schema.
   */
  pretraining?(options: Options): { options: Options; training: Options } | undefined;
  /** Settles what the examples, still unchecked, leave open. It gives `undefined` if it has not read them. */
  completeExamples?(options: Options, preparation: Preparation): Promise<readonly Example[] | undefined>;
  /**
   * Whether inference takes much longer than copying its scores, so that it gains from an executor. Before the examples
   * are read there is no `codec`, and the answer is whether it may.
   */
  hasSlowInference?(options: Options, codec?: TrainingCodec): boolean;
  /** Whether its edges, pairs or spans teach so much that, but for small data, a `C` above the usual only costs time. */
  readonly prefersSmallC?: true;
  /** Whether, with these options, a CRF is the better default. */
  prefersLogLoss?(options: Options): boolean;
  /** What a new CRF without costs adds to the weights that it has learned, so that it predicts better. */
  shiftsOf?(options: Options, schema: Schema, connectivity: Connectivity): readonly WeightShift[];
  /** What to try when training runs out of passes, for a kind to which the usual advice does not apply. */
  readonly slowRemedy?: string;
  /** For a kind whose weights are not tables in the core, in place of the usual learners and of its codec. */
  readonly trainer?: OwnTrainer;
  createSession?(options: Options, schema: Schema): OwnSession;
}

/** A change to the weight that an attribute of nodes has for the label with this id. */
export interface WeightShift {
  readonly attribute: string;
  readonly label: number;
  readonly shift: number;
}

/** What training lends to a structure that completes its examples. */
export interface Preparation {
  readonly partial: boolean;
  readonly isAdapting: boolean;
  readonly pacer: Pacer;
  readAll(): Promise<readonly Example[]>;
  /** Trains a quick model of the same structure, with `partial`. */
  trainRoughly(examples: readonly Example[], maxPasses: number): Promise<RoughModel>;
}

export interface RoughModel {
  predict(input: unknown): unknown;
  probability(input: unknown, known: unknown): number;
}

/** A model that was trained for another to build on. */
export interface Pretrained {
  readonly schema: Schema;
  readonly sections: readonly Uint8Array[];
}

/** The learners that a kind brings with it. The caller sees to validation, progress and the executor. */
export interface OwnTrainer<Settings extends RunSettings = RunSettings> {
  /** Its training options that are plain data. */
  readonly options: OptionSpecs;
  /** Checks the options against each other, each being valid alone, and fills in the remaining defaults. */
  resolve(given: Settings, hasExecutor: boolean): Settings;
  /** Gives the model after each pass. The report says `'stopped'` for as long as more may follow. */
  passes(
    options: Options,
    examples: unknown,
    settings: Settings,
    pacer: Pacer,
    run?: Run,
  ): AsyncIterable<{ schema: Schema; training: Options; report: Report }>;
}

/** Answers for a model whose weights are in its schema. */
export interface OwnSession {
  predict(input: unknown, constraints: unknown): unknown;
  score(input: unknown, output: unknown): number;
  explain(input: unknown, constraints: unknown): unknown[];
  /** All that are not zero. Their labels are those of the schema. */
  weights(): (Source & { label: string; weight: number })[];
  /** The schema without the weights of a smaller absolute value. */
  prune(threshold: number): Schema;
}
