import { Row } from '../../numeric/simd';
import { Doubles, Ints } from '../../numeric/vector';
import { Sidetrack, SidetrackRanking } from '../shared/sidetracks';
import { Trellis } from './trellis';
import { Viterbi } from './viterbi';

/**
 * The n best paths through a trellis. A path follows its parent after its sidetrack, which comes before the parent's
 * own, and is the best one up to there. After one Viterbi pass each costs length × labels in time and its length in memory.
 */
export class NBest extends SidetrackRanking {
  private readonly viterbi: Viterbi = new Viterbi();
  private trellis!: Trellis;
  private paths!: Ints;

  /**
   * Lists up to `n` paths, best first and starting with Viterbi's, and their scores. Returns the best score,
   * which is not finite if there is no path.
   */
  run(trellis: Trellis, n: i32, paths: Ints, scores: Doubles): f64 {
    this.trellis = trellis;
    this.paths = paths;
    paths.length = scores.length = 0;
    const best = this.viterbi.run(trellis);
    if (!isFinite(best) || n == 0) return best;
    paths.copy(this.viterbi.path);
    this.listRest(n, trellis.length);
    for (let rank = 0, score: f64 = Infinity; rank < this.losses.length; rank++) {
      // Rounding in the search must not leave the scores out of order.
      score = min(score, trellis.score(paths.at(rank * trellis.length)));
      scores.push(score);
    }
    return best;
  }

  protected follow(sidetrack: Sidetrack): void {
    const length = this.trellis.length;
    const path = this.paths.extend(length);
    memory.copy(path, this.paths.at(sidetrack.parent * length), Row.bytes(length));
    this.viterbi.traceBack(this.trellis, path, sidetrack.position, sidetrack.choice);
  }

  protected offerAll(rank: i32, end: i32): void {
    const trellis = this.trellis;
    const first = rank * trellis.length;
    for (let position = 0; position < end; position++) {
      const own = this.paths[first + position];
      const next = position + 1 < trellis.length ? this.paths[first + position + 1] : -1;
      const top = <f64>this.viterbi.through(trellis, position, own, next);
      for (let label = 0; label < trellis.labels; label++)
        if (label != own)
          this.offer(top - this.viterbi.through(trellis, position, label, next), position, label);
    }
  }
}
