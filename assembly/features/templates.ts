import { Packet } from '../numeric/packet';
import { Ints, Vector } from '../numeric/vector';
import { Site, Store } from './store';
import { StringTable } from './strings';
import { Table } from './table';

/** Macros look at most this far. The first values are `_B-8` to `_B-1`, then `_B+1` to `_B+8`. */
const REACH = 8;
/** Outside training the cache starts afresh at this size, so that memory stays flat. */
const MAX_CACHED = 250_000;
const FIRST_ENTRIES = 256;
const UNKNOWN = -1;
const UNSET = -2;

/** Maps (head, first, second) to `result`. A head is a template, or an earlier entry of a longer key. */
@unmanaged
@final
class Entry {
  /** 0 in a free entry. */
  head: i32;
  first: i32;
  second: i32;
  result: i32;
}

class ExpansionCache {
  count: i32 = 0;
  private entries: Vector<v128> = new Vector<v128>();
  private spare: Vector<v128> = new Vector<v128>();

  clear(): void {
    this.entries.zeros(max(FIRST_ENTRIES, this.entries.length));
    this.count = 0;
  }

  /** The key's entry, whose result is UNSET if it is new. It is valid until the next call. */
  @inline
  entry(head: i32, first: i32, second: i32): Entry {
    const entry = this.probe(head, first, second);
    return entry.head != 0 ? entry : this.insert(head, first, second);
  }

  @inline
  private probe(head: i32, first: i32, second: i32): Entry {
    const hash =
      <u64>head * 0x9e3779b97f4a7c15 + <u64>first * 0xbf58476d1ce4e5b9 + <u64>second * 0x94d049bb133111eb;
    const entries = this.entries;
    const mask = entries.length - 1;
    let index = <i32>(((hash ^ (hash >> 29)) * 0xd6e8feb86659fd93) >> 32);
    let entry = changetype<Entry>(entries.at(index & mask));
    while (((entry.head ^ head) | (entry.first ^ first) | (entry.second ^ second)) != 0 && entry.head != 0) {
      entry = changetype<Entry>(entries.at(++index & mask));
    }
    return entry;
  }

  private insert(head: i32, first: i32, second: i32): Entry {
    if (2 * ++this.count > this.entries.length) this.grow();
    const entry = this.probe(head, first, second);
    v128.store(changetype<usize>(entry), i32x4(head, first, second, UNSET));
    return entry;
  }

  private grow(): void {
    const old = this.entries;
    this.entries = this.spare;
    this.spare = old;
    this.entries.zeros(2 * old.length);
    for (let i = 0; i < old.length; i++) {
      const entry = changetype<Entry>(old.at(i));
      if (entry.head != 0)
        v128.store(changetype<usize>(this.probe(entry.head, entry.first, entry.second)), old[i]);
    }
    old.free();
  }
}

/**
 * Expands templates over tokens. A token is a row of fields, each the id of a string in `values`. An attribute
 * is its expanded string; the ids only key a cache, which spares building that string twice.
 */
export class Templates {
  readonly values: StringTable = new StringTable();
  private readonly literals: StringTable = new StringTable();
  /** Per template: its macro count and opening literal, then per macro its cell, counted from the token, and a literal. */
  private readonly program: Ints = new Ints();
  private readonly groupStarts: Ints = new Ints();
  private readonly cache: ExpansionCache = new ExpansionCache();
  private readonly text: Vector<u16> = new Vector<u16>();
  /** The tokens, between REACH rows of padding. */
  private readonly cells: Ints = new Ints();
  private readonly fieldCount: i32;
  private cacheLimit: i32 = MAX_CACHED;

  /** Reads the field count, then groups of templates: one group for each kind of site. */
  constructor(packet: Packet) {
    this.fieldCount = packet.int();
    for (let groups = packet.int(); groups > 0; groups--) {
      this.groupStarts.push(this.program.length);
      for (let templates = packet.int(); templates > 0; templates--) this.readTemplate(packet);
    }
    this.groupStarts.push(this.program.length);
    this.forgetValues();
  }

  forgetValues(): void {
    this.values.clear();
    this.cache.clear();
  }

  /** Reads `length` tokens, which the next calls of `expand` refer to. */
  readTokens(packet: Packet, length: i32, isLearning: bool): void {
    this.cacheLimit = isLearning ? i32.MAX_VALUE : MAX_CACHED;
    const fields = this.fieldCount;
    this.cells.length = 0;
    for (let i = 0; i < REACH * fields; i++) this.cells.push(i / fields);
    this.cells.append(packet.take(length * fields), length * fields);
    for (let i = 0; i < REACH * fields; i++) this.cells.push(REACH + i / fields);
  }

  /** Adds to a site the attributes that a group's templates give at a position. */
  expand(group: i32, position: i32, store: Store, site: Site): void {
    const table = store.table(site.table);
    const firstNamedRow = table.firstNamedRow;
    const program = this.program;
    const cache = this.cache;
    if (cache.count > this.cacheLimit) cache.clear();
    const cells = this.cells;
    const token = (REACH + position) * this.fieldCount;
    const end = this.groupStarts[group + 1];
    for (let start = this.groupStarts[group]; start < end; ) {
      const next = start + 2 + 2 * program[start];
      let macro = start + 2;
      const first = macro < next ? cells[token + program[macro]] : 0;
      const second = macro + 2 < next ? cells[token + program[macro + 2]] : 0;
      let entry = cache.entry(start + 1, first, second);
      for (macro += 4; macro < next; macro += 2) {
        if (entry.result == UNSET) entry.result = cache.count;
        entry = cache.entry(-entry.result, cells[token + program[macro]], 0);
      }
      if (entry.result == UNSET) entry.result = this.lookUp(start, token, table, store.isLearning);
      if (entry.result != UNKNOWN) store.add(site, firstNamedRow + entry.result, 1);
      start = next;
    }
  }

  private readTemplate(packet: Packet): void {
    const macroCount = packet.int();
    this.program.push(macroCount);
    this.program.push(this.literals.read(packet, true));
    for (let i = 0; i < macroCount; i++) {
      const offset = packet.int();
      this.program.push(offset * this.fieldCount + packet.int());
      this.program.push(this.literals.read(packet, true));
    }
  }

  private lookUp(start: i32, token: i32, table: Table, mayAdd: bool): i32 {
    const program = this.program;
    this.text.length = 0;
    this.write(this.literals, program[start + 1]);
    for (let i = 0; i < program[start]; i++) {
      this.write(this.values, this.cells[token + program[start + 2 + 2 * i]]);
      this.write(this.literals, program[start + 3 + 2 * i]);
    }
    return table.names.idOf(this.text.data, this.text.length, mayAdd);
  }

  @inline
  private write(strings: StringTable, id: i32): void {
    const length = strings.lengthOf(id);
    const source = strings.textOf(id);
    const target = this.text.extend(length);
    for (let at: usize = 0; at < <usize>(2 * length); at += 16)
      v128.store(target + at, v128.load(source + at));
  }
}
