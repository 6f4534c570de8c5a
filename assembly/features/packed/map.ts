import { keepLoads } from '../../numeric/prefetch';
import { Blocks } from './blocks';
import { Varint } from './bytes';

/** No bucket has more entries, so no file can make a look-up slow. */
export const MOST_IN_BUCKET = 64;

/** Finds blocks by their keys, where they lie in a model file: entries in hash order, behind an index of buckets. */
export class PackedMap {
  readonly entries: usize;
  readonly end: usize;
  readonly bucketCount: u32;
  private readonly index: usize;

  constructor(
    readonly blocks: Blocks,
    start: usize,
  ) {
    const bucketCount = load<u32>(start);
    blocks.require(bucketCount > 0 && <u64>start + 4 * <u64>bucketCount + 8 <= <u64>blocks.end);
    const entries = start + 4 * bucketCount + 8;
    const byteCount = load<u32>(entries - 4);
    blocks.require(byteCount <= <u32>(blocks.end - entries));
    this.bucketCount = bucketCount;
    this.index = start + 4;
    this.entries = entries;
    this.end = entries + byteCount;
  }

  /** Model files rely on this, so it can never change. */
  @inline
  static bucketOf(key: usize, length: i32, bucketCount: u32): u32 {
    let hash = ((<u64>bucketCount) << 32) | <u64>length;
    for (; length >= 8; length -= 8, key += 8) hash = PackedMap.mix(hash ^ load<u64>(key));
    hash = PackedMap.mix(hash ^ (load<u64>(key) & (((<u64>1) << (length << 3)) - 1)));
    return <u32>(((hash >> 32) * bucketCount) >> 32);
  }

  /** After one round the next word could cancel a change to the top bit, and keys would collide whatever the seed. */
  @inline
  private static mix(value: u64): u64 {
    return PackedMap.round(PackedMap.round(value));
  }

  @inline
  private static round(value: u64): u64 {
    const product = value * 0x9e3779b97f4a7c15;
    return product ^ (product >> 32);
  }

  /** The address of the key's block, or 0. */
  find(key: usize, length: i32): usize {
    const bucket = this.bucketFor(key, length);
    return this.findIn(bucket, key, length);
  }

  /** Where the index has the key's bucket. */
  bucketFor(key: usize, length: i32): usize {
    return this.index + 4 * PackedMap.bucketOf(key, length, this.bucketCount);
  }

  /** Brings these buckets into the cache, in a loop so short that all its waits for memory are under way at once. */
  touch(buckets: usize, count: i32): void {
    const entries = this.entries;
    const size = <u32>(this.end - entries);
    let fetched = 0;
    for (const end = buckets + 4 * count; buckets < end; buckets += 4) {
      const bucket = load<usize>(buckets);
      fetched |=
        load<u8>(entries + min(load<u32>(bucket), size)) |
        load<u8>(entries + min(load<u32>(bucket, 4), size));
    }
    keepLoads(fetched);
  }

  findIn(bucket: usize, key: usize, length: i32): usize {
    const size = <u32>(this.end - this.entries);
    const end = this.entries + min(load<u32>(bucket, 4), size);
    const blocks = this.blocks;
    const first = v128.load(key);
    const compared = (1 << min(length, 16)) - 1;
    let at = this.entries + min(load<u32>(bucket), size);
    // Each entry waits for the one before, so numbers of one byte do not pass through `Varint.end`.
    for (let left = MOST_IN_BUCKET; at < end && left > 0; left--) {
      let found = <u32>load<u8>(at++);
      if (found > 127) {
        found = Varint.read(at - 1);
        at = Varint.end;
      }
      if (<u64>at + found >= <u64>end) break;
      const differing = (i8x16.bitmask(i8x16.ne(v128.load(at), first)) & compared) | (found ^ length);
      if (differing == 0 && PackedMap.areEqual(at + 16, key + 16, length - 16)) return at + found;
      at += found;
      let head = <u32>load<u8>(at++);
      if (head > 127) {
        head = Varint.read(at - 1);
        at = Varint.end;
      }
      at += min(blocks.bytesAfter(head), size);
    }
    return 0;
  }

  @inline
  private static areEqual(a: usize, b: usize, length: i32): bool {
    for (let i = 0; i < length; i += 16) {
      const differing = i8x16.bitmask(i8x16.ne(v128.load(a + i), v128.load(b + i)));
      if (differing != 0) return i + ctz(differing) >= length;
    }
    return true;
  }
}
