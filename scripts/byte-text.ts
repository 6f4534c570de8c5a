// Writes the text that bindings/wasm/byte-text.ts reads. Only the build needs this half.

import { ASCII, type ByteText, FIRST_PREFIX } from '../bindings/wasm/byte-text';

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
