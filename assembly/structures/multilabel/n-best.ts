import { Sidetrack, SidetrackRanking } from '../../inference/shared/sidetracks';
import { Heap } from '../../numeric/heap';
import { floatCount } from '../../numeric/memory';
import { Row } from '../../numeric/simd';
import { Doubles, Ints } from '../../numeric/vector';
import { LabelSetDecoder } from './decoder';

/**
 * The n best sets of independent labels. Changing a label costs the size of its score. A sidetrack changes one more label,
 * and its position, which is past its parent's, is that label's rank by cost, from 1.
 */
export class NBestSets extends SidetrackRanking {
  /** Labels are sorted only as far as they are needed. */
  private readonly unsorted: Heap = new Heap();
  private readonly sorted: Ints = new Ints();
  private readonly costs: Doubles = new Doubles();
  private sets!: Ints;
  private words: i32 = 0;

  /** Lists them after the best, which `sets` holds, and returns how much less each scores. `absences` may be 0. */
  run(scores: usize, absences: usize, labels: i32, n: i32, sets: Ints): Doubles {
    this.sets = sets;
    this.words = sets.length;
    this.unsorted.clear();
    this.sorted.length = this.costs.length = 0;
    for (let label = 0; label < labels; label++) {
      this.costs.push(abs(Row.get(scores, label) - (absences == 0 ? 0 : Row.get(absences, label))));
      if (isFinite(this.costs[label])) this.unsorted.push(this.costs[label], label);
    }
    this.listRest(n, 0);
    return this.losses;
  }

  protected follow(sidetrack: Sidetrack): void {
    const start = this.sets.length;
    this.sets.resize(floatCount(<i64>start + this.words));
    memory.copy(this.sets.at(start), this.sets.at(sidetrack.parent * this.words), Row.bytes(this.words));
    LabelSetDecoder.flip(this.sets.at(start), sidetrack.choice);
  }

  /** They come in order of cost, so only the next need be offered. */
  protected offerAll(_rank: i32, own: i32): void {
    const passed = max(own, this.previous.position);
    if (passed == this.sorted.length && !this.unsorted.isEmpty) this.sorted.push(this.unsorted.pop());
    if (passed < this.sorted.length)
      this.offer(this.costs[this.sorted[passed]], passed + 1, this.sorted[passed]);
  }
}
