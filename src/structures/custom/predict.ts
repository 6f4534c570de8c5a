import type { Core } from '../../../bindings/core';
import { optionError } from '../../../bindings/errors';
import type { OptionSpecs } from '../../base/option-specs';
import type { Codec, Options, PredictDefinition, Schema } from '../contract';
import { FeatureWriter } from '../shared/features/writer';
import { Callbacks } from './callbacks';

export const SCHEMA: Schema = { labels: [''], dense: [], resolved: {} };

/** An example is one site, whose attributes are the features of its true output; see assembly/structures/custom/custom.ts. */
export class CustomCodec implements Codec {
  protected readonly callbacks: Callbacks;
  readonly features: readonly [FeatureWriter];
  protected input: unknown;

  constructor(
    protected readonly core: Core,
    options: Options,
  ) {
    this.callbacks = new Callbacks(requireAll(options));
    this.features = [new FeatureWriter(core, 0, false, 'by-name')];
  }

  addInput(input: unknown): number {
    this.input = input;
    this.write(null);
    this.core.call.addSites(0, 1);
    return 1;
  }

  open(): void {
    this.core.call.setCustom();
  }

  decode(): unknown {
    return this.callbacks.argmax(this.input, this.score);
  }

  encodeConstraints(): never {
    throw optionError('custom() takes no constraints; put them in the input, for argmax to obey');
  }

  protected readonly score = (features: unknown): number => {
    this.write(features);
    return this.core.call.scoreFeatures();
  };

  protected write(features: unknown): void {
    // An argmax may have caught the error of a write that stopped halfway.
    this.core.packet.length = 0;
    this.features[0].write(features);
    this.core.send();
  }
}

const specs: OptionSpecs = {
  name: { type: 'text', help: 'what a model file knows the structure by' },
  features: { type: 'function', help: 'the features of an input with an output' },
  loss: { type: 'function', help: 'the cost of a guess' },
  argmax: { type: 'function', help: 'the best output' },
};

export function requireAll(options: Options): Options {
  const missing = Object.keys(specs).filter((name) => !options[name]);
  if (missing.length === 0) return options;
  throw optionError(`custom() needs a name, features, loss and argmax, and lacks ${missing.join(' and ')}`);
}

const ONLY_ARGMAX = 'it knows its outputs only through argmax';
const OTHER_SOLVERS = `${ONLY_ARGMAX}; use m3n or maxendnet, and leave solver out`;
const MET_IN_TRAINING = 'its features are met only as training goes; leave the unwanted ones out of features';

export const customPredictor: PredictDefinition = {
  kind: 'custom',
  options: specs,
  tables: () => [{ labels: SCHEMA.labels, dense: [], hasConstant: false }],
  lacks: () => ({
    marginals: OTHER_SOLVERS,
    polytope: OTHER_SOLVERS,
    nBest: ONLY_ARGMAX,
    pacBayes: ONLY_ARGMAX,
    kernel: 'it has no nodes to compare; put products of features into features',
    costs: 'its loss decides what a mistake costs',
    pairs: MET_IN_TRAINING,
    minCount: MET_IN_TRAINING,
  }),
  labelsOf: () => [],
  createCodec: (core, options) => new CustomCodec(core, options),
};
