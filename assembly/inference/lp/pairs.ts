import { Row } from '../../numeric/simd';

/**
 * An edge's active pairs: a count, then for each pair two vertices and a weight. The second end's vertices start at
 * the stride. Pairs are in peeling order: the `leaf` of one is in no later pair.
 */
export class Pairs {
  /** Room for a spanning tree and one pair more. */
  static words(labels: i32): i32 {
    return 1 + 4 * labels;
  }

  static count(pairs: usize): i32 {
    return load<i32>(pairs);
  }

  static at(pairs: usize, index: i32): usize {
    return pairs + 4 + ((<usize>index) << 3);
  }

  static end(pairs: usize): usize {
    return Pairs.at(pairs, Pairs.count(pairs));
  }

  static leaf(pair: usize): i32 {
    return load<u16>(pair);
  }

  static parent(pair: usize): i32 {
    return load<u16>(pair, 2);
  }

  /** Its vertex at the edge's first end, and that at the second. */
  static first(pair: usize): i32 {
    return min(Pairs.leaf(pair), Pairs.parent(pair));
  }

  static second(pair: usize): i32 {
    return max(Pairs.leaf(pair), Pairs.parent(pair));
  }

  static weight(pair: usize): f32 {
    return load<f32>(pair, 4);
  }

  @inline
  static setWeight(pair: usize, weight: f32): void {
    store<f32>(pair, weight, 4);
  }

  @inline
  static add(pairs: usize, leaf: i32, parent: i32, weight: f32): void {
    const pair = Pairs.end(pairs);
    store<i32>(pair, leaf | (parent << 16));
    Pairs.setWeight(pair, weight);
    store<i32>(pairs, Pairs.count(pairs) + 1);
  }

  static remove(pairs: usize, pair: usize): void {
    store<i32>(pairs, Pairs.count(pairs) - 1);
    for (const end = Pairs.end(pairs); pair < end; pair += 8) store<u64>(pair, load<u64>(pair, 8));
  }

  /** Returns the bytes copied. */
  static copy(target: usize, source: usize): usize {
    const bytes = Pairs.end(source) - source;
    store<i32>(target, Pairs.count(source));
    for (let at: usize = 4; at < bytes; at += 8) store<u64>(target + at, load<u64>(source + at));
    return bytes;
  }

  /** Writes the marginals of both ends side by side, `width` items in all. */
  @inline
  static writeMarginals(pairs: usize, marginals: usize, width: i32): void {
    Row.fill(marginals, 0, width);
    for (let pair = Pairs.at(pairs, 0), end = Pairs.end(pairs); pair < end; pair += 8) {
      Row.bump(marginals, Pairs.leaf(pair), Pairs.weight(pair));
      Row.bump(marginals, Pairs.parent(pair), Pairs.weight(pair));
    }
  }
}
