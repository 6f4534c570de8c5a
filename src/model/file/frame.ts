// Checks the frame of a model file; docs/model-files.md has the layout.

import { textDecode } from '@borewit/text-codec';
import type { BaseCore } from '../../../bindings/base-core';
import { ModelError } from '../../../bindings/errors';
import { describe, isRecord, viewOf } from '../../base/values';
import type { PredictDefinition, Sections } from '../../structures/contract';
import { checkHeader, type DefinitionOf, type Header } from './header';

export const MAGIC = 0x47_4d_58_4d; // "MXMG"
const CRFSUITE_MAGIC = 0x46_52_43_6c; // "lCRF"
export const VERSION = 2;
/** The magic number, the version, the file's length and the header's. */
export const PREAMBLE_BYTES = 16;
/** What the checksum covers is padded to a multiple of this. */
export const STRIPE_BYTES = 16;

export function damaged(fault: string): never {
  throw new ModelError(`the model file is damaged: ${fault}`);
}

export const wordAt = (bytes: Uint8Array, at: number): number =>
  bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);

export const versionOf = (bytes: Uint8Array): number => wordAt(bytes, 4);

/** Checks what all versions share, and gives the bytes without copying them. */
export function checkFrame(source: unknown): Uint8Array {
  const bytes = viewOf(source);
  if (bytes === undefined) {
    throw new ModelError(
      `load takes the bytes of a model file, as an ArrayBuffer or a view of one, not ${describe(source)}`,
    );
  }
  if (bytes.length === 0) throw new ModelError('the model file is empty');
  const magic = wordAt(bytes, 0);
  if (magic !== MAGIC) {
    const reason =
      magic === CRFSUITE_MAGIC
        ? "it is CRFsuite's; convert it with importCrfsuite from maxmargin/formats, or with maxmargin import"
        : 'it does not start with "MXMG"';
    throw new ModelError(`this is not a maxmargin model file: ${reason}`);
  }
  if (bytes.length < PREAMBLE_BYTES + 4)
    throw new ModelError(`the model file is truncated after ${bytes.length} bytes`);
  const version = versionOf(bytes);
  if (version < 1 || version > VERSION) {
    throw new ModelError(
      `the model file has format version ${version} and this release reads up to ${VERSION}; upgrade maxmargin, or the file is damaged`,
    );
  }
  const length = wordAt(bytes, 8);
  if (length !== bytes.length) {
    const fault = bytes.length < length ? 'truncated' : 'damaged';
    throw new ModelError(
      `the model file is ${fault}: it has ${bytes.length} bytes and should have ${length}`,
    );
  }
  return bytes;
}

/** Whatever goes wrong in `read` is the header's fault. */
export function readingHeader<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (error instanceof ModelError) throw error;
    throw new ModelError(
      `the model file's header is damaged or from a later release: ${(error as Error).message}`,
    );
  }
}

/** Checks a file of format 2, which it leaves as the core's packet. The sections are views of `bytes`. */
export function readFrame<D extends PredictDefinition>(
  bytes: Uint8Array,
  core: BaseCore,
  definitionOf: DefinitionOf<D>,
): { header: Header<D>; sections: Sections } {
  const end = bytes.length - 4;
  if (end % STRIPE_BYTES !== 0 || core.sendBytes(bytes).checksum(end) !== wordAt(bytes, end))
    damaged('its checksum does not match');
  let at = PREAMBLE_BYTES;
  const next = (length: unknown): Uint8Array => {
    const start = at;
    at += length as number;
    if (!Number.isInteger(length) || at < start || at > end)
      damaged(`the section at byte ${start} runs past the end`);
    return bytes.subarray(start, at);
  };
  return readingHeader(() => {
    // A browser decodes no shared memory.
    const text = textDecode(new Uint8Array(next(wordAt(bytes, 12))));
    const { sections: lengths, ...json } = JSON.parse(text);
    const entries = Object.entries(isRecord(lengths) ? lengths : {});
    const sections = Object.fromEntries(entries.map(([name, length]) => [name, next(length)]));
    if (end - at >= STRIPE_BYTES) damaged('it has bytes after its last section');
    return { header: checkHeader(json, sections, definitionOf), sections };
  });
}

/** Checks a file of format 2 and copies it into a new core, which then has its sections. */
export function placeFile<D extends PredictDefinition>(
  bytes: Uint8Array,
  core: BaseCore,
  definitionOf: DefinitionOf<D>,
): Header<D> {
  core.call.expectFile(bytes.length);
  const { header, sections } = readFrame(bytes, core, definitionOf);
  const start = core.call.keepPacket() >>> 0;
  for (const [name, { byteOffset, length }] of Object.entries(sections))
    core.sections.set(name, [start + byteOffset - bytes.byteOffset, length]);
  return header;
}
