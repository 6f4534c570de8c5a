import { Heap } from '../../numeric/heap';
import { Records } from '../../numeric/records';
import { Doubles, Ints } from '../../numeric/vector';

/** An output that leaves the one of rank `parent` by making another `choice` at `position`. */
@unmanaged
@final
export class Sidetrack {
  /** How much less than its parent it scores. */
  loss: f64;
  parent: i32;
  position: i32;
  choice: i32;
}

/**
 * An n-best search after Eppstein, in which each output but the best is a sidetrack of exactly one other. An output that
 * is listed queues only its best sidetrack and its parent's next, in the order of (loss, position, choice).
 */
export abstract class SidetrackRanking {
  private readonly sidetracks: Records<Sidetrack> = new Records<Sidetrack>();
  private readonly queue: Heap = new Heap();
  /** For each output listed: how much less than the best it scores, and the position of its own sidetrack. */
  protected readonly losses: Doubles = new Doubles();
  private readonly positions: Ints = new Ints();
  private sought: Sidetrack = changetype<Sidetrack>(0);
  /** The sidetrack that the one sought must come after. */
  protected previous: Sidetrack = changetype<Sidetrack>(0);

  /** Lists the output that takes this sidetrack. */
  protected abstract follow(sidetrack: Sidetrack): void;
  /** Calls `offer` for each sidetrack of a listed output, whose own is at the position `own`. */
  protected abstract offerAll(rank: i32, own: i32): void;

  /** Once the best output is listed, goes on until there are `n`. That one's own sidetrack counts as at `origin`. */
  protected listRest(n: i32, origin: i32): void {
    this.queue.clear();
    this.losses.zeros(1);
    this.positions.length = 0;
    this.positions.push(origin);
    // Record 0 comes before every sidetrack.
    this.sidetracks.zeros(1);
    this.sidetracks[0].loss = -1;
    for (let rank = 0, index = 0; rank + 1 < n; rank++) {
      if (rank > 0) this.queueNext(this.sidetracks[index].parent, index);
      this.queueNext(rank, 0);
      if (this.queue.isEmpty) return;
      index = this.queue.pop();
      const sidetrack = this.sidetracks[index];
      this.losses.push(this.losses[sidetrack.parent] + sidetrack.loss);
      this.positions.push(sidetrack.position);
      this.follow(sidetrack);
    }
  }

  /** Queues the parent's first sidetrack after the one with the index `previous`. */
  private queueNext(parent: i32, previous: i32): void {
    this.sought = this.sidetracks.add();
    this.sought.loss = Infinity;
    this.sought.parent = parent;
    this.previous = this.sidetracks[previous];
    this.offerAll(parent, this.positions[parent]);
    if (this.sought.loss < Infinity)
      this.queue.push(this.losses[parent] + this.sought.loss, this.sidetracks.length - 1);
  }

  @inline
  protected offer(loss: f64, position: i32, choice: i32): void {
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
}
