import { Packet } from '../../numeric/packet';
import { Ints, Vector } from '../../numeric/vector';

const FIRST_BUCKETS = 64;
/** So many strings stay in the cache by themselves. */
const CACHED_STRINGS = 4096;
const USUAL_UNITS = 24;
const MOST_EXPECTED = 1 << 20;

/** Holds the strings that a table has deferred, in some shorter form. */
export abstract class Speller {
  /** Adds them to the table, in order. */
  abstract spell(): void;
  /** The table has been cleared. */
  abstract forget(): void;
}

/** Gives each distinct string of UTF-16 units an id, counting from 0 in order of arrival. */
export class StringTable {
  /** The deferred strings count too. */
  size: i32 = 0;
  speller: Speller | null = null;
  private readonly units: Vector<u16> = new Vector<u16>();
  private readonly starts: Ints = new Ints();
  /** Open addressing; a bucket is hash << 32 | id + 1, or 0. */
  private buckets: Vector<u64> = new Vector<u64>();
  private spare: Vector<u64> = new Vector<u64>();

  constructor() {
    this.clear();
  }

  clear(): void {
    const speller = this.speller;
    if (speller) speller.forget();
    this.size = this.units.length = 0;
    this.starts.zeros(1);
    this.buckets.zeros(FIRST_BUCKETS);
  }

  /** The id of a string that is known to be new, and that the speller holds. */
  defer(): i32 {
    return this.size++;
  }

  /** Gets the deferred strings. Look-ups see to that; call it before reading the texts of attributes by their ids. */
  @inline
  spell(): void {
    if (this.size < this.starts.length) return;
    this.size = this.starts.length - 1;
    changetype<Speller>(this.speller).spell();
  }

  get isLarge(): bool {
    return this.size > CACHED_STRINGS;
  }

  get unitCount(): i32 {
    return this.units.length;
  }

  textOf(id: i32): usize {
    return this.units.at(this.starts[id]);
  }

  lengthOf(id: i32): i32 {
    return this.starts[id + 1] - this.starts[id];
  }

  @inline
  appendTo(text: Vector<u16>, id: i32): void {
    const length = this.lengthOf(id);
    const source = this.textOf(id);
    const target = text.extend(length);
    for (let at: usize = 0; at < <usize>(2 * length); at += 16)
      v128.store(target + at, v128.load(source + at));
  }

  /** The string's id. An unknown string is added if `mayAdd`, and otherwise gives −1. */
  idOf(text: usize, length: i32, mayAdd: bool): i32 {
    this.spell();
    return this.idOfHashed(text, length, StringTable.hash(text, length), mayAdd);
  }

  /** The id in the first bucket of this hash if their hashes agree, and otherwise 0. */
  @inline
  likelyId(hash: u32): i32 {
    const bucket = this.buckets[<i32>hash & (this.buckets.length - 1)];
    return max(0, <i32>bucket - 1) & -i32(<u32>(bucket >> 32) == hash);
  }

  /** Among the strings that are not deferred. */
  idOfHashed(text: usize, length: i32, hash: u32, mayAdd: bool): i32 {
    const buckets = this.buckets;
    const mask = buckets.length - 1;
    let index = <i32>hash & mask;
    for (let bucket = buckets[index]; bucket != 0; bucket = buckets[index]) {
      const id = <i32>bucket - 1;
      if (<u32>(bucket >> 32) == hash && this.lengthOf(id) == length) {
        if (StringTable.sharedPrefix(this.textOf(id), text, length) == length) return id;
      }
      index = (index + 1) & mask;
    }
    if (!mayAdd) return -1;
    const id = this.size;
    buckets[index] = ((<u64>hash) << 32) | <u64>(id + 1);
    this.append(text, length);
    if (2 * id > mask) this.rehash(2 * buckets.length);
    return id;
  }

  /** `idOf` for the packet's next string. */
  @inline
  read(packet: Packet, mayAdd: bool): i32 {
    const length = packet.int();
    return this.idOf(packet.text(length), length, mayAdd);
  }

  /** Room for so many strings of a usual length, so that nothing moves. Pages cost nothing until they are used. */
  expect(count: i32): void {
    this.starts.reserve(count + 1);
    this.units.reserve(USUAL_UNITS * min(count, MOST_EXPECTED));
  }

  /** Adds a string that is known to be new. Look-ups miss it until `index` is called. */
  @inline
  append(text: usize, length: i32): void {
    const copy = this.units.extend(length);
    for (let at: usize = 0; at < <usize>(2 * length); at += 16) v128.store(copy + at, v128.load(text + at));
    this.starts.push(this.units.length);
    this.size++;
  }

  index(): void {
    const size = this.size;
    this.buckets.resize(size);
    for (let id = 0; id < size; id++) {
      this.buckets[id] = ((<u64>StringTable.hash(this.textOf(id), this.lengthOf(id))) << 32) | <u64>(id + 1);
    }
    this.rehash(max(FIRST_BUCKETS, 2 << (32 - clz(size))));
  }

  /** How many of their first `limit` units two strings share. */
  @inline
  static sharedPrefix(a: usize, b: usize, limit: i32): i32 {
    for (let i = 0; i < limit; i += 8) {
      const at = (<usize>i) << 1;
      const differing = i16x8.bitmask(i16x8.ne(v128.load(a + at), v128.load(b + at)));
      if (differing != 0) return min(i + ctz(differing), limit);
    }
    return limit;
  }

  @inline
  static hash(text: usize, length: i32): u32 {
    let hash = <u64>length;
    let left = length;
    for (; left >= 4; left -= 4, text += 8) hash = StringTable.mix(hash ^ load<u64>(text));
    const tail = load<u64>(text) & (((<u64>1) << (left << 4)) - 1);
    return <u32>StringTable.mix(StringTable.mix(hash ^ tail));
  }

  @inline
  private static mix(value: u64): u64 {
    const product = value * 0x9e3779b97f4a7c15;
    return product ^ (product >> 32);
  }

  private rehash(bucketCount: i32): void {
    const old = this.buckets;
    const buckets = this.spare;
    buckets.zeros(bucketCount);
    for (let i = 0; i < old.length; i++) {
      const bucket = old[i];
      if (bucket == 0) continue;
      let index = <i32>(bucket >> 32) & (bucketCount - 1);
      while (buckets[index] != 0) index = (index + 1) & (bucketCount - 1);
      buckets[index] = bucket;
    }
    old.free();
    this.buckets = buckets;
    this.spare = old;
  }
}
