import { List, Table } from '../../../features/weights/table';
import { Weights } from '../../../features/weights/weights';
import { Ints } from '../../../numeric/vector';

/** Where the weights of outgrown lists went, so that a slot that was noted earlier can still be found. */
export class MovedLists {
  /** For each quad of slots: 0, or where the quad is in a longer list, or minus the start of its dense row. */
  private readonly targets: Ints = new Ints();
  /** A bit for each quad, set if it has a target. Unlike the targets, these stay in the cache. */
  private readonly flags: Ints = new Ints();

  constructor(private readonly weights: Weights) {
    weights.reusesLists = false;
  }

  /** `Table.reserve`, which notes any move. */
  reserve(table: Table, row: i32, state: i32): i32 {
    const old = table.handles[row];
    const slot = table.reserve(row, state);
    const handle = table.handles[row];
    if (old >= 0 || handle == old) return slot;
    this.targets.padTo(this.weights.size >> 2);
    this.flags.padTo((this.weights.size >> 7) + 1);
    for (let i = 0; i < List.capacity(old); i += 4) {
      const quad = (List.slot(old) + i) >> 2;
      this.targets[quad] = handle > 0 ? -handle : List.slot(handle) + i;
      this.flags[quad >> 5] |= 1 << (quad & 31);
    }
    return slot;
  }

  @inline
  hasMoved(slot: i32): bool {
    return slot >> 7 < this.flags.length && ((this.flags[slot >> 7] >> ((slot >> 2) & 31)) & 1) != 0;
  }

  follow(slot: i32): i32 {
    while (this.hasMoved(slot)) {
      const target = this.targets[slot >> 2];
      slot = target > 0 ? target + (slot & 3) : this.weights.states[slot] - target;
    }
    return slot;
  }
}
