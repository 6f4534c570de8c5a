import { optionError } from '../../../bindings/errors';
import { checkOptions, type OptionSpecs } from '../../base/option-specs';
import type { Definition, Evaluator, Options, Schema } from '../contract';
import { createStructure } from '../structure';
import type { Structure } from '../types';
import { Callbacks } from './callbacks';
import { CustomCodec, SCHEMA } from './codec';
import type { Custom, CustomEvaluation, CustomOptions } from './types';

const specs: OptionSpecs = {
  name: { type: 'text', help: 'what a model file knows the structure by' },
  features: { type: 'function', help: 'the features of an input with an output' },
  loss: { type: 'function', help: 'the cost of a guess' },
  argmax: { type: 'function', help: 'the best output' },
};

function requireAll(options: Options): Options {
  const missing = Object.keys(specs).filter((name) => !options[name]);
  if (missing.length === 0) return options;
  throw optionError(`custom() needs a name, features, loss and argmax, and lacks ${missing.join(' and ')}`);
}

function createEvaluator(_: Schema, options: Options = {}): Evaluator<CustomEvaluation> {
  const callbacks = new Callbacks(options);
  let [examples, right, total] = [0, 0, 0];
  return {
    add(truth: unknown, prediction: unknown): void {
      const loss = callbacks.loss(truth, prediction);
      examples++;
      total += loss;
      if (loss === 0) right++;
    },
    result: () => ({ examples, accuracy: right / (examples || 1), loss: total / (examples || 1) }),
  };
}

const ONLY_ARGMAX = 'it knows its outputs only through argmax';
const OTHER_SOLVERS = `${ONLY_ARGMAX}; use m3n or maxendnet, and leave solver out`;
const MET_IN_TRAINING = 'its features are met only as training goes; leave the unwanted ones out of features';

export const customDefinition: Definition = {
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
  createCodec: (core, options) => new CustomCodec(core, requireAll(options)),
  createEvaluator,
  figures: { headline: 'loss', errors: ['loss'] },
  labelsOf: () => [],
};

/** Outputs of any kind, from joint features, a loss and an argmax of your own. */
export function custom<Input, Output>(
  options: CustomOptions<Input, Output>,
): Structure<Custom<Input, Output>> {
  return createStructure(customDefinition, requireAll(checkOptions(options, specs)));
}
