import { PART_BYTES, Parts, Piece } from '../../../features/store/parts';
import { Archive } from '../../../numeric/archive';
import { keepLoads } from '../../../numeric/prefetch';
import { Ints, Vector } from '../../../numeric/vector';

/** A piece of a difference z* − z, with its dual variable. Its `count` parts follow it in memory. */
@unmanaged
@final
export class Kept {
  mass: f64;
  loss: f64;
  /** loss − score, when last worked out. */
  violation: f64;
  first: i32;
  last: i32;
  count: i32;
  /** For `Terms`: the bytes of their start, of the end of their pairs, and of their end, which is 0 until they are listed. */
  termStart: usize;
  pairEnd: usize;
  termEnd: usize;
  curvature: f32;
  /** While its example is open: the next piece that ends at the same place. */
  siblingAddress: usize;

  get sibling(): Kept {
    return changetype<Kept>(this.siblingAddress);
  }

  static exists(kept: Kept): bool {
    return changetype<usize>(kept) != 0;
  }

  /** An item of a list of addresses. */
  static at(list: usize, index: i32): Kept {
    return changetype<Kept>(load<usize>(list + ((<usize>index) << 2)));
  }

  get termWords(): i32 {
    return <i32>((this.termEnd - this.termStart) >> 2);
  }

  get parts(): usize {
    return changetype<usize>(this) + offsetof<Kept>();
  }

  get next(): Kept {
    return changetype<Kept>(this.parts + PART_BYTES * <usize>this.count);
  }
}

const HEADER_WORDS = <i32>offsetof<Kept>() >> 2;

/** The pieces that each example keeps, end to end in one block. One example is open at a time. */
export class KeptPieces {
  private readonly blocks: Ints[] = [];
  private block: Ints = new Ints();
  /** For each place, the first of the pieces that end there. */
  private readonly endings: Vector<usize> = new Vector<usize>();

  constructor(exampleCount: i32) {
    for (let example = 0; example < exampleCount; example++) this.blocks.push(new Ints());
  }

  isEmpty(example: i32): bool {
    return this.blocks[example].length == 0;
  }

  @inline
  open(example: i32): void {
    this.block = this.blocks[example];
  }

  get start(): Kept {
    return changetype<Kept>(this.block.data);
  }

  holds(kept: Kept): bool {
    return changetype<usize>(kept) < this.block.at(this.block.length);
  }

  /** Valid after `index`. */
  endingAt(place: i32): Kept {
    return changetype<Kept>(this.endings[place]);
  }

  /** Sorts the pieces by their last place, and adds those of `difference` that are new and not too long. */
  index(placeCount: i32, difference: Parts | null, longest: i32): void {
    if (difference)
      this.block.reserve(this.block.length + HEADER_WORDS * difference.pieces.length + 3 * difference.count);
    this.endings.zeros(placeCount);
    for (let kept = this.start; this.holds(kept); kept = kept.next) this.link(kept);
    if (!difference) return;
    for (let i = 0; i < difference.pieces.length; i++)
      if (difference.pieces[i].last - difference.pieces[i].first <= longest)
        this.add(difference.pieces[i], difference.data);
  }

  /** Brings the pieces of a stretch of `examples` into the cache, with the misses overlapping. */
  prefetch(examples: Ints, start: i32, end: i32): void {
    KeptPieces.prefetchBlocks(this.blocks, examples, start, end);
  }

  static prefetchBlocks(blocks: Ints[], examples: Ints, start: i32, end: i32): void {
    const stop = min(end, examples.length);
    let fetched = 0;
    for (let i = start; i < stop; i++) fetched ^= blocks[examples[i]].length;
    for (let i = start; i < stop; i++) {
      const block = blocks[examples[i]];
      for (let at = block.data, last = block.at(block.length); at < last; at += 64) fetched ^= load<i32>(at);
    }
    keepLoads(fetched);
  }

  transfer(example: i32, archive: Archive): void {
    archive.vector<i32>(this.blocks[example]);
  }

  /** Drops the pieces without mass, but for those that clear their margin by less than the share `near` of it. */
  dropEmpty(near: f64 = 0): void {
    const block = this.block;
    let end = block.data;
    for (let kept = this.start; this.holds(kept); ) {
      const next = kept.next;
      const bytes = changetype<usize>(next) - changetype<usize>(kept);
      if (kept.mass > 0 || (near > 0 && kept.violation > -near * kept.loss)) {
        if (end != changetype<usize>(kept)) memory.copy(end, changetype<usize>(kept), bytes);
        end += bytes;
      }
      kept = next;
    }
    block.length = <i32>((end - block.data) >> 2);
  }

  private add(piece: Piece, list: usize): void {
    const parts = list + PART_BYTES * <usize>piece.start;
    const bytes = PART_BYTES * <usize>piece.count;
    for (let kept = this.endingAt(piece.last); Kept.exists(kept); kept = kept.sibling) {
      if (kept.count == piece.count && memory.compare(kept.parts, parts, bytes) == 0) return;
    }
    const kept = changetype<Kept>(this.block.extend(HEADER_WORDS + 3 * piece.count));
    kept.mass = kept.violation = 0;
    kept.termEnd = 0;
    kept.loss = piece.loss;
    kept.first = piece.first;
    kept.last = piece.last;
    kept.count = piece.count;
    memory.copy(kept.parts, parts, bytes);
    this.link(kept);
  }

  @inline
  private link(kept: Kept): void {
    kept.siblingAddress = this.endings[kept.last];
    this.endings[kept.last] = changetype<usize>(kept);
  }
}
