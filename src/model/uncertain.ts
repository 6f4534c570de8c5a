import { locate, optionError } from '../../bindings/errors';
import { checkOptions, type OptionSpecs } from '../structures/option-specs';
import { requireAbility } from '../structures/table';
import type { AnyTask } from '../structures/types';
import { checkIterable } from './examples';
import { TrainedModel } from './model';
import type { ModelBase } from './types';

export interface UncertainOptions {
  /** The default is `'margin'`. `'entropy'` needs a model with a `temperature`. */
  readonly by?: 'margin' | 'entropy';
  /** Only so many. */
  readonly top?: number;
}

export interface Uncertain<Input = unknown> {
  /** Its place among the inputs. */
  index: number;
  input: Input;
  /** The best output's lead over the second, which is `Infinity` if there is none; or the entropy, in nats. */
  value: number;
}

const uncertainOptions: OptionSpecs = {
  by: { type: 'choice', choices: ['margin', 'entropy'], default: 'margin', help: 'the measure of doubt' },
  top: { type: 'integer', min: 0, max: Number.MAX_SAFE_INTEGER, help: 'only so many' },
};

function marginMeasure(model: TrainedModel): (input: unknown) => number {
  const { structure } = TrainedModel.fileOf(model).header;
  requireAbility(structure, 'nBest', 'uncertain by margin');
  return (input) => {
    const [best, second] = model.nBest(input, 2);
    return second === undefined ? Infinity : Math.max(0, best.score - second.score);
  };
}

/** The inputs that are most worth labelling next: those with the smallest margin, or the largest entropy, first. */
export function uncertain<T extends AnyTask, Input extends T['input']>(
  model: ModelBase<T>,
  inputs: Iterable<Input>,
  options: UncertainOptions = {},
): Uncertain<Input>[] {
  const { by, top }: UncertainOptions = checkOptions(options, uncertainOptions);
  const own = model instanceof TrainedModel ? model : new TrainedModel(TrainedModel.fileOf(model));
  if (by === 'entropy' && own.options.hiddenStates !== undefined && own.options.hiddenStates !== 1)
    throw optionError("with hidden states the entropy would count sub-states too; use by: 'margin'");
  const measure = by === 'margin' ? marginMeasure(own) : TrainedModel.entropyOf(own);
  checkIterable(inputs, 'inputs', false);
  const ranked = Array.from(inputs, (input, index) => {
    try {
      return { index, input, value: measure(input) };
    } catch (error) {
      throw locate(error, { example: index });
    }
  });
  const sign = by === 'margin' ? 1 : -1;
  return ranked.sort((a, b) => (a.value === b.value ? 0 : sign * (a.value - b.value))).slice(0, top);
}
