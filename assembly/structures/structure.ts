import { JointParts } from '../features/store/joint-parts';
import { Parts } from '../features/store/parts';
import { Store } from '../features/store/store';
import { Archive } from '../numeric/archive';
import { Packet } from '../numeric/packet';
import { Ints } from '../numeric/vector';
import { Decoder } from '../predict/decoder';
import { predictor } from '../predict/predictor';
import { CostLayers } from './cost-layers';
import { Polytope } from './polytope';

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
 * The train half of a structure, and all that a solver knows of it. `scores` and the optional methods are as in `Decoder`.
 * z* is the example's true output, and z has the loss ℓᵀ(z − z*).
 */
export abstract class Structure {
  /** The relative duality gap at the last certificate. Iterative inference need only be well within it. */
  gap: f64 = 1;
  loneSite: LoneSite = LoneSite.None;
  readonly layers: CostLayers = new CostLayers();

  protected readonly store: Store;

  constructor(readonly decoder: Decoder) {
    this.store = decoder.store;
  }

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

  /** The example's last site, if examples share it and `violateWithShared` can read its scores where they lie. Otherwise −1. */
  sharedSite(_example: i32): i32 {
    return -1;
  }

  /**
   * `violate` at a `lossScale` of 1, where the scores of that site are at `shared`, and not in `scores`. It may rely on what
   * they were earlier in the stage, so the output is the most violated only if the weights are fixed. A `focus` lists
   * sites of nodes in order. Only their scores are then read, and spoilt, and the other nodes keep their part of z*.
   */
  violateWithShared(
    _example: i32,
    _scores: usize,
    _shared: usize,
    _difference: Parts,
    _longestPiece: i32,
    _focus: Ints | null,
  ): void {}

  beginStage(_areWeightsFixed: bool): void {}

  /** The loss of giving every node the commonest label, or NaN if there is no such output. */
  commonestLoss(_example: i32): f64 {
    return NaN;
  }

  /** How many places the pieces of the example's differences may span. With one, a difference is a single piece. */
  placeCount(_example: i32): i32 {
    return 1;
  }

  /** The decoder's, over the outputs that the log loss sums. */
  marginals(example: i32, scores: usize, marginals: usize): f64 {
    return this.decoder.marginals(example, scores, marginals);
  }

  logZ(example: i32, scores: usize, scratch: usize): f64 {
    return this.decoder.logZ(example, scores, scratch);
  }

  /** For a structure whose examples gain parts as training goes. Call it once they are all stored. */
  newJointParts(): JointParts | null {
    return null;
  }

  /** Gives this score to the parts that an output can gain without losing another, such as the labels of a set. */
  scoreOptionalParts(_example: i32, _scores: usize, _score: f32): void {}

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

/** The structure of this instance. */
export let structure!: Structure;

/** Each kind has a function in its exports.ts that reads its options and calls this. */
export function useStructure(chosen: Structure): void {
  structure = chosen;
  predictor.decoder = chosen.decoder;
}
