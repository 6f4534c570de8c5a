import { Heap } from '../../numeric/heap';
import { floatCount } from '../../numeric/memory';
import { Row } from '../../numeric/simd';
import { Doubles, Ints } from '../../numeric/vector';
import { DETOUR_WORDS, Detour } from '../shared/detour';
import { Trellis } from './trellis';
import { Viterbi } from './viterbi';

/**
 * The n best paths through a trellis. Each path but the best is a detour of exactly one other, at a position
 * before that one's own detour: it follows its parent after there, and is the best one before. A path that is
 * taken queues only its best detour and its parent's next, so after one Viterbi pass each costs length × labels
 * in time and its length in memory.
 */
export class NBest {
  private readonly viterbi: Viterbi = new Viterbi();
  private readonly detours: Ints = new Ints();
  private readonly queue: Heap = new Heap();
  /** For each path taken: how much less than the best it scores, and the position of its detour. */
  private readonly losses: Doubles = new Doubles();
  private readonly positions: Ints = new Ints();

  /**
   * Lists up to `n` paths, best first and starting with Viterbi's, and their scores. Returns the best score,
   * which is not finite if there is no path.
   */
  run(trellis: Trellis, n: i32, paths: Ints, scores: Doubles): f64 {
    const length = trellis.length;
    paths.length = scores.length = this.detours.length = this.losses.length = this.positions.length = 0;
    this.queue.clear();
    const best = this.viterbi.run(trellis);
    if (!isFinite(best) || n == 0) return best;
    paths.append(this.viterbi.path.data, length);
    scores.push(trellis.score(paths.data));
    this.losses.push(0);
    this.positions.push(length);
    if (n > 1) this.queueDetour(trellis, paths, 0, -1, 0, 0);
    for (let taken = 1; taken < n && !this.queue.isEmpty; taken++) {
      const detour = changetype<Detour>(this.detours.at(this.queue.pop()));
      const parent = detour.parent;
      paths.resize(floatCount(<i64>(taken + 1) * length));
      const path = paths.at(taken * length);
      memory.copy(path, paths.at(parent * length), Row.bytes(length));
      this.viterbi.traceBack(trellis, path, detour.position, detour.choice);
      // Rounding in the search must not leave the scores out of order.
      scores.push(min(scores[taken - 1], trellis.score(path)));
      this.losses.push(this.losses[parent] + detour.loss);
      this.positions.push(detour.position);
      if (taken + 1 == n) break;
      this.queueDetour(trellis, paths, parent, detour.loss, detour.position, detour.choice);
      this.queueDetour(trellis, paths, taken, -1, 0, 0);
    }
    return best;
  }

  /** Queues the parent's first detour after the given one, in the order of (loss, position, label). */
  private queueDetour(
    trellis: Trellis,
    paths: Ints,
    parent: i32,
    lastLoss: f64,
    lastPosition: i32,
    lastLabel: i32,
  ): void {
    const first = parent * trellis.length;
    let least: f64 = Infinity;
    let bestPosition = 0;
    let bestLabel = 0;
    for (let position = 0, end = this.positions[parent]; position < end; position++) {
      const own = paths[first + position];
      const next = position + 1 < trellis.length ? paths[first + position + 1] : -1;
      const top = <f64>this.viterbi.through(trellis, position, own, next);
      for (let label = 0; label < trellis.labels; label++) {
        const loss = top - this.viterbi.through(trellis, position, label, next);
        if (!(loss < least) || loss < lastLoss || label == own) continue;
        const isEarlier = position < lastPosition || (position == lastPosition && label <= lastLabel);
        if (loss == lastLoss && isEarlier) continue;
        least = loss;
        bestPosition = position;
        bestLabel = label;
      }
    }
    if (least == Infinity) return;
    this.queue.push(this.losses[parent] + least, this.detours.length);
    const detour = changetype<Detour>(this.detours.extend(DETOUR_WORDS));
    detour.loss = least;
    detour.parent = parent;
    detour.position = bestPosition;
    detour.choice = bestLabel;
  }
}
