import { Arcs } from '../../inference/trees/arcs';
import { ChuLiuEdmonds } from '../../inference/trees/chu-liu-edmonds';
import { Packet } from '../../numeric/packet';
import { Ints } from '../../numeric/vector';

/** What is known of the heads of one sentence, if that is not its whole tree. */
export class KnownHeads {
  /** For each word from the first, how many heads are listed for it. With none it may have any. */
  readonly counts: Ints = new Ints();
  /** 0 for an arc that agrees, and otherwise −∞. */
  private readonly allowed: Arcs = new Arcs();
  private readonly search: ChuLiuEdmonds = new ChuLiuEdmonds();

  /** Reads a counted list of (word from 0, counted list of its only heads). */
  read(packet: Packet, length: i32): void {
    this.counts.zeros(length);
    this.allowed.reset(length, 0);
    for (let left = packet.int(); left > 0; left--) {
      const word = packet.int() + 1;
      this.counts[word - 1] = packet.int();
      for (let head = 0; head <= length; head++) this.allowed.set(word, head, -Infinity);
      for (let i = 0; i < this.counts[word - 1]; i++) this.allowed.set(word, packet.int(), 0);
    }
  }

  allows(word: i32, head: i32): bool {
    return head != word && this.allowed.get(word, head) == 0;
  }

  /** Whether some tree agrees, be it one whose arcs cross. */
  holdsTree(): bool {
    return isFinite(this.search.run(this.allowed));
  }

  /** Scores arcs so that the best tree agrees at the most words, and among equals has short arcs. */
  prefer(arcs: Arcs): void {
    const length = this.counts.length;
    arcs.reset(length, 0);
    for (let word = 1; word <= length; word++) {
      for (let head = 0; head <= length; head++) {
        const nearness = head == 0 || head == word ? 0 : 1 / <f64>abs(word - head);
        arcs.set(word, head, nearness + (this.allows(word, head) ? length + 1 : 0));
      }
    }
  }
}
