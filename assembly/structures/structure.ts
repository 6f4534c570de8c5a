import { Parts } from '../features/parts';
import { Packet } from '../numeric/packet';
import { Doubles, Ints } from '../numeric/vector';

/**
 * The seam to an output space. A structure sees only `scores`, a dense vector over one example's parts, which
 * it leaves as it is unless a method says otherwise. z* is the example's true output and ℓ its loss.
 */
export abstract class Structure {
  /** Reads the true output of every example in the store. */
  abstract readTargets(packet: Packet): void;
  /** Lists z*. */
  abstract target(example: i32, parts: Parts): void;
  /**
   * Finds the z that maximises its score plus `lossScale` times its loss, and lists z* − z, in pieces, with the loss of
   * z. Returns an upper bound on how far that maximum lies above the score of z*. A structure that can
   * split may put nodes right again so that no piece has more than `longestPiece`; that voids the bound.
   */
  abstract violate(example: i32, scores: usize, lossScale: f32, difference: Parts, longestPiece: i32): f64;
  /** scores += scale·ℓ */
  abstract addLoss(example: i32, scores: usize, scale: f32): void;
  /** Writes the expectation of z under p(z) ∝ exp(score), a dense vector over the parts, and returns log Z. */
  abstract marginals(example: i32, scores: usize, marginals: usize): f64;
  /** Encodes the best output for the host and returns its score, which is not finite if there is none. */
  abstract decode(example: i32, scores: usize, output: Ints): f64;
  /** Encodes up to `n` best outputs, all at one length, and lists their scores. Returns as `decode` does. */
  abstract nBest(example: i32, scores: usize, n: i32, outputs: Ints, outputScores: Doubles): f64;
  /** Reads constraints on this one example, and writes −∞ over the scores of the parts that they forbid. */
  abstract constrain(example: i32, scores: usize, packet: Packet): void;
  /** Reads what no prediction may ever contain. */
  abstract readRules(packet: Packet): void;
  /** Writes −∞ over the scores of the parts that the rules forbid. */
  abstract applyRules(example: i32, scores: usize): void;

  /** log Z alone, which may be quicker. `scratch` is as long as `scores`. */
  logZ(example: i32, scores: usize, scratch: usize): f64 {
    return this.marginals(example, scores, scratch);
  }
}
