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

  /** Brings the start of a bucket into the cache, for `keepLoads`. */
  touch(bucket: usize): i32 {
    return load<u8>(this.entries + min(load<u32>(bucket), <u32>(this.end - this.entries)));
  }

  findIn(bucket: usize, key: usize, length: i32): usize {
    const entries = this.entries;
    const end = min(load<u32>(bucket, 4), <u32>(this.end - entries));
    for (let at = load<u32>(bucket), left = MOST_IN_BUCKET; at < end && left > 0; left--) {
      const found = min(Varint.read(entries + at), end - at);
      const block = Varint.end + found;
      if (found == length && PackedMap.areEqual(Varint.end, key, length)) return block;
      const size = this.blocks.bytesAfter(Varint.read(block));
      at = <u32>(Varint.end - entries) + size;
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
