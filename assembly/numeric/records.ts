import { Ints } from './vector';

/** A growable array of an `@unmanaged` class, laid out end to end. Growth moves the records. */
export class Records<T> {
  readonly words: Ints = new Ints();

  get length(): i32 {
    return this.words.length / <i32>(offsetof<T>() >> 2);
  }

  @operator('[]')
  get(index: i32): T {
    return changetype<T>(this.words.data + offsetof<T>() * <usize>index);
  }

  /** The new record's fields hold anything. */
  add(): T {
    return changetype<T>(this.words.extend(<i32>(offsetof<T>() >> 2)));
  }

  /** Keeps the first `length`. */
  truncate(length: i32 = 0): void {
    this.words.length = length * <i32>(offsetof<T>() >> 2);
  }

  zeros(length: i32): void {
    this.words.zeros(length * <i32>(offsetof<T>() >> 2));
  }
}
