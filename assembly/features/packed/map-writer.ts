import { Incidence } from '../../numeric/incidence';
import { Ints, Vector } from '../../numeric/vector';
import { StringTable } from '../strings/strings';
import { NUMBER } from './blocks';
import { Bytes, Varint } from './bytes';
import { MOST_IN_BUCKET, PackedMap } from './map';

/** Where entries are larger, each passed over is a wait for memory, so there are more buckets than entries. */
const MOST_BUCKETS_PER_ENTRY = 2;
/** A shorter block is not worth a reference to an equal one. */
const SHORTEST_SHARED = 6;

/** Lays keys and their blocks out as a `PackedMap`. The bytes do not depend on the order in which they come. */
export class MapWriter {
  /** The blocks as they come. After `begin`, the caller appends one. */
  readonly bytes: Bytes = new Bytes();
  private readonly starts: Ints = new Ints();
  /** The keys of the next map, each behind its length. They are those of the blocks from `first` on. */
  private readonly keys: Bytes = new Bytes();
  private readonly keyStarts: Ints = new Ints();
  private first: i32 = 0;
  /** The bucket of each entry, and the entries of each bucket. */
  private readonly buckets: Ints = new Ints();
  private readonly byBucket: Incidence = new Incidence();
  /** The fingerprints of the blocks written, and where each is in the result. */
  private readonly written: StringTable = new StringTable();
  private readonly writtenAt: Ints = new Ints();
  private readonly fingerprint: Vector<u64> = new Vector<u64>();

  begin(key: Bytes): void {
    this.beginBlock();
    this.addKey(key);
  }

  /** Blocks may come ahead of their keys, even those of several maps. */
  beginBlock(): void {
    this.starts.push(this.bytes.length);
  }

  /** For the first block that has none. */
  addKey(key: Bytes): void {
    this.keyStarts.push(this.keys.length);
    this.keys.number(key.length);
    this.keys.appendShort(key.data, key.length);
  }

  /**
   * Appends to `result` the map of the blocks that have keys. The entries of a bucket take about `bucketBytes`.
   * Attributes that only occur together have equal blocks, which they can share.
   */
  finish(result: Bytes, bucketBytes: i32, sharesBlocks: bool): void {
    const count = this.keyStarts.length;
    this.keyStarts.push(this.keys.length);
    this.starts.push(this.bytes.length);
    const size = this.keys.length + this.startOf(count) - this.startOf(0);
    let bucketCount = 1 + min(size / bucketBytes, MOST_BUCKETS_PER_ENTRY * count);
    // The count of buckets seeds the hash.
    while (!this.distribute(count, bucketCount)) bucketCount++;
    result.reserve(result.length + 4 * bucketCount + 8 + size);
    const index = result.extend(4 * bucketCount + 8);
    const first = result.length;
    store<i32>(index, bucketCount);
    store<i32>(index, 0, 4);
    for (let bucket = 0; bucket < bucketCount; bucket++) {
      this.writeBucket(bucket, result, sharesBlocks);
      store<i32>(index + 4 * bucket, result.length - first, 8);
    }
    this.written.clear();
    this.keys.length = this.keyStarts.length = this.writtenAt.length = 0;
    this.first += count;
    if (this.first == --this.starts.length) this.first = this.bytes.length = this.starts.length = 0;
  }

  private startOf(entry: i32): i32 {
    return this.starts[this.first + entry];
  }

  private keyOf(entry: i32): usize {
    return this.keys.at(this.keyStarts[entry]);
  }

  private keyBytesOf(entry: i32): i32 {
    return this.keyStarts[entry + 1] - this.keyStarts[entry];
  }

  /** Sorts the entries into buckets, and says if none is too full. */
  private distribute(count: i32, bucketCount: i32): bool {
    const buckets = this.buckets;
    buckets.resize(count);
    for (let entry = 0; entry < count; entry++) {
      const length = Varint.read(this.keyOf(entry));
      buckets[entry] = PackedMap.bucketOf(Varint.end, length, bucketCount);
    }
    this.byBucket.index(buckets.data, count, bucketCount);
    for (let bucket = 0; bucket < bucketCount; bucket++)
      if (this.byBucket.degree(bucket) > MOST_IN_BUCKET) return false;
    return true;
  }

  private writeBucket(bucket: i32, result: Bytes, sharesBlocks: bool): void {
    const order = this.byBucket.places;
    const start = this.byBucket.starts[bucket];
    const end = this.byBucket.starts[bucket + 1];
    for (let i = start + 1; i < end; i++) {
      const entry = order[i];
      let at = i;
      for (; at > start && this.precedes(entry, order[at - 1]); at--) order[at] = order[at - 1];
      order[at] = entry;
    }
    for (let i = start; i < end; i++) {
      const entry = order[i];
      const block = this.bytes.at(this.startOf(entry));
      const size = this.startOf(entry + 1) - this.startOf(entry);
      result.appendShort(this.keyOf(entry), this.keyBytesOf(entry));
      const earlier = sharesBlocks && size >= SHORTEST_SHARED ? this.findEqual(block, size, result) : -1;
      if (earlier < 0) result.appendShort(block, size);
      else result.number(((result.length - earlier) << 1) | NUMBER);
    }
  }

  private sizeOf(entry: i32): i32 {
    return this.keyBytesOf(entry) + this.startOf(entry + 1) - this.startOf(entry);
  }

  /** Larger entries come first, for common keys have more weights. */
  private precedes(a: i32, b: i32): bool {
    const size = this.sizeOf(a);
    if (size != this.sizeOf(b)) return size > this.sizeOf(b);
    return memory.compare(this.keyOf(a), this.keyOf(b), this.keyBytesOf(a)) < 0;
  }

  /** Where `result` has an equal block, or −1 if this one is new and is about to be appended. */
  private findEqual(block: usize, size: i32, result: Bytes): i32 {
    let hash = <u64>size;
    for (let i = 0; i < size; i += 4)
      hash = rotl<u64>((hash ^ load<u32>(block + min(i, size - 4))) * 0x9e3779b97f4a7c15, 29);
    // A block whose fingerprint another has taken tries the next.
    for (const fingerprint = this.fingerprint.resize(1); ; hash++) {
      store<u64>(fingerprint, hash);
      const index = this.written.idOf(fingerprint, 4, true);
      if (index == this.writtenAt.length) break;
      if (memory.compare(result.at(this.writtenAt[index]), block, size) == 0) return this.writtenAt[index];
    }
    this.writtenAt.push(result.length);
    return -1;
  }
}
