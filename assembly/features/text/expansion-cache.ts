import { touchEach } from '../../numeric/prefetch';
import { Ints, Vector } from '../../numeric/vector';
import { Window } from '../windows';
import { Tokens } from './tokens';

/** With no more values than this, a single id indexes an array. All other keys are hashed. */
const DIRECT_IDS = 1 << 18;
/** The hashed keys start afresh at this many, so that memory stays flat. */
const MAX_HASHED = 60_000;
/** A table of no more entries stays in the processor's cache by itself. */
export const FEW_CACHED = 2048;
const FIRST_ENTRIES = 16;
/** Where an entry has its integer, behind three ids. It is 0 in a free entry. */
const RESULT = 12;

/** The keys being looked up. */
const batch = new Vector<v128>();

/** Holds a positive integer for each distinct set of a window's values. */
export class ExpansionCache {
  private readonly direct: Ints = new Ints();
  private entries: Vector<v128> = new Vector<v128>();
  private spare: Vector<v128> = new Vector<v128>();
  private hashedCount: i32 = 0;
  /** That of the tokens whose values these are. */
  private generation: i32 = 0;

  constructor(private readonly window: Window) {}

  /**
   * Fills `addresses` with those of the integers of the tokens from `first` on, and lists in `unseen` the tokens whose
   * integers the caller must write before the next call.
   */
  find(tokens: Tokens, first: i32, addresses: Ints, unseen: Ints): void {
    const step = <usize>(4 * tokens.fieldCount);
    if (this.hashedCount > MAX_HASHED || this.generation != tokens.generation) {
      this.entries.zeros(max(FIRST_ENTRIES, this.entries.length));
      this.hashedCount = this.direct.length = 0;
      this.generation = tokens.generation;
    }
    if (this.window.fields.length == 1 && tokens.values.size <= DIRECT_IDS) {
      if (this.direct.length < tokens.values.size) this.direct.padTo(tokens.values.size + 256);
      this.findDirect(tokens.at(first) + 4 * this.window.fields[0], step, addresses);
    } else this.findHashed(tokens.at(first), step, addresses);
    const listed = unseen.resize(addresses.length);
    let count = 0;
    for (let i = 0, at = addresses.data, end = addresses.length; i < end; i++, at += 4) {
      store<i32>(listed + 4 * count, i);
      count += i32(load<i32>(load<usize>(at)) <= 0);
    }
    unseen.length = count;
  }

  private findDirect(field: usize, step: usize, addresses: Ints): void {
    const direct = this.direct.data;
    for (let at = addresses.data, end = addresses.at(addresses.length); at < end; at += 4, field += step)
      store<usize>(at, direct + 4 * load<usize>(field));
  }

  /** A key of more than three ids is a chain of entries, each named in the next by its negative integer. */
  private findHashed(first: usize, step: usize, addresses: Ints): void {
    const window = this.window;
    const macros = window.fields.length;
    const count = addresses.length;
    // No entry may move meanwhile.
    while (2 * (this.hashedCount + count * max(1, macros >> 1)) > this.entries.length) this.grow();
    const keys = batch.resize(count);
    for (let i = 0, token = first; i < count; i++, token += step)
      store<i32>(keys + 16 * i, window.value(0, token));
    for (let macro = 1; ; macro += 2) {
      for (let i = 0, token = first; i < count; i++, token += step) {
        const key = keys + 16 * i;
        const second = window.value(macro, token);
        const third = window.value(macro + 1, token);
        store<i32>(key, second, 4);
        store<i32>(key, third, 8);
        addresses[i] = <i32>this.homeOf(load<i32>(key), second, third);
      }
      if (this.hashedCount > FEW_CACHED) touchEach(0, addresses, 1);
      this.probe(keys, addresses);
      if (macro + 2 >= macros) return;
      for (let i = 0; i < count; i++) store<i32>(keys + 16 * i, load<i32>(<usize>addresses[i]));
    }
  }

  /** The address where a key is first looked for. */
  @inline
  private homeOf(first: i32, second: i32, third: i32): usize {
    const sum =
      <u64>first * 0x9e3779b97f4a7c15 + <u64>second * 0xbf58476d1ce4e5b9 + <u64>third * 0x94d049bb133111eb;
    const hash = <i32>(((sum ^ (sum >> 29)) * 0xd6e8feb86659fd93) >> 32);
    return this.entries.at(hash & (this.entries.length - 1));
  }

  /** Turns the homes of keys into the addresses of their integers. A new key gets a negative one of its own. */
  private probe(keys: usize, addresses: Ints): void {
    const start = this.entries.data;
    const end = this.entries.at(this.entries.length);
    for (let at = addresses.data, last = addresses.at(addresses.length); at < last; at += 4, keys += 16) {
      const key = v128.load(keys);
      let entry = load<usize>(at);
      while (load<i32>(entry, RESULT) != 0 && i32x4.bitmask(i32x4.ne(v128.load(entry), key)) & 7)
        entry = entry + 16 == end ? start : entry + 16;
      if (load<i32>(entry, RESULT) == 0) v128.store(entry, i32x4.replace_lane(key, 3, -++this.hashedCount));
      store<usize>(at, entry + RESULT);
    }
  }

  private grow(): void {
    const old = this.entries;
    const entries = this.spare;
    this.entries = entries;
    this.spare = old;
    const end = entries.zeros(2 * old.length) + 32 * old.length;
    for (let from = old.data; from < old.at(old.length); from += 16) {
      if (load<i32>(from, RESULT) == 0) continue;
      let entry = this.homeOf(load<i32>(from), load<i32>(from, 4), load<i32>(from, 8));
      while (load<i32>(entry, RESULT) != 0) entry = entry + 16 == end ? entries.data : entry + 16;
      v128.store(entry, v128.load(from));
    }
    old.free();
  }
}
