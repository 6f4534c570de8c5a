import type { Core } from '../../bindings/core';
import { ModelError, optionError } from '../../bindings/errors';
import { version } from '../../package.json';
import { describe, unlessIndex } from '../base/values';
import { type ModelFile, writeModelFile } from '../model/file/container';
import { Predictor, seal } from '../model/predictor';
import type { Definition, OwnSession } from '../structures/contract';
import { requireAbility } from '../structures/structure';
import type { AnyTask, Attribute, Contribution, Task } from '../structures/types';
import { explain } from './explain';
import { listAttributes, scoreOutput } from './inspect';
import { posteriorOf } from './posterior/posterior';
import { predictMany } from './predict-many/predict-many';
import { openSession, type UseSession } from './session';
import type { Model, ModelBase, Posterior } from './types';
import { tablesOf } from './weights/rows';
import { listWeights, selectWeights, type Weight } from './weights/weights';

/** From the registry, so that the package's two module formats know each other's models, and other releases do not. */
const FILE = Symbol.for(`maxmargin ${version} model file`);

/** A predictor that can also be examined, saved and trained on. */
export class TrainedModel extends Predictor<Definition, Core> implements ModelBase<Task> {
  readonly #own: OwnSession | undefined;

  constructor(file: ModelFile) {
    super(file, openSession);
    const { structure, schema } = file.header;
    this.#own = structure.definition.createSession?.(structure.options, schema);
    seal(Object.defineProperty(this, FILE, { value: file }));
  }

  static fileOf(model: unknown): ModelFile {
    const { [FILE]: file, predict } = Object(model);
    if (file !== undefined) return file;
    if (typeof predict === 'function')
      throw new ModelError(
        "this model is of another release, or only predicts; open its bytes with load from 'maxmargin'",
      );
    const hint = model instanceof Promise ? '; await train first' : '';
    throw new ModelError(`expected a model from train or load, not ${describe(model)}${hint}`);
  }

  static sessionOf(model: TrainedModel): UseSession {
    return model.use;
  }

  static temperatureOf(model: TrainedModel): number {
    return model.requireTemperature();
  }

  override predict(input: unknown, constraints?: unknown, array?: unknown): unknown {
    return (
      this.#own?.predict(input, unlessIndex(constraints, array)) ?? super.predict(input, constraints, array)
    );
  }

  predictMany(inputs: Iterable<unknown> | AsyncIterable<unknown>, options?: unknown): Promise<unknown[]> {
    return predictMany(this, this.file, inputs, options);
  }

  score(input: unknown, output: unknown): number {
    return (
      this.#own?.score(input, output) ??
      this.use((session) => scoreOutput(session, this.file.header.schema, input, output))
    );
  }

  subStates(input: unknown, constraints?: unknown, array?: unknown): number | number[] {
    const { structure, schema } = this.file.header;
    if (!structure.definition.latent?.includes('hiddenStates'))
      throw optionError(`${this.kind}() has no hidden states`);
    const isList = typeof this.predict(input, constraints, array) !== 'string';
    const subStates = this.use(({ core }) =>
      Array.from(core.ints(), (state) => state % (schema.hiddenStates ?? 1)),
    );
    return isList ? subStates : subStates[0];
  }

  attributes(input: unknown): Attribute[] {
    requireAbility(this.file.header.structure, 'attributes');
    return listAttributes(openSession(this.file.header), this.file.header.schema, input);
  }

  explain(input: unknown, constraints?: unknown, array?: unknown): Contribution[] {
    if (this.#own) return this.#own.explain(input, unlessIndex(constraints, array)) as Contribution[];
    return this.use((session) =>
      explain(session, this.file.header, input, unlessIndex(constraints, array)),
    ) as Contribution[];
  }

  weights(options: unknown = {}): Iterable<Weight> {
    if (this.#own) return selectWeights(this.#own.weights(), this.file.header.schema.labels, options);
    return this.use(({ core }) =>
      listWeights(tablesOf(core, this.file.header, 'weights'), this.file.header, options),
    );
  }

  get posterior(): Posterior {
    return posteriorOf(this.file.header, this.use, modelOf<Task>);
  }

  save(destination?: unknown): Uint8Array<ArrayBuffer> {
    if (destination !== undefined) {
      throw optionError(
        `save returns the model's bytes and writes nothing, so it does not take ${describe(destination)}; ` +
          'write them yourself, as in writeFile(path, model.save())',
      );
    }
    return writeModelFile(this.file);
  }
}

/** The model in a file, with the type of the task that the caller knows it to have. */
export const modelOf = <T extends AnyTask>(file: ModelFile): Model<T> =>
  new TrainedModel(file) as unknown as Model<T>;
