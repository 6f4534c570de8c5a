import { Parts } from '../features/store/parts';
import { Store } from '../features/store/store';
import { Archive } from '../numeric/archive';
import { Packet } from '../numeric/packet';
import { Doubles, Ints } from '../numeric/vector';
import { Polytope } from './polytope';
import { CostLayers } from './shared/cost-layers';

/** What outputs there are, if each example is one site. */
export enum LoneSite {
  /** Examples may have several sites. */
  None,
  /** Each state is an output. */
  OneState,
  /** Each set of states is one. */
  AnyStates,
}

/**
 * The seam to an output space. A structure sees only `scores`, a dense vector over one example's parts, which
 * it leaves as it is unless a method says otherwise. z* is the example's true output, and z has the loss ℓᵀ(z − z*).
 * The methods with an empty default are optional: the host refuses, by name, whatever would need a missing one.
 */
export abstract class Structure {
  /** The relative duality gap at the last certificate. Iterative inference need only be well within it. */
  gap: f64 = 1;
  loneSite: LoneSite = LoneSite.None;
  readonly layers: CostLayers = new CostLayers();

  constructor(protected readonly store: Store) {}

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
  /** Encodes the best output for the host and returns its score, which is not finite if there is none. */
  abstract decode(example: i32, scores: usize, output: Ints): f64;

  /** The loss of giving every node the commonest label, or NaN if there is no such output. */
  commonestLoss(_example: i32): f64 {
    return NaN;
  }

  /** How many places the pieces of the example's differences may span. */
  placeCount(example: i32): i32 {
    return this.store.nodeCount(example) + 1;
  }

  /** Writes the expectation of z under p(z) ∝ exp(score), a dense vector over the parts, and returns log Z. */
  marginals(_example: i32, _scores: usize, _marginals: usize): f64 {
    return NaN;
  }

  /** log Z alone, which may be quicker. `scratch` is as long as `scores`. */
  logZ(example: i32, scores: usize, scratch: usize): f64 {
    return this.marginals(example, scores, scratch);
  }

  /** Gives this score to the parts that an output can gain without losing another, such as the labels of a set. */
  scoreOptionalParts(_example: i32, _scores: usize, _score: f32): void {}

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

  /** As `addLoss`, for a loss that is 0 at z* alone. */
  addDistance(example: i32, scores: usize, scale: f32): void {
    this.addLoss(example, scores, scale);
  }

  /** Makes z* the output that `decode` encoded so. */
  retarget(_example: i32, _output: Ints): void {}

  /** Carries what inference keeps of an example from one visit to the next, such as a warm start. */
  transfer(_example: i32, _archive: Archive): void {}

  /** Fills an empty polytope with the points that `violate` maximises over. */
  describe(_example: i32, _polytope: Polytope): void {}

  /** Moves `z`, an f32 in [0, 1] for each variable of the example's polytope, to a nearby point inside it. */
  repair(_example: i32, _z: usize): void {}
}
