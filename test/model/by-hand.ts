// Writes model files as docs/model-files.md lays them out, with none of the library's code.

import { crc32 } from 'node:zlib';
import { MaxMarginError } from '../../src/index';

const u32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
export const f32 = (value: number) => [...new Uint8Array(Float32Array.of(value).buffer)];

export const numbers = (...values: number[]): number[] =>
  values.flatMap((value) => (value < 128 ? value : [(value & 127) | 128, ...numbers(value >>> 7)]));

export const textOf = (text: string) => numbers(...text.split('').map((unit) => unit.charCodeAt(0)));

/** For 16 bytes or more. */
export function xxh32(source: Uint8Array): number {
  const [p1, p2, p3, p4, p5] = [2654435761, 2246822519, 3266489917, 668265263, 374761393];
  const bytes = Buffer.from(source);
  const rotate = (value: number, bits: number) => (value << bits) | (value >>> (32 - bits));
  const lanes = [p1 + p2, p2, 0, -p1];
  let at = 0;
  for (; at < (bytes.length & ~15); at += 4)
    lanes[(at / 4) % 4] = Math.imul(
      rotate(lanes[(at / 4) % 4] + Math.imul(bytes.readInt32LE(at), p2), 13),
      p1,
    );
  let hash = lanes.reduce((sum, lane, index) => sum + rotate(lane, [1, 7, 12, 18][index]), bytes.length);
  for (; at + 4 <= bytes.length; at += 4)
    hash = Math.imul(rotate(hash + Math.imul(bytes.readInt32LE(at), p3), 17), p4);
  for (; at < bytes.length; at++) hash = Math.imul(rotate(hash + Math.imul(bytes[at], p5), 11), p1);
  hash = Math.imul(hash ^ (hash >>> 15), p2);
  hash = Math.imul(hash ^ (hash >>> 13), p3);
  return (hash ^ (hash >>> 16)) >>> 0;
}

export const sealed = (body: Uint8Array) => Buffer.concat([body, u32(xxh32(body))]);

export function bucketOf(key: number[], count: number): number {
  const mix = (value: bigint) => {
    const product = BigInt.asUintN(64, value * 0x9e3779b97f4a7c15n);
    return product ^ (product >> 32n);
  };
  const padded = Buffer.from([...key, ...Array(8 - (key.length % 8)).fill(0)]);
  let hash = (BigInt(count) << 32n) + BigInt(key.length);
  for (let at = 0; at < padded.length; at += 8) hash = mix(mix(hash ^ padded.readBigUInt64LE(at)));
  return Number(((hash >> 32n) * BigInt(count)) >> 32n);
}

export function mapOf(entries: [key: number[], block: number[]][], bucketCount = 37): number[] {
  const bytes: number[] = [];
  const index = [bucketCount, 0];
  for (let bucket = 0; bucket < bucketCount; bucket++) {
    for (const [key, block] of entries)
      if (bucketOf(key, bucketCount) === bucket) bytes.push(...numbers(key.length), ...key, ...block);
    index.push(bytes.length);
  }
  return [...index.flatMap((word) => [...u32(word)]), ...bytes];
}

export function fileOf(header: object, sections: Record<string, number[]>) {
  const lengths = Object.fromEntries(Object.entries(sections).map(([name, { length }]) => [name, length]));
  const json = Buffer.from(JSON.stringify({ ...header, sections: lengths }));
  const parts = Buffer.concat([json, Buffer.from(Object.values(sections).flat())]);
  const body = Buffer.concat([parts], 16 * Math.ceil(parts.length / 16));
  return sealed(Buffer.concat([Buffer.from('MXMG'), u32(2), u32(body.length + 20), u32(json.length), body]));
}

/** Of format 1. */
export function oldFileOf(header: unknown, sections: number[][], version = 1) {
  const blocks = [Buffer.from(JSON.stringify(header)), ...sections.map((section) => Buffer.from(section))];
  const body = Buffer.concat(blocks.flatMap((block) => [u32(block.length), block]));
  const framed = Buffer.concat([Buffer.from('MXMG'), u32(version), u32(body.length + 16), body]);
  return Buffer.concat([framed, u32(crc32(framed))]);
}

/** `'works'`, the code of the library's error, or any other error. */
export function outcomeOf(work: () => unknown) {
  try {
    work();
    return 'works';
  } catch (error) {
    return error instanceof MaxMarginError ? error.code : error;
  }
}
