import { withoutTrap } from '../../bindings/core';
import { InputError, ModelError, optionError } from '../../bindings/errors';
import { explain } from '../analysis/explain';
import { posteriorOf, type TrainedPosterior } from '../analysis/posterior/posterior';
import { tablesOf } from '../analysis/weights/rows';
import { listWeights, type Weight } from '../analysis/weights/weights';
import { deepFreeze, describe, unlessIndex } from '../base/values';
import type { Options } from '../structures/contract';
import { definitions, requireAbility, requireMarginals } from '../structures/kinds';
import type { AnyTask, Attribute, Contribution, Scored, Task } from '../structures/types';
import { type ModelFile, readModelFile, writeModelFile } from './file/container';
import { temperatureOf } from './file/header';
import { type OwnSession, ownSessionOf } from './own-sessions';
import { predictMany } from './predict-many';
import { Session } from './session';
import type { Model, ModelBase, Report } from './types';

/** Lets each method be passed on by itself. */
function bindMethods(model: object): void {
  const members = Object.getOwnPropertyDescriptors(Object.getPrototypeOf(model));
  for (const [name, { value }] of Object.entries(members)) {
    if (typeof value === 'function' && name !== 'constructor')
      Object.defineProperty(model, name, { value: value.bind(model) });
  }
}

/** The one class behind every kind of model. The public types show only what a kind has. */
export class TrainedModel implements ModelBase<Task> {
  readonly kind: string;
  readonly labels: readonly string[];
  readonly options: Options;
  readonly report: Report | null;
  readonly temperature: number | null;
  declare readonly columns?: number;
  readonly #file: ModelFile;
  /** Made on first use, for a runtime allows only so many instances. */
  #session: Session | undefined;
  readonly #own: OwnSession | undefined;

  constructor(file: ModelFile) {
    const { structure, schema, training, report } = deepFreeze(file.header);
    this.#file = file;
    this.#own = ownSessionOf(file.header);
    this.kind = structure.kind;
    this.labels = Object.freeze(definitions[structure.kind].labelsOf?.(schema) ?? schema.labels);
    this.options = Object.freeze({ ...structure.options, ...schema.resolved, ...training });
    this.report = report;
    this.temperature = temperatureOf(file.header);
    if (schema.columns !== undefined) this.columns = schema.columns;
    bindMethods(this);
    Object.freeze(this);
  }

  /** What a model is made of, even if it comes from the package's other module format. */
  static fileOf(model: unknown): ModelFile {
    if (model instanceof TrainedModel) return model.#file;
    const { save } = Object(model) as { save?: unknown };
    if (typeof save === 'function') return readModelFile(save.call(model));
    const hint = model instanceof Promise ? '; await train first' : '';
    throw new ModelError(`expected a model from train or load, not ${describe(model)}${hint}`);
  }

  /** The entropy of a model's distribution over the outputs for an input. */
  static entropyOf(model: TrainedModel): (input: unknown) => number {
    const temperature = model.#requireTemperature();
    return (input) => model.#use((session) => session.entropy(input, temperature));
  }

  predict(input: unknown, constraints?: unknown, array?: unknown): unknown {
    return this.#ask((session) => session.predict(input, unlessIndex(constraints, array)));
  }

  nBest(input: unknown, n: unknown, constraints?: unknown): Scored<unknown>[] {
    requireAbility(this.#file.header.structure, 'nBest');
    return this.#use((session) => session.nBest(input, n, constraints));
  }

  marginals(input: unknown, constraints?: unknown, array?: unknown): unknown {
    requireMarginals(this.#file.header.structure);
    const temperature = this.#requireTemperature();
    return this.#use((session) => session.marginals(input, temperature, unlessIndex(constraints, array)));
  }

  probability(input: unknown, known: unknown, constraints?: unknown): number {
    const temperature = this.#requireTemperature();
    return this.#use((session) => session.probability(input, known, temperature, constraints));
  }

  predictMany(inputs: Iterable<unknown> | AsyncIterable<unknown>, options?: unknown): Promise<unknown[]> {
    return predictMany(this, this.#file, inputs, options);
  }

  score(input: unknown, output: unknown): number {
    return this.#ask((session) => session.score(input, output));
  }

  subStates(input: unknown, constraints?: unknown, array?: unknown): number | number[] {
    if (!definitions[this.#file.header.structure.kind].latent?.includes('hiddenStates'))
      throw optionError(`${this.kind}() has no hidden states`);
    return this.#use((session) => session.subStates(input, unlessIndex(constraints, array)));
  }

  attributes(input: unknown): Attribute[] {
    requireAbility(this.#file.header.structure, 'attributes');
    return (this.#own ?? new Session(this.#file.header)).attributes(input);
  }

  explain(input: unknown, constraints?: unknown, array?: unknown): Contribution[] {
    if (this.#own) return this.#own.explain(input, unlessIndex(constraints, array)) as Contribution[];
    return this.#use((session) =>
      explain(session, this.#file.header, input, unlessIndex(constraints, array)),
    ) as Contribution[];
  }

  weights(options: unknown = {}): Iterable<Weight> {
    if (this.#own) return this.#own.weights(options);
    return this.#use(({ core }) =>
      listWeights(tablesOf(core, this.#file.header, 'weights'), this.#file.header, options),
    );
  }

  get posterior(): TrainedPosterior {
    const { header } = this.#file;
    return posteriorOf({ header, use: (work) => this.#use(work), open: (file) => new TrainedModel(file) });
  }

  save(destination?: unknown): Uint8Array<ArrayBuffer> {
    if (destination !== undefined) {
      throw optionError(
        `save returns the model's bytes and writes nothing, so it does not take ${describe(destination)}; ` +
          'write them yourself, as in writeFile(path, model.save())',
      );
    }
    return writeModelFile(this.#file);
  }

  #requireTemperature(): number {
    requireAbility(this.#file.header.structure, 'marginals');
    if (this.temperature !== null) return this.temperature;
    throw new ModelError(
      "this model's scores are not log probabilities; fit a temperature on held-out examples with " +
        "calibrate(model, examples) or the training option validation, or train with learner: 'crf'",
    );
  }

  #ask<Result>(work: (session: Session | OwnSession) => Result): Result {
    return this.#own ? work(this.#own) : this.#use(work);
  }

  #use<Result>(work: (session: Session) => Result): Result {
    try {
      this.#session ??= new Session(this.#file.header, this.#file.sections);
      return work(this.#session);
    } catch (error) {
      // Any other error may have stopped the core halfway.
      if (!(error instanceof InputError)) this.#session = undefined;
      throw withoutTrap(error);
    }
  }
}

/** The model in a file, with the type of the task that the caller knows it to have. */
export const modelOf = <T extends AnyTask>(file: ModelFile): Model<T> =>
  new TrainedModel(file) as unknown as Model<T>;
