import { InputError, LimitError, locate, optionError } from '../../bindings/errors';
import { checkIterable } from '../base/examples';
import { checkOptions, type OptionSpecs } from '../base/option-specs';
import type { AnyTask } from '../structures/types';
import { isFallback, type Measure, margin, oneNodeMargin } from './margins';
import { TrainedModel } from './model';
import type { ModelBase } from './types';

/** The options of `uncertain`. */
export interface UncertainOptions {
  /** The measure of doubt. The default is `'margin'`. `'entropy'` needs a model with a `temperature`. */
  readonly by?: 'margin' | 'entropy';
  /** Returns only so many. The default is all. */
  readonly top?: number;
}

/** An input, and how unsure the model is of it. */
export interface Uncertain<Input = unknown> {
  /** Its place among the inputs. */
  index: number;
  /** The input as it was given. */
  input: Input;
  /** The best output's lead over the second, which is `Infinity` if there is none; or the entropy, in nats. */
  value: number;
}

const uncertainOptions: OptionSpecs = {
  by: { type: 'choice', choices: ['margin', 'entropy'], default: 'margin', help: 'the measure of doubt' },
  top: { type: 'integer', min: 0, max: Number.MAX_SAFE_INTEGER, help: 'only so many' },
};

function entropy(model: TrainedModel): Measure {
  if ((model.options.hiddenStates ?? 1) !== 1)
    throw optionError("with hidden states the entropy would count sub-states too; use by: 'margin'");
  const measure = TrainedModel.entropyOf(model);
  return (input) => {
    try {
      return measure(input);
    } catch (error) {
      if (error instanceof InputError && isFallback(model.predict(input))) return Infinity;
      throw error;
    }
  };
}

function measureAll(inputs: readonly unknown[], measure: Measure): number[] {
  return inputs.map((input, example) => {
    try {
      return measure(input);
    } catch (error) {
      throw locate(error, { example });
    }
  });
}

/** If one graph is too large to rank, all are measured node by node, so that their values can be compared. */
function marginsOf(model: TrainedModel, inputs: readonly unknown[]): number[] {
  try {
    return measureAll(inputs, margin(model));
  } catch (error) {
    if (!(error instanceof LimitError) || model.kind !== 'graph' || model.options.kernel) throw error;
    return measureAll(inputs, oneNodeMargin(model));
  }
}

/** The inputs that are most worth labelling next: those with the smallest margin, or the largest entropy, first. */
export function uncertain<T extends AnyTask, Input extends T['input']>(
  model: ModelBase<T>,
  inputs: Iterable<Input>,
  options: UncertainOptions = {},
): Uncertain<Input>[] {
  const { by, top }: UncertainOptions = checkOptions(options, uncertainOptions);
  const own = model instanceof TrainedModel ? model : new TrainedModel(TrainedModel.fileOf(model));
  checkIterable(inputs, 'inputs', false);
  const all = Array.from(inputs);
  const values = by === 'margin' ? marginsOf(own, all) : measureAll(all, entropy(own));
  const ranked = all.map((input, index) => ({ index, input, value: values[index] }));
  const sign = by === 'margin' ? 1 : -1;
  return ranked.sort((a, b) => (a.value === b.value ? 0 : sign * (a.value - b.value))).slice(0, top);
}
