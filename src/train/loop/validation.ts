import { InputError, isUsers } from '../../../bindings/errors';
import { fitTemperature } from '../../analysis/calibrate';
import { evaluate } from '../../analysis/evaluate';
import { collect } from '../../base/examples';
import type { Pacer } from '../../base/pacer';
import type { ModelFile } from '../../model/file/container';
import { temperatureOf } from '../../model/file/header';
import { modelOf } from '../../model/model';
import { headlineOf, isError, obstacleTo } from '../../structures/kinds';
import type { Example, Task } from '../../structures/types';

/** Keeps a fault in the held-out examples from passing for one in the training examples. */
function asValidation<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError && !isUsers(error)
      ? new InputError(`validation: ${error.reason}`, error.place)
      : error;
  }
}

/** Scores the model of each pass on held-out examples, and remembers the best. */
export class Validation {
  best: ModelFile | undefined;
  #bestScore = -Infinity;

  private constructor(private readonly examples: readonly Example[]) {}

  static async read(source: Iterable<Example> | AsyncIterable<Example>, pacer: Pacer): Promise<Validation> {
    const examples = await collect(source, 'validation', pacer);
    if (examples.length === 0) throw new InputError('validation: there are no examples');
    return new Validation(examples);
  }

  /** Of equal scores the later wins, being nearer the optimum. */
  score(file: ModelFile): number {
    const { kind } = file.header.structure;
    const evaluation = asValidation(() => evaluate(modelOf<Task>(file), this.examples));
    const figure: number = Reflect.get(evaluation, headlineOf(kind));
    const score = isError(kind, headlineOf(kind)) ? -figure : figure;
    if (score >= this.#bestScore) [this.best, this.#bestScore] = [file, score];
    return figure;
  }

  calibrate(file: ModelFile): ModelFile {
    if (temperatureOf(file.header) !== null || obstacleTo(file.header.structure, 'marginals')) return file;
    const temperature = asValidation(() => fitTemperature(file, this.examples));
    return { ...file, header: { ...file.header, temperature } };
  }
}
