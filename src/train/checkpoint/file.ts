// The bytes of a checkpoint: a magic number, blocks that each follow their length, and a checksum. The first is JSON.

import { textDecode, textEncode } from '@borewit/text-codec';
import crc32 from 'crc/calculators/crc32';
import { InputError, optionError } from '../../../bindings/errors';
import { version } from '../../../package.json';
import { describe, viewOf } from '../../base/values';

const MAGIC = 0x50_43_58_4d; // "MXCP"

export const START_ANEW = 'remove it to start anew';

export interface CheckpointFile<Head> {
  readonly head: Head;
  readonly blocks: readonly Uint8Array[];
}

export function writeCheckpointFile<Head>({ head, blocks }: CheckpointFile<Head>): Uint8Array<ArrayBuffer> {
  const all = [textEncode(JSON.stringify({ version, head })), ...blocks];
  const bytes = new Uint8Array(all.reduce((sum, block) => sum + 4 + block.length, 8));
  const view = new DataView(bytes.buffer);
  view.setUint32(0, MAGIC, true);
  let at = 4;
  for (const block of all) {
    view.setUint32(at, block.length, true);
    bytes.set(block, at + 4);
    at += 4 + block.length;
  }
  view.setInt32(at, crc32(bytes.subarray(0, at)), true);
  return bytes;
}

/** `undefined` for no bytes at all. The blocks are the core's own memory, so only the release that wrote them reads them. */
export function readCheckpointFile<Head>(source: unknown): CheckpointFile<Head> | undefined {
  const bytes = viewOf(source ?? new Uint8Array(0));
  if (bytes === undefined) {
    throw optionError(
      `checkpoint.read must give bytes, or undefined if there are none, not ${describe(source)}`,
    );
  }
  if (bytes.length === 0) return undefined;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const end = bytes.length - 4;
  if (end < 0 || view.getUint32(0, true) !== MAGIC)
    throw new InputError('the checkpoint is something else: it does not start with "MXCP"');
  if (end < 8 || view.getUint32(end, true) !== crc32(bytes.subarray(0, end)) >>> 0)
    throw new InputError(
      `the checkpoint is damaged or cut short: its checksum does not match; ${START_ANEW}`,
    );
  const all: Uint8Array[] = [];
  for (let at = 4; at < end; at += 4 + all[all.length - 1].length)
    all.push(bytes.subarray(at + 4, at + 4 + view.getUint32(at, true)));
  const [json, ...blocks] = all;
  const { version: written, head } = JSON.parse(textDecode(json));
  if (written === version) return { head, blocks };
  throw new InputError(
    `the checkpoint is from maxmargin ${written}, and this is ${version}; finish the run with that release, or ${START_ANEW}`,
  );
}
