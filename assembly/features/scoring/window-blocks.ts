import { Row } from '../../numeric/simd';
import { Floats, Ints, Vector } from '../../numeric/vector';
import { DENSE } from '../packed/blocks';
import { KeyBatch } from '../packed/key-batch';
import { PackedMap } from '../packed/map';
import { ValueKeys } from '../packed/value-keys';
import { Window } from '../windows';

/** The dense copies of common blocks, and the sums of common words, take at most this many floats. */
export const MOST_KEPT = 3 << 17;
/** A list with a weight for one state in so many is quicker to add as a dense copy. */
const STATES_PER_WEIGHT = 8;
const MOST_CACHED = 1 << 13;
/** A handle is this, the address of a block, or the complement of where its dense copy is kept. 0 is none yet. */
const NO_BLOCK = 1;

/** For the tokens being looked up: their handles, and the keys that the cache lacks. */
const handles = new Ints();
const keys = new KeyBatch();
/** For each of those keys: the index of its token, and its entry in the cache. */
const missed = new Ints();

/** Adds the blocks of one window to the scores of neighbouring sites. */
export class WindowBlocks {
  /** Direct-mapped: the ids of up to three values, and their handle. */
  private readonly cache: Vector<v128> = new Vector<v128>();
  /** Where a token has those values, in bytes. A window with fewer repeats its last. */
  private a: i32 = 0;
  private b: i32 = 0;
  private c: i32 = 0;
  /** Whether its blocks go into sums that are kept, so that it needs no dense copies. */
  isSummed: bool = false;

  constructor(
    readonly window: Window,
    private readonly map: PackedMap,
    private readonly valueKeys: ValueKeys,
    private readonly kept: Floats,
  ) {
    const fields = window.fields;
    const last = fields.length - 1;
    this.a = 4 * fields[0];
    this.b = last < 1 ? this.a : 4 * fields[1];
    this.c = last < 2 ? this.b : 4 * fields[2];
  }

  /** Call first, and whenever the values get other ids. */
  clear(): void {
    // The blocks of one value are also kept by cell, so that cache serves only new cells.
    const most = this.window.fields.length == 1 ? MOST_CACHED / 8 : MOST_CACHED;
    this.cache.zeros(min(most, 2 << (32 - clz(this.map.bucketCount))));
  }

  /** Gives the handles of the blocks for the tokens at these addresses, until the next call. */
  find(tokens: Ints): Ints {
    const count = tokens.length;
    const addresses = tokens.data;
    const found = handles.resize(count);
    const misses = missed.resize(2 * count + 2);
    const cache = this.cache.data;
    const mask = this.cache.length - 1;
    const a = this.a;
    const b = this.b;
    const c = this.c;
    const isUncached = i32(this.window.fields.length > 3);
    let miss = misses;
    for (let i = 0; i < count; i++) {
      const token = load<usize>(addresses + 4 * i);
      const idA = load<i32>(token + a);
      const idB = load<i32>(token + b);
      const idC = load<i32>(token + c);
      const entry = cache + (((idA * 0x1bbcd + idB * 0x779b1 + idC * 0xbca77) & mask) << 4);
      const handle = load<i32>(entry, 12);
      const differences =
        (load<i32>(entry) ^ idA) | (load<i32>(entry, 4) ^ idB) | (load<i32>(entry, 8) ^ idC);
      store<i32>(found + 4 * i, handle);
      store<i32>(miss, i);
      store<usize>(miss, entry, 4);
      miss += 8 * (i32((differences | isUncached) != 0) | i32(handle == 0));
    }
    if (miss != misses) this.findMissed(tokens, miss);
    return handles;
  }

  @inline
  add(handle: i32, scores: usize): void {
    const blocks = this.map.blocks;
    if (handle < 0) Row.add(scores, this.kept.at(~handle), blocks.width);
    else if (handle != NO_BLOCK) blocks.add(handle, 1, scores);
  }

  private findMissed(tokens: Ints, end: usize): void {
    const first = missed.data;
    for (let miss = first; miss < end; miss += 8) {
      this.valueKeys.append(this.window, <usize>tokens[load<i32>(miss)], keys.bytes);
      keys.end();
    }
    const blocks = keys.find(this.map);
    for (let miss = first, i = 0; miss < end; miss += 8, i++) {
      const token = <usize>tokens[load<i32>(miss)];
      const entry = load<usize>(miss, 4);
      const block = <usize>blocks[i];
      let handle = block ? <i32>block : NO_BLOCK;
      // An entry with a dense copy stays, for its key is a common one.
      if (load<i32>(entry, 12) >= 0) {
        if (block && !this.isSummed) handle = this.keep(block);
        v128.store(
          entry,
          i32x4(load<i32>(token + this.a), load<i32>(token + this.b), load<i32>(token + this.c), handle),
        );
      }
      handles[load<i32>(miss)] = handle;
    }
  }

  /** Returns the block's handle. */
  private keep(block: usize): i32 {
    const blocks = this.map.blocks;
    const kept = this.kept;
    const head = blocks.open(block);
    const start = kept.length;
    const isQuick =
      (head & DENSE && blocks.weightBytes == 4) || (head >> 2) * STATES_PER_WEIGHT < blocks.width;
    if (isQuick || start + blocks.width > MOST_KEPT) return <i32>block;
    kept.padTo(start + blocks.width);
    blocks.add(block, 1, kept.at(start));
    return ~start;
  }
}
