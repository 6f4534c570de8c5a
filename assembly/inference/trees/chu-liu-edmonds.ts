// The best spanning tree by Chu-Liu-Edmonds, in Tarjan's order, which takes O(n²) on a dense graph: follow best
// heads until they close a cycle, contract it, and go on from there. A group of words takes the root only if it
// can take nothing else. That is an infinite price on the root's arcs, so one is used and no digits are lost.

import { Records } from '../../numeric/records';
import { Doubles, Ints } from '../../numeric/vector';
import { Arcs, TreeSearch } from './arcs';

enum Mark {
  Unseen,
  OnPath,
  Attached,
  /** An arc into a larger group enters through it. */
  Entered,
}

/** A word, or a contracted cycle. Words keep their numbers and cycles follow them. */
@unmanaged
@final
class Group {
  mark: i32;
  /** The word whose row of `gains` it uses. */
  row: i32;
  /** The cycle that it became part of, or 0. */
  cycle: i32;
  /** Its best arc. */
  head: i32;
  word: i32;
}

export class ChuLiuEdmonds extends TreeSearch {
  /** For each group and head: what the best arc between them gains, and the word that it leads to. */
  private readonly gains: Arcs = new Arcs();
  private readonly entries: Ints = new Ints();
  private readonly groups: Records<Group> = new Records<Group>();
  private readonly bestGains: Doubles = new Doubles();
  /** The outermost group of each word. */
  private readonly outermost: Ints = new Ints();
  private readonly path: Ints = new Ints();
  private groupCount: i32 = 0;
  private hasRoot: bool = false;

  run(scores: Arcs): f64 {
    const length = scores.length;
    this.start(scores);
    for (let word = 1; word <= length; word++) {
      if (this.groups[word].mark == Mark.Unseen && !this.attach(word)) return -Infinity;
    }
    for (let id = this.groupCount; id > 0; id--) {
      const group = this.groups[id];
      if (group.mark == Mark.Entered) continue;
      this.heads[group.word - 1] = group.head;
      for (let inner = group.word; inner != id; inner = this.groups[inner].cycle)
        this.groups[inner].mark = Mark.Entered;
    }
    return scores.total(this.heads);
  }

  private start(scores: Arcs): void {
    const length = scores.length;
    const gains = this.gains;
    gains.copy(scores);
    this.heads.resize(length);
    this.entries.resize(gains.values.length);
    this.groups.zeros(2 * (length + 1));
    this.bestGains.resize(2 * (length + 1));
    this.outermost.resize(length + 1);
    this.groupCount = length;
    this.hasRoot = false;
    for (let word = 1; word <= length; word++) {
      const entries = this.entries.at(gains.index(word, 0));
      for (let head = 0; head <= length; head += 4) v128.store(entries + 4 * head, i32x4.splat(word));
      gains.set(word, word, -Infinity);
      this.groups[word].row = word;
      this.outermost[word] = word;
    }
  }

  /** Follows best heads from a word to the root or to what hangs from it. False if there is no tree. */
  private attach(word: i32): bool {
    const path = this.path;
    path.length = 0;
    for (let id = word; ; ) {
      const group = this.groups[id];
      group.mark = Mark.OnPath;
      path.push(id);
      this.chooseHead(id);
      if (group.head == 0) {
        if (this.hasRoot || !(this.bestGains[id] > -Infinity)) return false;
        this.hasRoot = true;
        break;
      }
      id = this.outermost[group.head];
      if (this.groups[id].mark == Mark.Attached) break;
      if (this.groups[id].mark == Mark.OnPath) id = this.contract(id);
    }
    for (let i = 0; i < path.length; i++) this.groups[path[i]].mark = Mark.Attached;
    return true;
  }

  private chooseHead(id: i32): void {
    const group = this.groups[id];
    const row = this.gains.at(group.row, 0);
    let best = 0;
    let most: f64 = -Infinity;
    for (let head = 1, length = this.gains.length; head <= length; head++) {
      const gain = load<f64>(row + 8 * head);
      if (!(gain > most)) continue;
      most = gain;
      best = head;
    }
    group.head = best;
    group.word = this.entries[this.gains.index(group.row, best)];
    this.bestGains[id] = load<f64>(row + 8 * best);
  }

  /** Makes one group of the path from `first` to its end, and returns it. */
  private contract(first: i32): i32 {
    const gains = this.gains;
    const length = gains.length;
    const cycle = ++this.groupCount;
    const row = this.groups[first].row;
    const merged = gains.at(row, 0);
    const entries = this.entries.at(gains.index(row, 0));
    for (let head = 0, own = this.bestGains[first]; head <= length; head++)
      store<f64>(merged + 8 * head, load<f64>(merged + 8 * head) - own);
    this.groups[cycle].row = row;
    for (let id = 0; id != first; ) {
      id = this.path[--this.path.length];
      const member = this.groups[id];
      const from = gains.at(member.row, 0);
      const fromEntries = this.entries.at(gains.index(member.row, 0));
      member.cycle = cycle;
      for (let head = 0, own = this.bestGains[id]; id != first && head <= length; head++) {
        const gain = load<f64>(from + 8 * head) - own;
        const old = load<f64>(merged + 8 * head);
        const entry = select<usize>(fromEntries, entries, gain > old);
        store<i32>(entries + 4 * head, load<i32>(entry + 4 * head));
        v128.store64_lane(merged + 8 * head, f64x2.pmax(f64x2.splat(old), f64x2.splat(gain)), 0);
      }
    }
    for (let word = 1; word <= length; word++) {
      if (this.groups[this.outermost[word]].cycle != cycle) continue;
      this.outermost[word] = cycle;
      store<f64>(merged + 8 * word, -Infinity);
    }
    return cycle;
  }
}
