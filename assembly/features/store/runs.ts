import { Row } from '../../numeric/simd';
import { Floats } from '../../numeric/vector';

/** Pages double from the first size to the last, in floats, unless a run needs more. */
const FIRST_PAGE = 1 << 8;
const DOUBLINGS = 7;

/**
 * Runs of floats in pages. Unlike one vector, they leave no outgrown block behind, and fit into memory that others have
 * released. A run is known by its start, which is never negative.
 */
@final
export class Runs {
  private readonly pages: Floats[] = [];
  private pagesUsed: i32 = 0;
  /** The start that a new run would have, and the end of its page. */
  private end: i32 = 0;
  private limit: i32 = 0;

  static at(start: i32): usize {
    return Row.bytes(start);
  }

  clear(): void {
    this.pagesUsed = this.end = this.limit = 0;
  }

  /** Adds `count` floats, which hold anything, to the last `kept`. Returns the start of both, which may have moved. */
  @inline
  extend(kept: i32, count: i32): i32 {
    if (count > this.limit - this.end) this.turnPage(kept, count);
    this.end += count;
    return this.end - count - kept;
  }

  /** Returns the start of a new run with a copy of these floats. */
  @inline
  add(source: usize, count: i32): i32 {
    const start = this.extend(0, count);
    for (let at: usize = 0; at < Row.bytes(count); at += 16)
      v128.store(Runs.at(start) + at, v128.load(source + at));
    return start;
  }

  private turnPage(kept: i32, count: i32): void {
    if (this.pagesUsed == this.pages.length) this.pages.push(new Floats());
    const page = this.pages[this.pagesUsed];
    page.reserve(max(FIRST_PAGE << min(this.pagesUsed++, DOUBLINGS), 2 * kept + count));
    memory.copy(page.data, Runs.at(this.end - kept), Row.bytes(kept));
    const start = <i32>(page.data >> 2);
    this.end = start + kept;
    this.limit = start + page.capacity;
  }
}
