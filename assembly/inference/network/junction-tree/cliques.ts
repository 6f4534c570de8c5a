// How a junction tree is laid out in memory.

import { Row } from '../../../numeric/simd';

/**
 * A node with the neighbours that it had left when it was eliminated, which are its separator. Its table has an axis for
 * each, the node's own first and slowest, and the others in the order of their elimination.
 */
@unmanaged
@final
export class Clique {
  node: i32;
  /** How many nodes the separator has. */
  width: i32;
  /** Where the plan lists them: each as the node, and the arc to it from `node` or −1 if no edge joins them. */
  members: i32;
  /** Where its table begins among all the entries. */
  offset: i32;
  /** How many entries it has for each label of its node: labels^width. */
  slab: i32;
  /** The later clique that holds the separator, or −1 if that is empty. */
  parent: i32;
  /** A bit for each axis of the parent, set if the separator has it. */
  axes: i32;
}

export const CLIQUE_WORDS = 7;

/** A plan, in place: these three words, a clique for each node, `Links.repeats`, and the cliques' members. */
@unmanaged
@final
export class Cliques {
  count: i32;
  entries: i32;
  largestSlab: i32;

  at(index: i32): Clique {
    return changetype<Clique>(changetype<usize>(this) + Row.bytes(3 + index * CLIQUE_WORDS));
  }

  get repeats(): usize {
    return changetype<usize>(this.at(this.count));
  }

  member(clique: Clique, index: i32): i32 {
    return load<i32>(changetype<usize>(this) + Row.bytes(clique.members + 2 * index));
  }

  arc(clique: Clique, index: i32): i32 {
    return load<i32>(changetype<usize>(this) + Row.bytes(clique.members + 2 * index), 4);
  }
}
