/** With its bits reversed. */
const POLYNOMIAL = 0xedb88320;

let remainders: Int32Array | undefined;

function remainderOf(byte: number): number {
  let rest = byte;
  for (let bit = 0; bit < 8; bit++) rest = (rest >>> 1) ^ (rest & 1 ? POLYNOMIAL : 0);
  return rest;
}

/** The checksum of gzip and PNG, as a signed integer. Its table is computed, for written out it takes 1.5 KB gzipped. */
export function crc32(bytes: Uint8Array): number {
  remainders ??= new Int32Array(256).map((_, byte) => remainderOf(byte));
  const table = remainders;
  let crc = -1;
  for (let at = 0; at < bytes.length; at++) crc = table[(crc ^ bytes[at]) & 0xff] ^ (crc >>> 8);
  return ~crc;
}
