// The container of a model file; docs/model-files.md has the layout.

import crc32 from 'crc/calculators/crc32';
import { ModelError } from '../../bindings/errors';
import { describe } from '../structures/values';
import { checkHeader, type Header } from './header';

const MAGIC = 0x47_4d_58_4d; // "MXMG"
const VERSION = 1;
/** The magic number, the version and the file's length. */
const PREAMBLE_BYTES = 12;

export interface ModelFile {
  readonly header: Header;
  readonly sections: readonly Uint8Array[];
}

const checksum = (bytes: Uint8Array): number => crc32(bytes) >>> 0;

export function writeModelFile({ header, sections }: ModelFile): Uint8Array<ArrayBuffer> {
  const blocks = [new TextEncoder().encode(JSON.stringify(header)), ...sections];
  const bytes = new Uint8Array(blocks.reduce((sum, block) => sum + 4 + block.length, PREAMBLE_BYTES + 4));
  const view = new DataView(bytes.buffer);
  view.setUint32(0, MAGIC, true);
  view.setUint32(4, VERSION, true);
  view.setUint32(8, bytes.length, true);
  let at = PREAMBLE_BYTES;
  for (const block of blocks) {
    view.setUint32(at, block.length, true);
    bytes.set(block, at + 4);
    at += 4 + block.length;
  }
  view.setUint32(at, checksum(bytes.subarray(0, at)), true);
  return bytes;
}

function copyOf(source: unknown): Uint8Array<ArrayBuffer> {
  if (ArrayBuffer.isView(source))
    return new Uint8Array(source.buffer, source.byteOffset, source.byteLength).slice();
  if (/ArrayBuffer\]$/.test(Object.prototype.toString.call(source)))
    return new Uint8Array(source as ArrayBuffer).slice();
  throw new ModelError(
    `load takes the bytes of a model file, as an ArrayBuffer or a view of one, not ${describe(source)}`,
  );
}

function checkFrame(bytes: Uint8Array, view: DataView): void {
  if (bytes.length === 0) throw new ModelError('the model file is empty');
  if (bytes.length < 4 || view.getUint32(0, true) !== MAGIC) {
    throw new ModelError('this is not a maxmargin model file: it does not start with "MXMG"');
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

export function readModelFile(source: unknown): ModelFile {
  const bytes = copyOf(source);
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
    return { header: checkHeader(JSON.parse(new TextDecoder().decode(json)), sections.length), sections };
  } catch (error) {
    throw new ModelError(
      `the model file's header is damaged or from a later release: ${(error as Error).message}`,
    );
  }
}
