import { Vector } from '../../../numeric/vector';

@unmanaged
@final
class Entry {
  slot: i32;
  /** The entry is free unless this is the present sum's. */
  stamp: i32;
  value: f64;
}

/** Σ rate·value² over a sparse vector that comes in terms, several of which may have one slot. */
export class SquareSum {
  total: f64 = 0;
  private readonly entries: Vector<v128> = new Vector<v128>();
  private shift: i32 = 0;
  private stamp: i32 = 0;

  /** For at most `count` terms. */
  begin(count: i32): void {
    this.shift = clz(4 * count + 1);
    if (++this.stamp == 0) this.entries.length = 0;
    this.stamp = max(1, this.stamp);
    this.entries.padTo(1 << (32 - this.shift));
    this.total = 0;
  }

  @inline
  add(slot: i32, value: f64, rate: f32): void {
    const stamp = this.stamp;
    let hash = <u32>slot * 0x9e3779b1;
    let entry = changetype<Entry>(this.entries.at(hash >> this.shift));
    while (i32(entry.stamp == stamp) & i32(entry.slot != slot)) {
      hash += 1 << this.shift;
      entry = changetype<Entry>(this.entries.at(hash >> this.shift));
    }
    const before = reinterpret<f64>(reinterpret<i64>(entry.value) & -i64(entry.stamp == stamp));
    entry.slot = slot;
    entry.stamp = stamp;
    entry.value = before + value;
    this.total += rate * value * (2 * before + value);
  }
}
