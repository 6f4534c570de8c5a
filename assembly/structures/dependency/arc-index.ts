import { Entries, readText } from '../../features/packed/entries';
import { Section } from '../../features/packed/section';
import { settle } from '../../features/scoring/settle';
import { Table } from '../../features/weights/table';
import { malformed } from '../../host';
import { keepLoads } from '../../numeric/prefetch';
import { Quad, Row } from '../../numeric/simd';
import { Floats, Ints, Vector } from '../../numeric/vector';

/** A bucket is a cache line: the upper halves of eight hashes, then their rows. The last row's sign marks overflow. */
const WAYS = 8;
const BUCKET_WORDS = 2 * WAYS;
const BUCKET_BYTES = 4 * BUCKET_WORDS;
const KEYS_PER_BUCKET = 5;
/** Only keys that were made to collide fill so many buckets in a row. */
const LONGEST_OVERFLOW = 256;
const GEOMETRY_FACTOR: u64 = 0xd6e8feb86659fd93;

/**
 * Finds a table's rows by the hash of their keys. A key is a list of 32-bit words: the template, with its geometry
 * in the upper half, and then a value for each of its atoms. The hash is a sum with a term for each, so the terms
 * of one word of a sentence are added up once for all its arcs. Keys are not compared: a look-up goes wrong about
 * once in 4·10⁸, and alike on every runtime.
 */
export class ArcIndex {
  /** Rows that true trees use fewer times than this are left out. */
  minCount: i32 = 0;
  private readonly counts: Ints = new Ints();
  private readonly words: Ints = new Ints();
  /** Where in `words` the buckets start, which is at a cache line, and how many they are. */
  private buckets: usize = 0;
  private size: i32 = 0;
  private indexedNames: i32 = -1;
  /** For a table that lies in a model file, given `holdsSlots`: zeros, and then each row. */
  private readonly quads: Floats = new Floats();
  private readonly key: Vector<u16> = new Vector<u16>();

  /** With `holdsSlots` a bucket has, in place of each row, the slot of its weights, which must not move. */
  constructor(
    private readonly table: Table,
    private readonly holdsSlots: bool = false,
  ) {}

  /** The term of a template's atom, counting from 1, or with atom 0 and value 0 that of the template itself. */
  static term(template: i32, atom: i32, value: i32): u64 {
    let hash = ((<u64>((template << 8) | atom)) << 32) + <u32>value + 0x9e3779b97f4a7c15;
    hash = (hash ^ (hash >> 30)) * 0xbf58476d1ce4e5b9;
    hash = (hash ^ (hash >> 27)) * 0x94d049bb133111eb;
    return hash ^ (hash >> 31);
  }

  static geometryTerm(geometry: i32): u64 {
    return <u64>geometry * GEOMETRY_FACTOR;
  }

  /** Counts a use of a key by a true tree, which gives it a row. */
  learn(key: Ints): void {
    const id = this.table.names.idOf(key.data, 2 * key.length, true);
    this.counts.padTo(id + 1);
    this.counts[id] += 1;
    this.table.handles.padTo(this.table.rowCount);
  }

  /** Writes the rows of those hashes that are known, and returns their count. */
  find(hashes: Vector<u64>, rows: usize): i32 {
    if (this.indexedNames != this.table.names.size) this.build();
    const buckets = this.buckets;
    const size = this.size;
    let count = 0;
    for (let at = hashes.data, last = hashes.at(hashes.length); at < last; at += 8) {
      const row = ArcIndex.rowOf(at, buckets, size);
      store<i32>(rows + 4 * count, row);
      count += i32(row != 0);
    }
    return count;
  }

  /** Σ value · weights over the hashes, given `holdsSlots` and rows of one quad. An unknown one reads zeros. */
  sum(hashes: Vector<u64>, value: f32): v128 {
    if (this.indexedNames != this.table.names.size) this.build();
    const buckets = this.buckets;
    const size = this.size;
    const last = hashes.at(hashes.length);
    const weights = this.table.section ? this.quads.data : this.table.weights.active.data;
    let fetched = 0;
    // A loop this short has all its waits for memory under way at once.
    for (let at = hashes.data; at < last; at += 8)
      fetched |= load<i32>(buckets + BUCKET_BYTES * ArcIndex.home(load<u32>(at), size));
    keepLoads(fetched);
    const values = f32x4.splat(value);
    let sum = f32x4.splat(0);
    for (let at = hashes.data; at < last; at += 8)
      sum = Quad.addProduct(sum, values, v128.load(weights + Row.bytes(ArcIndex.rowOf(at, buckets, size))));
    return sum;
  }

