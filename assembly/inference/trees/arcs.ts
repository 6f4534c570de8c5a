import { Doubles, Ints } from '../../numeric/vector';

/** A number for each word of a sentence and each head that it could have. Words count from 1, and head 0 is the root. */
export class Arcs {
  length: i32 = 0;
  readonly values: Doubles = new Doubles();

  index(word: i32, head: i32): i32 {
    return word * (this.length + 1) + head;
  }

  at(word: i32, head: i32): usize {
    return this.values.at(this.index(word, head));
  }

  get(word: i32, head: i32): f64 {
    return load<f64>(this.at(word, head));
  }

  @inline
  set(word: i32, head: i32, value: f64): void {
    store<f64>(this.at(word, head), value);
  }

  reset(length: i32, value: f64): void {
    const size = (length + 1) * (length + 1);
    const data = this.values.resize(size);
    this.length = length;
    for (let i = 0; i < size; i += 2) v128.store(data + 8 * i, f64x2.splat(value));
  }

  copy(other: Arcs): void {
    this.length = other.length;
    this.values.copy(other.values);
  }

  /** The sum over a tree. Item 0 of `heads` is the head of word 1. */
  total(heads: Ints): f64 {
    let sum: f64 = 0;
    for (let word = 1; word <= this.length; word++) sum += this.get(word, heads[word - 1]);
    return sum;
  }
}

/** Finds the best tree in which exactly one word hangs from the root. −∞ forbids an arc. */
export abstract class TreeSearch {
  /** The result: item 0 is the head of word 1. */
  readonly heads: Ints = new Ints();

  /** Returns the tree's score. If that is not finite, `heads` means nothing. */
  abstract run(scores: Arcs): f64;
}

/** Sums over the trees in which exactly one word hangs from the root. */
export abstract class TreeSum {
  /** Returns log Σ exp(score). Unless `marginals` is null, it gets the probability of each arc. */
  abstract run(scores: Arcs, marginals: Arcs | null): f64;
}

/** A term this far below the largest, in logs, changes no f64 sum. */
export const NEGLIGIBLE: f64 = -37;
