import { Heap } from '../../numeric/heap';
import { Records } from '../../numeric/records';

/** An output that leaves the one of rank `parent` by making another `choice` at `position`. */
@unmanaged
@final
class Sidetrack {
  /** How much less than its parent it scores. */
  loss: f64;
  parent: i32;
  position: i32;
  choice: i32;
}

/**
 * The queue of an n-best search after Eppstein, in which each output but the best is a sidetrack of exactly one other.
 * An output's sidetracks are queued one at a time, in the order of (loss, position, choice): `seek`, `offer` each, `push`.
 */
export class Sidetracks extends Records<Sidetrack> {
  readonly queue: Heap = new Heap();
  private sought: Sidetrack = changetype<Sidetrack>(0);
  private previous: Sidetrack = changetype<Sidetrack>(0);

  /** Record 0 comes before every sidetrack. */
  clear(): void {
    this.queue.clear();
    this.zeros(1);
    this[0].loss = -1;
  }

  /** Looks for the parent's first sidetrack after the one with the index `previous`. */
  seek(parent: i32, previous: i32): void {
    this.sought = this.add();
    this.sought.loss = Infinity;
    this.sought.parent = parent;
    this.previous = this[previous];
  }

  @inline
  offer(loss: f64, position: i32, choice: i32): void {
    const sought = this.sought;
    const previous = this.previous;
    if (!(loss < sought.loss) || loss < previous.loss) return;
    const isEarlier =
      position < previous.position || (position == previous.position && choice <= previous.choice);
    if (loss == previous.loss && isEarlier) return;
    sought.loss = loss;
    sought.position = position;
    sought.choice = choice;
  }

  /** Queues what was found, if anything. `parentLoss` is how far its parent scores below any one fixed level. */
  push(parentLoss: f64): void {
    if (this.sought.loss < Infinity) this.queue.push(parentLoss + this.sought.loss, this.length - 1);
  }
}
