import { ModelError } from '../../../bindings/errors';
import { holdsCode } from '../../base/option-specs';
import { describe, isRecord } from '../../base/values';
import { checkStructure, definitions } from '../../structures/kinds';
import type { ModelFile } from './container';

/** A file holds no code, so a structure that is made of code must be `given` again, under the same name. */
export function withCode(file: ModelFile, given: unknown): ModelFile {
  const { kind, options } = file.header.structure;
  if (!holdsCode(definitions[kind].options)) return file;
  const what = `this is a model of the ${kind} structure ${describe(options.name)}`;
  if (!isRecord(given) || given.kind !== kind)
    throw new ModelError(
      `${what}, whose code no file holds; open it in a program, with load(bytes, structure)`,
    );
  const structure = checkStructure(given);
  if (structure.options.name !== options.name)
    throw new ModelError(`${what}, not ${describe(structure.options.name)}`);
  return { ...file, header: { ...file.header, structure } };
}
