// Bytes as printable ASCII that gzips as well as the bytes do. Base 64 costs 30% more, because it spells a
// run of bytes in three ways, by where the run starts. Here a byte always has the same spelling: one
// character if it is common, and otherwise one of two prefixes and a character.

import { textEncode } from '@borewit/text-codec';

export interface ByteText {
  readonly text: string;
  /** The byte for each character code, then for each after the first prefix, then after the second. */
  readonly table: readonly number[];
}

const ASCII = 128;
const FIRST_PREFIX = 125;
/** What a bundler might escape, in a string or in a page. */
const AVOIDED = '"\'`$\\<';

export function toText(bytes: Uint8Array): ByteText {
  const counts = new Array<number>(256).fill(0);
  for (const byte of bytes) counts[byte]++;
  const codes = Array.from({ length: FIRST_PREFIX }, (_, code) => code).filter(
    (code) => code > 32 && !AVOIDED.includes(String.fromCharCode(code)),
  );
  const table = new Array<number>(3 * ASCII).fill(0);
  const spellings: string[] = [];
  [...counts.keys()]
    .sort((a, b) => counts[b] - counts[a])
    .forEach((byte, rank) => {
      const [page, code] = [Math.floor(rank / codes.length), codes[rank % codes.length]];
      table[page * ASCII + code] = byte;
      spellings[byte] = String.fromCharCode(...(page === 0 ? [code] : [FIRST_PREFIX + page - 1, code]));
    });
  return { text: Array.from(bytes, (byte) => spellings[byte]).join(''), table };
}

export function fromText({ text, table }: ByteText): Uint8Array<ArrayBuffer> {
  const bytes = textEncode(text) as Uint8Array<ArrayBuffer>;
  let length = 0;
  for (let at = 0, end = text.length; at < end; at++) {
    const code = bytes[at];
    bytes[length++] = table[code < FIRST_PREFIX ? code : (code - FIRST_PREFIX + 1) * ASCII + bytes[++at]];
  }
  return bytes.subarray(0, length);
}
