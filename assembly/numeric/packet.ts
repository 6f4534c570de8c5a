import { Ints } from './vector';

/** What the host has written for the next call, as 32-bit words, read from front to back. */
export class Packet {
  private words: Ints = new Ints();
  private cursor: usize = 0;

  /** Makes room for a new packet and returns where the host is to write it. */
  open(wordCount: i32): usize {
    this.words.length = 0;
    this.cursor = this.words.resize(wordCount);
    return this.cursor;
  }

  /** Leaves the packet where it is for good, and returns its address. */
  keep(): usize {
    const start = this.words.data;
    this.words = new Ints();
    return start;
  }

  seek(word: i32): void {
    this.cursor = this.words.at(word);
  }

  /** Steps over `wordCount` words and returns their address. */
  @inline
  take(wordCount: i32): usize {
    const start = this.cursor;
    this.cursor = start + ((<usize>wordCount) << 2);
    return start;
  }

  int(): i32 {
    return load<i32>(this.take(1));
  }

  float(): f32 {
    return load<f32>(this.take(1));
  }

  double(): f64 {
    return load<f64>(this.take(2));
  }

  /** Steps over `length` UTF-16 units, padded to a whole word, and returns their address. */
  text(length: i32): usize {
    return this.take((length + 1) >> 1);
  }
}
