// The container of a model file; docs/model-files.md has the layout.

import { textDecode } from '@borewit/text-codec';
import { ModelError } from '../../../bindings/errors';
import { describe, viewOf } from '../../base/values';
import type { Definition, PredictDefinition } from '../../structures/contract';
import { structureOf } from '../../structures/structure';
import { checksum, writeBlocks } from './blocks';
import { checkHeader, type DefinitionOf, type Header } from './header';

const MAGIC = 0x47_4d_58_4d; // "MXMG"
const CRFSUITE_MAGIC = 0x46_52_43_6c; // "lCRF"
const VERSION = 1;
/** The magic number, the version and the file's length. */
const PREAMBLE_BYTES = 12;

export interface ModelFile<D extends PredictDefinition = Definition> {
  readonly header: Header<D>;
  readonly sections: readonly Uint8Array[];
}

/** Restores what a file loses on its way to or from a worker. */
export const withDefinition = ({ header, sections }: ModelFile, definition: Definition): ModelFile => ({
  header: { ...header, structure: structureOf(definition, header.structure.options) },
  sections,
});

export function writeModelFile({ header, sections }: ModelFile<PredictDefinition>): Uint8Array<ArrayBuffer> {
  const { idf, ...schema } = header.schema;
  const blocks = idf ? [...sections, idf] : sections;
  return writeBlocks((length) => [MAGIC, VERSION, length], { ...header, schema }, blocks);
}

/** The last section of a model with text belongs to its schema. */
function withIdf<D extends PredictDefinition>(
  header: Header<D>,
  sections: readonly Uint8Array[],
): ModelFile<D> {
  if (header.schema.textNorm === undefined) return { header, sections };
  const schema = { ...header.schema, idf: sections.at(-1) };
  return { header: { ...header, schema }, sections: sections.slice(0, -1) };
}

function checkFrame(bytes: Uint8Array, view: DataView): void {
  if (bytes.length === 0) throw new ModelError('the model file is empty');
  const magic = bytes.length < 4 ? undefined : view.getUint32(0, true);
  if (magic !== MAGIC) {
    const reason =
      magic === CRFSUITE_MAGIC
        ? "it is CRFsuite's; convert it with importCrfsuite from maxmargin/formats, or with maxmargin import"
        : 'it does not start with "MXMG"';
    throw new ModelError(`this is not a maxmargin model file: ${reason}`);
  }
  if (bytes.length < PREAMBLE_BYTES + 4)
    throw new ModelError(`the model file is truncated after ${bytes.length} bytes`);
  const version = view.getUint32(4, true);
  if (version !== VERSION) {
    throw new ModelError(
      `the model file has format version ${version} and this release reads ${VERSION}; upgrade maxmargin, or the file is damaged`,
    );
  }
  const length = view.getUint32(8, true);
  if (length !== bytes.length) {
    const fault = bytes.length < length ? 'truncated' : 'damaged';
    throw new ModelError(
      `the model file is ${fault}: it has ${bytes.length} bytes and should have ${length}`,
    );
  }
  if (checksum(bytes.subarray(0, -4)) !== view.getUint32(length - 4, true)) {
    throw new ModelError('the model file is damaged: its checksum does not match');
  }
}

export function readModelFile<D extends PredictDefinition>(
  source: unknown,
  definitionOf: DefinitionOf<D>,
): ModelFile<D> {
  const bytes = viewOf(source)?.slice();
  if (bytes === undefined) {
    throw new ModelError(
      `load takes the bytes of a model file, as an ArrayBuffer or a view of one, not ${describe(source)}`,
    );
  }
  const view = new DataView(bytes.buffer);
  checkFrame(bytes, view);
  const blocks: Uint8Array[] = [];
  for (let at = PREAMBLE_BYTES; at < bytes.length - 4; ) {
    const end = at + 4 + view.getUint32(at, true);
    if (end > bytes.length - 4)
      throw new ModelError(`the model file is damaged: the block at byte ${at} runs past the end`);
    blocks.push(bytes.subarray(at + 4, end));
    at = end;
  }
  const [json, ...sections] = blocks;
  try {
    return withIdf(checkHeader(JSON.parse(textDecode(json)), sections.length, definitionOf), sections);
  } catch (error) {
    if (error instanceof ModelError) throw error;
    throw new ModelError(
      `the model file's header is damaged or from a later release: ${(error as Error).message}`,
    );
  }
}
