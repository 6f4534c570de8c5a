import { Vector } from '../../numeric/vector';
import { Varint } from './bytes';
import { PackedMap } from './map';

/** Walks the entries of a map. */
export class Entries {
  key: usize = 0;
  block: usize = 0;
  private at: usize;

  constructor(private readonly map: PackedMap) {
    this.at = map.entries;
  }

  next(): bool {
    const end = this.map.end;
    const blocks = this.map.blocks;
    if (this.at == end) return false;
    const length = Varint.read(this.at);
    this.key = Varint.end;
    blocks.require(<u64>this.key + length < <u64>end);
    this.block = this.key + length;
    const head = Varint.read(this.block);
    const next = <u64>Varint.end + blocks.bytesAfter(head);
    blocks.require(next <= <u64>end);
    this.at = <usize>next;
    return true;
  }

  static count(map: PackedMap): i32 {
    let count = 0;
    for (const entries = new Entries(map); entries.next(); ) count++;
    return count;
  }
}

/** Appends the text that is spelled from `at` to `end`. */
export function readText(at: usize, end: usize, text: Vector<u16>): void {
  let length = text.length;
  text.reserve(length + <i32>(end - at));
  for (; at < end; at = Varint.end) text[length++] = <u16>Varint.read(at);
  text.length = length;
}
