import { Ints } from './vector';

/** SplitMix64: integer arithmetic only, so every runtime draws the same numbers. */
export class Random {
  constructor(public state: u64) {}

  /** Uniform on 0 .. bound − 1. */
  below(bound: i32): i32 {
    this.state += 0x9e3779b97f4a7c15;
    let z = this.state;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return <i32>((((z ^ (z >> 31)) >> 32) * <u64>bound) >> 32);
  }

  shuffle(items: Ints): void {
    for (let i = items.length - 1; i > 0; i--) {
      const j = this.below(i + 1);
      const item = items[i];
      items[i] = items[j];
      items[j] = item;
    }
  }
}
