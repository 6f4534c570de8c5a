import { floatCount } from '../../numeric/memory';
import { Row } from '../../numeric/simd';
import { Doubles, Ints } from '../../numeric/vector';
import { Sidetracks } from '../shared/sidetracks';
import { Trellis } from './trellis';
import { Viterbi } from './viterbi';

/**
 * The n best paths through a trellis. Each path but the best is a sidetrack of exactly one other, at a position
 * before that one's own sidetrack: it follows its parent after there, and is the best one before. A path that is
 * taken queues only its best sidetrack and its parent's next, so after one Viterbi pass each costs length × labels
 * in time and its length in memory.
 */
export class NBest {
  private readonly viterbi: Viterbi = new Viterbi();
  private readonly sidetracks: Sidetracks = new Sidetracks();
  /** For each path taken: how much less than the best it scores, and the position of its sidetrack. */
  private readonly losses: Doubles = new Doubles();
  private readonly positions: Ints = new Ints();

  /**
   * Lists up to `n` paths, best first and starting with Viterbi's, and their scores. Returns the best score,
   * which is not finite if there is no path.
   */
  run(trellis: Trellis, n: i32, paths: Ints, scores: Doubles): f64 {
    const length = trellis.length;
    paths.length = scores.length = this.losses.length = this.positions.length = 0;
    this.sidetracks.clear();
    const best = this.viterbi.run(trellis);
    if (!isFinite(best) || n == 0) return best;
    paths.append(this.viterbi.path.data, length);
    scores.push(trellis.score(paths.data));
    this.losses.push(0);
    this.positions.push(length);
    if (n > 1) this.queueSidetrack(trellis, paths, 0, 0);
    for (let taken = 1; taken < n && !this.sidetracks.queue.isEmpty; taken++) {
      const index = this.sidetracks.queue.pop();
      const sidetrack = this.sidetracks[index];
      const parent = sidetrack.parent;
      paths.resize(floatCount(<i64>(taken + 1) * length));
      const path = paths.at(taken * length);
      memory.copy(path, paths.at(parent * length), Row.bytes(length));
      this.viterbi.traceBack(trellis, path, sidetrack.position, sidetrack.choice);
      // Rounding in the search must not leave the scores out of order.
      scores.push(min(scores[taken - 1], trellis.score(path)));
      this.losses.push(this.losses[parent] + sidetrack.loss);
      this.positions.push(sidetrack.position);
      if (taken + 1 == n) break;
      this.queueSidetrack(trellis, paths, parent, index);
      this.queueSidetrack(trellis, paths, taken, 0);
    }
    return best;
  }

  private queueSidetrack(trellis: Trellis, paths: Ints, parent: i32, previous: i32): void {
    const sidetracks = this.sidetracks;
    const first = parent * trellis.length;
    sidetracks.seek(parent, previous);
    for (let position = 0, end = this.positions[parent]; position < end; position++) {
      const own = paths[first + position];
      const next = position + 1 < trellis.length ? paths[first + position + 1] : -1;
      const top = <f64>this.viterbi.through(trellis, position, own, next);
      for (let label = 0; label < trellis.labels; label++)
        if (label != own)
          sidetracks.offer(top - this.viterbi.through(trellis, position, label, next), position, label);
    }
    sidetracks.push(this.losses[parent]);
  }
}
