import { Ints, Vector } from '../../numeric/vector';

/** Single ids below this index an array; all other keys are hashed. */
const DIRECT_IDS = 1 << 18;
const FIRST_ENTRIES = 16;

@unmanaged
@final
class Entry {
  first: i32;
  second: i32;
  third: i32;
  /** 0 in a free entry. */
  result: i32;
}

/** Holds an integer for each key of ids. A look-up gives its address: if 0 stands there, write another at once. */
export class ExpansionCache {
  /** Of hashed keys. */
  count: i32 = 0;
  private readonly direct: Ints = new Ints();
  private entries: Vector<v128> = new Vector<v128>();
  private spare: Vector<v128> = new Vector<v128>();

  constructor() {
    this.clear();
  }

  clear(): void {
    this.entries.zeros(max(FIRST_ENTRIES, this.entries.length));
    this.count = this.direct.length = 0;
  }

  @inline
  ofOne(id: i32): usize {
    if (id >= DIRECT_IDS) return this.ofOneHashed(id);
    if (id >= this.direct.length) this.direct.padTo(id + 256);
    return this.direct.at(id);
  }

  @inline
  ofThree(first: i32, second: i32, third: i32): usize {
    let entry = this.probe(first, second, third);
    if (entry.result == 0) entry = this.insert(first, second, third);
    return changetype<usize>(entry) + offsetof<Entry>('result');
  }

  private ofOneHashed(id: i32): usize {
    return this.ofThree(id, 0, 0);
  }

  /** The address where a key is first looked for. */
  homeOf(first: i32, second: i32, third: i32): usize {
    return this.entries.at(ExpansionCache.hash(first, second, third) & (this.entries.length - 1));
  }

  @inline
  private static hash(first: i32, second: i32, third: i32): i32 {
    const hash =
      <u64>first * 0x9e3779b97f4a7c15 + <u64>second * 0xbf58476d1ce4e5b9 + <u64>third * 0x94d049bb133111eb;
    return <i32>(((hash ^ (hash >> 29)) * 0xd6e8feb86659fd93) >> 32);
  }

  @inline
  private probe(first: i32, second: i32, third: i32): Entry {
    const entries = this.entries;
    const mask = entries.length - 1;
    let index = ExpansionCache.hash(first, second, third);
    let entry = changetype<Entry>(entries.at(index & mask));
    while (
      ((entry.first ^ first) | (entry.second ^ second) | (entry.third ^ third)) != 0 &&
      entry.result != 0
    ) {
      entry = changetype<Entry>(entries.at(++index & mask));
    }
    return entry;
  }

  private insert(first: i32, second: i32, third: i32): Entry {
    if (2 * ++this.count > this.entries.length) this.grow();
    const entry = this.probe(first, second, third);
    v128.store(changetype<usize>(entry), i32x4(first, second, third, 0));
    return entry;
  }

  private grow(): void {
    const old = this.entries;
    this.entries = this.spare;
    this.spare = old;
    this.entries.zeros(2 * old.length);
    for (let i = 0; i < old.length; i++) {
      const entry = changetype<Entry>(old.at(i));
      if (entry.result != 0)
        v128.store(changetype<usize>(this.probe(entry.first, entry.second, entry.third)), old[i]);
    }
    old.free();
  }
}
