import { ModelError } from '../../bindings/errors';
import { articleOf, describe } from '../base/values';
import type { Tasks } from '../structures/kinds';
import type { AnyTask, Structure } from '../structures/types';
import { readModelFile } from './file/container';
import { withCode } from './file/with-code';
import { TrainedModel } from './model';
import type { Model } from './types';

/** A buffer, or any view of one. */
type Bytes = ArrayBufferLike | ArrayBufferView;

/** Opens what `model.save()` gave. A kind, or a structure, is checked against the file and gives the type. */
export function load<Kind extends keyof Tasks>(bytes: Bytes, kind: Kind): Model<Tasks[Kind]>;
/** With a structure, whose declared labels narrow the type. A model of `custom()` opens only in this way. */
export function load<T extends AnyTask>(bytes: Bytes, structure: Structure<T>): Model<T>;
/** Opens a model of any kind, which `model.kind` tells. */
export function load(bytes: Bytes): Model;
export function load(bytes: Bytes, expected?: string | Structure): Model {
  const model = new TrainedModel(withCode(readModelFile(bytes), expected));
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
