import { Store } from '../features/store/store';
import { Packet } from '../numeric/packet';
import { Doubles, Ints } from '../numeric/vector';

/**
 * The predict half of a structure. It sees only `scores`, a dense vector over one example's parts, which it leaves as it
 * is unless a method says otherwise. An output z has 1 for each of its parts. The methods with an empty default are
 * optional: the host refuses, by name, whatever would need a missing one.
 */
export abstract class Decoder {
  constructor(readonly store: Store) {}

  /** Encodes the best output for the host and returns its score, which is not finite if there is none. */
  abstract decode(example: i32, scores: usize, output: Ints): f64;

  /** Writes the expectation of z under p(z) ∝ exp(score), a dense vector over the parts, and returns log Z. */
  marginals(_example: i32, _scores: usize, _marginals: usize): f64 {
    return NaN;
  }

  /** log Z alone, which may be quicker. `scratch` is as long as `scores`. */
  logZ(example: i32, scores: usize, scratch: usize): f64 {
    return this.marginals(example, scores, scratch);
  }

  /** Encodes up to `n` best outputs, all at one length, and lists their scores. Returns as `decode` does. */
  nBest(_example: i32, _scores: usize, _n: i32, _outputs: Ints, _outputScores: Doubles): f64 {
    return NaN;
  }

  /** Reads constraints on this one example, and writes −∞ over the scores of the parts that they forbid. */
  constrain(_example: i32, _scores: usize, _packet: Packet): void {}

  /** Reads what no prediction may ever contain. */
  readRules(_packet: Packet): void {}

  /** Writes −∞ over the scores of the parts that the rules forbid. */
  applyRules(_example: i32, _scores: usize): void {}
}
