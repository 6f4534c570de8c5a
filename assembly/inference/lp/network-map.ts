import { Ints } from '../../numeric/vector';
import { Network } from '../network/network';
import { FractionalPart } from './fractional-part';
import { NetworkLp } from './network-lp';
import { Pairs } from './pairs';
import { SequentialMessages } from './sequential-messages';

/** On a grid, TRW-S needs a few sweeps for each node along a side. */
const SWEEPS_PER_SIDE: f64 = 4;
/** The fractional part is solved at most so often, with at most so many entries in its tables. */
const ROUNDS = 16;
const MOST_ENTRIES = <f64>(1 << 24);
/** So many entries take as long as an update of a small factor. */
const ENTRIES_PER_UPDATE: f64 = 16;
/** A term joins that part if it is slack by this share of the gap that is allowed. */
const SLACK_SHARE: f64 = 1 / <f64>64;

/** The relaxation for one network that is solved once, from cold. It must suit `SequentialMessages`. */
export class NetworkMap extends NetworkLp {
  private readonly decoded: Ints = new Ints();

  solveOnce(network: Network): void {
    this.solve(network);
    // Where the LP says little, that is better than its rounding.
    if (!this.isProved) this.consider(this.decoded);
  }

  /** After `solveOnce`, may improve `labelling`, lower `bound` to one on labellings alone, and set `isProved`. */
  solveFractionalPart(budget: f64): void {
    const part = new FractionalPart(this.network, this.links, this.multipliers.data, this.point.soleLabels);
    const maxEntries = min(MOST_ENTRIES, (ENTRIES_PER_UPDATE * budget) / ROUNDS);
    for (let round = 0; round < ROUNDS && !this.isProved && !this.isLate(); round++) {
      if (!part.solve(maxEntries, SLACK_SHARE * this.allowance(this.bound))) return;
      this.consider(part.labelling);
      this.bound = min(this.bound, part.bound);
      this.isProved = this.isBeaten(this.bound);
    }
  }

  /** Passes messages until as many sweeps again, at the last one's gain, would not make up the tolerance. */
  protected prepare(network: Network): void {
    super.prepare(network);
    const messages = new SequentialMessages(network, this.links, this.multipliers.data);
    const most = min(this.maxIterations, <i32>(SWEEPS_PER_SIDE * Math.sqrt(network.nodeCount)));
    for (let sweeps = 1, last = Infinity; sweeps <= most && !this.isLate(); sweeps++) {
      const bound = messages.sweep();
      if (!(sweeps * (last - bound) > this.relativeTolerance * abs(bound + this.offset))) break;
      last = bound;
    }
    const decoded = this.decoded;
    decoded.zeros(network.nodeCount);
    messages.decode(decoded);
    for (let edge = 0; edge < network.edgeCount; edge++)
      Pairs.add(
        this.pairsOf(edge),
        decoded[network.first(edge)],
        this.stride + decoded[network.second(edge)],
        1,
      );
  }

  private consider(labelling: Ints): void {
    const score = this.network.score(labelling.data);
    if (!(score > this.labellingScore)) return;
    this.labellingScore = score;
    this.labelling.copy(labelling);
  }
}
