import { textEncode } from '@borewit/text-codec';
import crc32 from 'crc/calculators/crc32';

export const checksum = (bytes: Uint8Array): number => crc32(bytes) >>> 0;

/**
 * The frame of model files and checkpoints, in little-endian words: a preamble, then `head` as JSON and the other
 * blocks, each after its length, then a checksum. `preambleOf` is told the length of the whole.
 */
export function writeBlocks(
  preambleOf: (length: number) => readonly number[],
  head: unknown,
  others: readonly Uint8Array[],
): Uint8Array<ArrayBuffer> {
  const blocks = [textEncode(JSON.stringify(head)), ...others];
  const length = blocks.reduce((sum, block) => sum + 4 + block.length, 4 * preambleOf(0).length + 4);
  const bytes = new Uint8Array(length);
  const view = new DataView(bytes.buffer);
  let at = 0;
  const writeWord = (word: number): void => {
    view.setUint32(at, word, true);
    at += 4;
  };
  preambleOf(length).forEach(writeWord);
  for (const block of blocks) {
    writeWord(block.length);
    bytes.set(block, at);
    at += block.length;
  }
  writeWord(checksum(bytes.subarray(0, at)));
  return bytes;
}
