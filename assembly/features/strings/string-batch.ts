import { Packet } from '../../numeric/packet';
import { touchEach } from '../../numeric/prefetch';
import { Ints } from '../../numeric/vector';
import { StringTable } from './strings';

/**
 * Strings to look up together. One look-up in a large table misses the cache three times in a row; a batch takes each
 * of those steps for all its strings at once, so the misses overlap.
 */
export class StringBatch {
  /** The result of `lookUp`. */
  readonly ids: Ints = new Ints();
  /** For each string: its offset in bytes, its length and its hash. */
  private readonly strings: Ints = new Ints();

  @inline
  add(offset: usize, length: i32): void {
    const string = this.strings.extend(3);
    store<usize>(string, offset);
    store<i32>(string, length, 4);
  }

  get count(): i32 {
    return this.strings.length / 3;
  }

  offsetOf(index: i32): usize {
    return <usize>this.strings[3 * index];
  }

  lengthOf(index: i32): i32 {
    return this.strings[3 * index + 1];
  }

  clear(): void {
    this.strings.length = 0;
  }

  /** Adds the packet's next string, for a `base` of 0. */
  @inline
  read(packet: Packet): void {
    const length = packet.int();
    this.add(packet.text(length), length);
  }

  /** Gives each string, whose offset counts from `base`, its `idOf`, and empties the batch. */
  lookUp(table: StringTable, base: usize, mayAdd: bool): void {
    table.spell();
    const count = this.strings.length / 3;
    const first = this.strings.data;
    const end = this.strings.at(3 * count);
    const ids = this.ids;
    ids.resize(count);
    for (let at = first; at < end; at += 12)
      store<u32>(at, StringTable.hash(base + load<usize>(at), load<i32>(at, 4)), 8);
    if (table.isLarge) {
      for (let i = 0; i < count; i++) ids[i] = table.likelyId(load<u32>(first + 12 * i, 8));
      for (let i = 0; i < count; i++) ids[i] = <i32>table.textOf(ids[i]);
      touchEach(0, ids, 1);
    }
    for (let i = 0, at = first; i < count; i++, at += 12)
      ids[i] = table.idOfHashed(base + load<usize>(at), load<i32>(at, 4), load<u32>(at, 8), mayAdd);
    this.strings.length = 0;
  }
}
