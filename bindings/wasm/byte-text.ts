// Bytes as printable ASCII that gzips as well as the bytes do. Base 64 costs 30% more, because it spells a
// run of bytes in three ways, by where the run starts. Here a byte always has the same spelling: one
// character if it is common, and otherwise one of two prefixes and a character.

export interface ByteText {
  readonly text: string;
  /** The byte for each character code, then for each after the first prefix, then after the second. */
  readonly table: readonly number[];
}

export const ASCII = 128;
export const FIRST_PREFIX = 125;

export function fromText({ text, table }: ByteText): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  let length = 0;
  for (let at = 0, end = text.length; at < end; at++) {
    const code = text.charCodeAt(at);
    bytes[length++] =
      table[code < FIRST_PREFIX ? code : (code - FIRST_PREFIX + 1) * ASCII + text.charCodeAt(++at)];
  }
  return bytes.subarray(0, length);
}
