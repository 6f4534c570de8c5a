// Chu-Liu-Edmonds on lists, for a few arcs to each word. Every group of words takes its best head among the words, but
// for the one that gains most by the root. That gain is a price on the root's arcs at which each choice is the best, so
// the tree is the best of those with one root. Only the cycles that these choices close are contracted.

import { Records } from '../../numeric/records';
import { Doubles, Ints } from '../../numeric/vector';
import { TreeFactor } from './tree-factor';

const NONE = -1;

/** A word, or a contracted cycle. Words keep their numbers and cycles follow them. */
@unmanaged
@final
class Group {
  /** What `arc` gains, and how much more `rootArc` does. */
  gain: f64;
  rootLead: f64;
  /** Its best arc from a word, and its best from the root. */
  arc: i32;
  rootArc: i32;
  /** Its arcs are a stretch of `lists`. */
  start: i32;
  end: i32;
  /** The cycle that it became part of, or 0. */
  cycle: i32;
  /** The last walk that came by. In the end −1 if an arc into a larger group enters through it. */
  walk: i32;
}

export class SparseTreeFactor extends TreeFactor {
  private readonly groups: Records<Group> = new Records<Group>();
  /** The arcs into each word, and then those into each cycle; and beside each what it gains. */
  private readonly lists: Ints = new Ints();
  private readonly gains: Doubles = new Doubles();
  /** The outermost group of each word, and 0 for the root. */
  private readonly outermost: Ints = new Ints();
  /** For each head, its last place in `lists`. */
  private readonly places: Ints = new Ints();
  private groupCount: i32 = 0;
  /** The group that takes the root. */
  private top: i32 = 0;

  reset(): void {
    super.reset();
    const groups = this.groups;
    const words = this.arcs.words;
    const length = this.arcs.length;
    groups.zeros(2 * (length + 1));
    for (let arc = 0; arc < words.length; arc++) groups[words[arc]].end++;
    for (let word = 1, start = 0; word <= length; word++) {
      groups[word].start = start;
      start += groups[word].end;
      groups[word].end = groups[word].start;
    }
    this.lists.resize(words.length);
    for (let arc = 0; arc < words.length; arc++) this.lists[groups[words[arc]].end++] = arc;
    this.outermost.zeros(length + 1);
  }

  argmax(scores: usize, onLinks: Ints): f64 {
    const groups = this.groups;
    const length = this.arcs.length;
    const gains = this.gains.resize(this.size);
    this.lists.length = this.size;
    this.places.zeros(length + 1);
    for (let i = 0, lists = this.lists.data; i < this.size; i++)
      store<f64>(gains + 8 * i, load<f64>(scores + 8 * load<i32>(lists + 4 * i)));
    this.top = 0;
    this.groupCount = length;
    for (let word = 1; word <= length; word++) {
      this.outermost[word] = word;
      this.choose(word);
    }
    this.contractCycles();
    for (let id = this.groupCount; id > 0; id--) {
      if (groups[id].walk < 0) continue;
      const arc = id == this.top ? groups[id].rootArc : groups[id].arc;
      onLinks.push(arc);
      for (let inner = this.arcs.words[arc]; inner != id; inner = groups[inner].cycle)
        groups[inner].walk = -1;
    }
    return 0;
  }

  /** Finds a new group's best arcs, and whether it takes the root. */
  @inline
  private choose(id: i32): void {
    const group = this.groups[id];
    const heads = this.arcs.heads.data;
    const lists = this.lists.data;
    const gains = this.gains.data;
    let best = NONE;
    let root = NONE;
    let most: f64 = -Infinity;
    for (let i = group.start, end = group.end; i < end; i++) {
      if (load<i32>(heads + 4 * load<i32>(lists + 4 * i)) == 0) {
        root = i;
        continue;
      }
      const gain = load<f64>(gains + 8 * i);
      best = select<i32>(best, i, gain <= most && best != NONE);
      most = f64x2.extract_lane(f64x2.pmax(f64x2.splat(most), f64x2.splat(gain)), 0);
    }
    group.cycle = group.walk = 0;
    group.gain = most;
    group.arc = best == NONE ? NONE : this.lists[best];
    if (root == NONE) return;
    group.rootArc = this.lists[root];
    group.rootLead = best == NONE ? Infinity : this.gains[root] - most;
    if (this.top == 0 || best == NONE || group.rootLead > this.groups[this.top].rootLead) this.top = id;
  }

  /** Walks from each word along the best arcs, until it meets the top or an earlier walk to that. */
  private contractCycles(): void {
    const groups = this.groups;
    for (let word = 1, walk = 1, firstWalk = 1; word <= this.arcs.length; word++, walk++) {
      const top = this.top;
      for (let id = this.outermost[word]; id != this.top; ) {
        const group = groups[id];
        if (group.walk == walk) id = this.contract(id);
        else if (group.walk >= firstWalk) break;
        else {
          group.walk = walk;
          id = this.above(id);
        }
      }
      if (this.top == top) continue;
      // The earlier walks led to a group that has now left the root.
      firstWalk = walk + 1;
      word = 0;
    }
  }

  private above(id: i32): i32 {
    return this.outermost[this.arcs.heads[this.groups[id].arc]];
  }

  /** Makes one group of the cycle through `first`, with the best arc from each head outside, and returns it. */
  private contract(first: i32): i32 {
    const groups = this.groups;
    const outermost = this.outermost;
    const lists = this.lists;
    const gains = this.gains;
    const cycle = ++this.groupCount;
    const start = lists.length;
    for (let id = first; groups[id].cycle == 0; id = this.above(id)) groups[id].cycle = cycle;
    let id = first;
    do {
      const member = groups[id];
      for (let i = member.start; i < member.end; i++) {
        const arc = lists[i];
        const head = this.arcs.heads[arc];
        if (groups[outermost[head]].cycle == cycle) continue;
        const gain = gains[i] - member.gain;
        const place = this.places[head];
        if (place < start) {
          this.places[head] = lists.length;
          lists.push(arc);
          gains.push(gain);
        } else if (gain > gains[place]) {
          lists[place] = arc;
          gains[place] = gain;
        }
      }
      id = this.above(id);
    } while (id != first);
    for (let word = 1; word <= this.arcs.length; word++)
      outermost[word] = select<i32>(cycle, outermost[word], groups[outermost[word]].cycle == cycle);
    groups[cycle].start = start;
    groups[cycle].end = lists.length;
    this.choose(cycle);
    return cycle;
  }
}
