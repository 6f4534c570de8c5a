import type { Core } from '../../bindings/core';
import type { OptionSpecs } from './option-specs';
import type { Evaluation } from './types';

export type Options = Readonly<Record<string, unknown>>;

/** A dense vector that every site has. Its name is its key in the features, or `''` if it stands alone. */
export interface DenseField {
  readonly name: string;
  readonly width: number;
}

/** What training learned about the shape of inputs and outputs. A model file holds it as JSON. */
export interface Schema {
  readonly labels: readonly string[];
  readonly dense: readonly DenseField[];
  /** The columns of a token. */
  readonly columns?: number;
  /** Whether a token may have further columns, which are passed over. */
  readonly extraColumns?: boolean;
  /** The structure's options that the data decided, such as what `'auto'` came to. */
  readonly resolved: Options;
}

export interface HeldOut {
  readonly words: number[];
  /** How many nodes the constraints fix. */
  readonly knownCount: number;
}

/** Carries one structure's inputs and outputs into one instance of the core, and its answers back. */
export interface Codec {
  /** Checks an input, adds its sites and returns its node count. */
  addInput(input: unknown): number;
  /** Checks the true output of the input just added, and holds it for `sendTargets`. */
  addOutput(output: unknown, nodeCount: number): void;
  /** Ends the training data and sets the structure up in the core. */
  close(): Schema;
  /** Sets the structure up in the core for prediction. */
  open(): void;
  /** Hands over the outputs added since the last call, with the `costs` option. */
  sendTargets(costs?: unknown): void;
  /** The output for the core's encoding of it. */
  decode(encoded: Int32Array): unknown;
  /** What `marginals` answers, for the core's vector over the parts of the input just added. */
  decodeMarginals(marginals: Float32Array, nodeCount: number): unknown;
  /** Checks a user's constraints on the input just added, and encodes them for the core's `constrain`. */
  encodeConstraints(constraints: unknown, nodeCount: number): number[];
  /** Encodes the `known` of `probability` as sets of constraints, which exclude each other. */
  encodeKnown(known: unknown, nodeCount: number): number[][];
  /** Encodes a true output as constraints, leaving open the nodes at which the model could never give it. */
  encodeHeldOut(output: unknown, nodeCount: number): HeldOut;
}

export interface Evaluator {
  /** `truth` is the user's, and unchecked. The nodes that `allowed`, which is checked, pins are not scored. */
  add(truth: unknown, prediction: unknown, allowed?: unknown, input?: unknown): void;
  result(): Evaluation;
}

/** All that the rest of the package knows of a structure. */
export interface Definition {
  readonly options: OptionSpecs;
  /** How many kinds of site it has, each with its table of weights. */
  readonly tableCount: number;
  /** `schema` is that of a saved model, or `null` to learn one. */
  createCodec(core: Core, options: Options, schema: Schema | null): Codec;
  createEvaluator(schema: Schema): Evaluator;
  /** The labels that a model shows, if they are not those of its schema. */
  labelsOf?(schema: Schema): string[];
}
