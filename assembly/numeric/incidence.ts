import { Ints } from './vector';

/** For each key, the places in a list that hold it: `places` from `starts[key]` up to `starts[key + 1]`. */
export class Incidence {
  readonly starts: Ints = new Ints();
  readonly places: Ints = new Ints();

  /** `list` is `length` i32, each below `keyCount`. */
  index(list: usize, length: i32, keyCount: i32): void {
    const starts = this.starts;
    starts.zeros(keyCount + 2);
    this.places.resize(length);
    for (let place = 0; place < length; place++) starts[load<i32>(list + 4 * place) + 2] += 1;
    for (let key = 2; key < keyCount + 2; key++) starts[key] += starts[key - 1];
    for (let place = 0; place < length; place++) {
      const next = load<i32>(list + 4 * place) + 1;
      this.places[starts[next]] = place;
      starts[next] += 1;
    }
    starts.length--;
  }

  degree(key: i32): i32 {
    return this.starts[key + 1] - this.starts[key];
  }
}