  private static home(hash: u32, size: i32): i32 {
    return <i32>((<u64>hash * <u64>size) >> 32);
  }

  /** The row of the hash at this address, or 0. The common path has no branch that depends on a hit. */
  @inline
  private static rowOf(hash: usize, buckets: usize, size: i32): i32 {
    const check = i32x4.splat(load<i32>(hash, 4) | 1);
    let bucket = buckets + BUCKET_BYTES * ArcIndex.home(load<u32>(hash), size);
    let matches = ArcIndex.match(bucket, check);
    while (((matches - 1) & load<i32>(bucket, BUCKET_BYTES - 4)) < 0) {
      bucket = bucket == buckets + BUCKET_BYTES * (size - 1) ? buckets : bucket + BUCKET_BYTES;
      matches = ArcIndex.match(bucket, check);
    }
    return load<i32>(bucket + 4 * (ctz(matches) & 7), 4 * WAYS) & ((-matches >> 31) >>> 1);
  }

  @inline
  private static match(bucket: usize, check: v128): i32 {
    const low = i32x4.eq(v128.load(bucket), check);
    return i16x8.bitmask(i16x8.narrow_i32x4_s(low, i32x4.eq(v128.load(bucket, 16), check)));
  }

  private build(): void {
    const table = this.table;
    const names = table.names;
    const section = table.section;
    const count = section ? Entries.count(section.names) : names.size;
    this.size = 1 + count / KEYS_PER_BUCKET;
    this.buckets =
      (this.words.zeros(BUCKET_WORDS * (this.size + 1)) + BUCKET_BYTES - 1) & ~(<usize>BUCKET_BYTES - 1);
    this.indexedNames = names.size;
    if (section) {
      this.quads.zeros(this.holdsSlots ? 4 * (count + 1) : 0);
      for (let entries = new Entries(section.names), i = 1; entries.next(); i++)
        this.insertPacked(section, entries, i);
      return;
    }
    for (let id = 0; id < count; id++) {
      if (id < this.counts.length && this.counts[id] < this.minCount) continue;
      const row = table.firstNamedRow + id;
      this.insert(names.textOf(id), names.lengthOf(id), this.holdsSlots ? table.handles[row] : row);
    }
  }

  private insertPacked(section: Section, entry: Entries, number: i32): void {
    const key = this.key;
    key.reserve(2);
    key.length = 0;
    readText(entry.key, entry.block, key);
    if (this.holdsSlots) {
      section.blocks.add(entry.block, 1, this.quads.at(4 * number));
      settle(this.quads.at(4 * number), 4, 4);
    }
    const row = this.table.firstNamedRow + this.table.idOfBlock(entry.block);
    this.insert(key.data, key.length, this.holdsSlots ? 4 * number : row);
  }

  private insert(key: usize, length: i32, row: i32): void {
    const buckets = this.buckets;
    const size = this.size;
    const template = <i32>load<u16>(key);
    let hash = ArcIndex.term(template, 0, 0) + ArcIndex.geometryTerm(load<u16>(key, 2));
    for (let atom = 1; atom < length >> 1; atom++)
      hash += ArcIndex.term(template, atom, load<i32>(key + 4 * atom));
    let at = buckets + BUCKET_BYTES * ArcIndex.home(<u32>hash, size);
    for (let left = LONGEST_OVERFLOW; load<i32>(at, 4 * (WAYS - 1)) != 0; left--) {
      if (left == 0) malformed();
      store<i32>(at, load<i32>(at, BUCKET_BYTES - 4) | i32.MIN_VALUE, BUCKET_BYTES - 4);
      at = at == buckets + BUCKET_BYTES * (size - 1) ? buckets : at + BUCKET_BYTES;
    }
    while (load<i32>(at) != 0) at += 4;
    store<i32>(at, <i32>(hash >> 32) | 1);
    store<i32>(at, row, 4 * WAYS);
  }
}
