import type { BaseCore } from '../../bindings/base-core';
import { InputError, ModelError, withoutTrap } from '../../bindings/errors';
import type { Report } from '../base/training';
import { articleOf, deepFreeze, describe, unlessIndex } from '../base/values';
import type { Scored } from '../inference/shared/types';
import type { Options, PredictDefinition } from '../structures/contract';
import { requireAbility, requireMarginals } from '../structures/structure';
import type { AnyTask, OrIndex, Structure } from '../structures/types';
import type { ModelFile } from './file/container';
import { type Header, shownLabels, temperatureOf } from './file/header';
import type { Session } from './session';

/** A buffer, or any view of one. */
export type Bytes = ArrayBufferLike | ArrayBufferView;

/** What a model has even if it only predicts. */
export interface PredictorBase<T extends AnyTask> {
  /** The name of its structure, such as `'tagger'`. */
  readonly kind: T['kind'];
  /** The labels that it can predict, in order. It is empty for a kind without labels. */
  readonly labels: readonly T['label'][];
  /** The options of the structure and of training, with defaults resolved. */
  readonly options: Readonly<Record<string, unknown>> & {
    readonly templates?: string;
    readonly learner?: string;
    readonly solver?: string;
    readonly C?: number;
  };
  /** `null` for a model that was not trained by this package. */
  readonly report: Report | null;
  /** Never present at run time. */
  readonly '~task'?: T;

  /** The output with the highest score, among those that obey the constraints. */
  predict(input: T['input'], constraints?: OrIndex<T['constraints']>): T['prediction'];
}

type Opener<D extends PredictDefinition, C extends BaseCore> = (
  header: Header<D>,
  sections: readonly Uint8Array[],
) => Session<D, C>;

/** The predict half of every kind of model. The public types show only what a kind has. */
export class Predictor<D extends PredictDefinition = PredictDefinition, C extends BaseCore = BaseCore> {
  readonly kind: string;
  readonly labels: readonly string[];
  readonly options: Options;
  readonly report: Report | null;
  readonly temperature: number | null;
  declare readonly columns?: number;
  readonly #file: ModelFile<D>;
  readonly #open: Opener<D, C>;
  /** Made on first use, for a runtime allows only so many instances. */
  #session: Session<D, C> | undefined;

  /** Whoever makes one must `seal` it. */
  constructor(file: ModelFile<D>, open: Opener<D, C>) {
    const { structure, schema, training, report } = deepFreeze(file.header);
    this.#file = file;
    this.#open = open;
    this.kind = structure.kind;
    this.labels = Object.freeze(shownLabels(file.header));
    this.options = Object.freeze({ ...structure.options, ...schema.resolved, ...training });
    this.report = report;
    this.temperature = temperatureOf(file.header);
    if (schema.columns !== undefined) this.columns = schema.columns;
  }

  predict(input: unknown, constraints?: unknown, array?: unknown): unknown {
    return this.use((session) => session.predict(input, unlessIndex(constraints, array)));
  }

  nBest(input: unknown, n: unknown, constraints?: unknown): Scored<unknown>[] {
    requireAbility(this.file.header.structure, 'nBest');
    return this.use((session) => session.nBest(input, n, constraints));
  }

  marginals(input: unknown, constraints?: unknown, array?: unknown): unknown {
    requireMarginals(this.file.header.structure);
    const temperature = this.requireTemperature();
    return this.use((session) => session.marginals(input, temperature, unlessIndex(constraints, array)));
  }

  probability(input: unknown, known: unknown, constraints?: unknown): number {
    const temperature = this.requireTemperature();
    return this.use((session) => session.probability(input, known, temperature, constraints));
  }

  protected get file(): ModelFile<D> {
    return this.#file;
  }

  protected requireTemperature(): number {
    requireAbility(this.file.header.structure, 'marginals');
    if (this.temperature !== null) return this.temperature;
    throw new ModelError(
      "this model's scores are not log probabilities; fit a temperature on held-out examples with " +
        "calibrate(model, examples) or the training option validation, or train with learner: 'crf'",
    );
  }

  protected use<Result>(work: (session: Session<D, C>) => Result): Result {
    try {
      this.#session ??= this.#open(this.file.header, this.file.sections);
      return work(this.#session);
    } catch (error) {
      // Any other error may have stopped the core halfway.
      if (!(error instanceof InputError)) this.#session = undefined;
      throw withoutTrap(error);
    }
  }
}

/** Freezes a model, and lets each method be passed on by itself. */
export function seal<Model extends object>(model: Model): Model {
  for (
    let type = Object.getPrototypeOf(model);
    type !== Object.prototype;
    type = Object.getPrototypeOf(type)
  ) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(type))) {
      if (typeof value === 'function' && name !== 'constructor' && !Object.hasOwn(model, name))
        Object.defineProperty(model, name, { value: value.bind(model) });
    }
  }
  return Object.freeze(model);
}

/** Checks a model against the kind or the structure that `load` was given, if any. */
export function requireKind<Model extends Pick<Predictor, 'kind' | 'labels'>>(
  model: Model,
  expected?: string | Structure,
): Model {
  if (expected === undefined) return model;
  const kind = typeof expected === 'string' ? expected : expected?.kind;
  if (kind !== model.kind)
    throw new ModelError(
      `this is ${articleOf(model.kind)} ${describe(model.kind)} model, not ${describe(kind ?? expected)}`,
    );
  const declared =
    typeof expected === 'string' ? undefined : (expected.options?.labels as string[] | undefined);
  const stranger = declared && model.labels.find((label) => !declared.includes(label));
  if (stranger !== undefined)
    throw new ModelError(
      `the model has the label ${describe(stranger)}, which the structure does not declare`,
    );
  return model;
}
