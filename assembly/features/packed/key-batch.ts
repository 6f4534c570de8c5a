import { Row } from '../../numeric/simd';
import { Ints } from '../../numeric/vector';
import { Bytes } from './bytes';
import { PackedMap } from './map';

/** Keys to look up together, so that their waits for memory overlap. */
export class KeyBatch {
  /** Append a key here, and then call `end`. */
  readonly bytes: Bytes = new Bytes();
  private readonly ends: Ints = new Ints();
  private readonly blocks: Ints = new Ints();

  @inline
  end(): void {
    this.ends.push(this.bytes.length);
  }

  /** Gives the address of each key's block, or 0, and empties the batch. */
  find(map: PackedMap): Ints {
    const keys = this.bytes.data;
    const count = this.ends.length;
    const ends = this.ends.data;
    const blocks = this.blocks.resize(count);
    const last = Row.bytes(count);
    for (let at: usize = 0, start = 0; at < last; start = load<i32>(ends + at), at += 4)
      store<usize>(blocks + at, map.bucketFor(keys + start, load<i32>(ends + at) - start));
    map.touch(blocks, count);
    for (let at: usize = 0, start = 0; at < last; start = load<i32>(ends + at), at += 4)
      store<usize>(
        blocks + at,
        map.findIn(load<usize>(blocks + at), keys + start, load<i32>(ends + at) - start),
      );
    this.bytes.length = this.ends.length = 0;
    return this.blocks;
  }
}
