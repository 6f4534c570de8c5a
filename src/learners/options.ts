import { optionError } from '../../bindings/errors';
import { checkOptions, type OptionSpecs } from '../structures/option-specs';
import { describe, isRecord } from '../structures/values';

/** The state of training after a pass. The optimum lies between `dual` and `primal`. */
export interface Progress {
  readonly pass: number;
  /** Since `train` was called. */
  readonly seconds: number;
  readonly primal: number | null;
  readonly dual: number | null;
  readonly gap: number | null;
}

export interface TrainOptions {
  readonly learner?: 'm3n';
  readonly solver?: 'smo';
  readonly C?: number;
  readonly minCount?: number;
  readonly tolerance?: number;
  readonly maxPasses?: number;
  readonly seed?: number;
  readonly onProgress?: (progress: Progress) => unknown;
  readonly signal?: AbortSignal;
}

/** The options that are plain data. */
export const trainingOptions: OptionSpecs = {
  learner: { type: 'choice', choices: ['m3n'], default: 'm3n', help: 'what to learn' },
  solver: { type: 'choice', choices: ['smo'], default: 'smo', help: 'how to optimise' },
  C: {
    type: 'number',
    min: 1e-12,
    max: 1e9,
    default: 0.1,
    help: 'weight of the summed loss; larger fits the data more closely',
  },
  minCount: { type: 'integer', min: 0, max: 1e9, default: 1, help: 'drop attributes that occur fewer times' },
  tolerance: { type: 'number', min: 0, max: 1, default: 0.01, help: 'stop at this relative duality gap' },
  maxPasses: { type: 'integer', min: 1, max: 1e9, default: 1000, help: 'stop after this many passes' },
  seed: {
    type: 'integer',
    min: 0,
    max: Number.MAX_SAFE_INTEGER,
    default: 0,
    help: 'seed of the order of examples',
  },
};

type Hooks = Pick<TrainOptions, 'onProgress' | 'signal'>;

export type Settings = Required<Omit<TrainOptions, keyof Hooks>>;

export function resolveOptions(options: unknown): { settings: Settings; hooks: Hooks } {
  if (!isRecord(options)) throw optionError(`options must be an object, not ${describe(options)}`);
  const { onProgress, signal, ...data } = options;
  if (onProgress !== undefined && typeof onProgress !== 'function') {
    throw optionError(`onProgress must be a function, not ${describe(onProgress)}`);
  }
  if (signal !== undefined && typeof (signal as AbortSignal | null)?.throwIfAborted !== 'function') {
    throw optionError(`signal must be an AbortSignal, not ${describe(signal)}`);
  }
  return {
    settings: checkOptions(data, trainingOptions) as Settings,
    hooks: { onProgress, signal } as Hooks,
  };
}
