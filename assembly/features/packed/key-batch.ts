import { keepLoads } from '../../numeric/prefetch';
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
    const ends = this.ends;
    const count = ends.length;
    const blocks = this.blocks;
    blocks.resize(count);
    let fetched = 0;
    for (let i = 0, start = 0; i < count; start = ends[i++]) {
      const bucket = map.bucketFor(keys + start, ends[i] - start);
      blocks[i] = <i32>bucket;
      fetched |= map.touch(bucket);
    }
    keepLoads(fetched);
    for (let i = 0, start = 0; i < count; start = ends[i++])
      blocks[i] = <i32>map.findIn(blocks[i], keys + start, ends[i] - start);
    this.bytes.length = ends.length = 0;
    return blocks;
  }
}
