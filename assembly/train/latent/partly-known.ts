import { Parts } from '../../features/store/parts';
import { Packet } from '../../numeric/packet';
import { Row } from '../../numeric/simd';
import { Doubles, Floats, Ints } from '../../numeric/vector';
import { Polytope } from '../../structures/polytope';
import { Structure } from '../../structures/structure';

export enum Knowledge {
  Complete,
  /** The output obeys constraints. */
  Constrained,
  /** It obeys constraints and the structure's rules. */
  Ruled,
  /** It obeys the rules alone. */
  None,
}

/** Per unit of loss, what leaving the guess costs while guesses are held. Scores of a hinge model are near 1. */
const HOLD: f32 = 50;

/**
 * Another structure, whose true outputs are known only in part. Its z* is a guess at the rest: the inner structure's
 * own z*, or a mean of outputs. Its loss is the inner one on just the parts that contradict what is known.
 */
export class PartlyKnown extends Structure {
  readonly knowledge: Ints = new Ints();
  /** Keeps rivals from differing from z* where it is only a guess, so that guesses do not move the weights yet. */
  holdsGuesses: bool = false;
  /** For each example whose z* is a mean, that mean less the inner z*. */
  readonly softenings: (Parts | null)[] = [];
  private readonly fullWeights: Doubles = new Doubles();
  private readonly constraints: Packet = new Packet();
  private readonly starts: Ints = new Ints();
  private readonly mask: Floats = new Floats();
  private readonly losses: Floats = new Floats();
  private readonly augmented: Floats = new Floats();
  private readonly whole: Parts = new Parts();

  /** Reads, for each example, its `Knowledge` and where its constraints start; then a counted list of them all. */
  constructor(
    readonly inner: Structure,
    packet: Packet,
  ) {
    super(inner.decoder);
    for (let example = 0; example < this.store.exampleCount; example++) {
      this.knowledge.push(packet.int());
      this.starts.push(packet.int());
      this.softenings.push(null);
    }
    this.fullWeights.copyOf(this.store.exampleWeights.data, this.store.exampleCount);
    const words = packet.int();
    memory.copy(this.constraints.open(words), packet.take(words), Row.bytes(words));
  }

  /** Gives each unlabelled example this share of its weight. */
  weighUnlabelled(share: f64): void {
    for (let example = 0; example < this.store.exampleCount; example++) {
      if (this.knowledge[example] == Knowledge.None)
        this.store.exampleWeights[example] = share * this.fullWeights[example];
    }
  }

  isPartial(example: i32): bool {
    return this.knowledge[example] == Knowledge.Constrained || this.knowledge[example] == Knowledge.Ruled;
  }

  /** Writes −∞ over the scores that no agreeing output has. */
  clamp(example: i32, scores: usize): usize {
    if (this.isPartial(example)) this.forbid(example, scores);
    if (this.knowledge[example] != Knowledge.Constrained) this.decoder.applyRules(example, scores);
    return scores;
  }

  readTargets(packet: Packet): void {
    this.inner.readTargets(packet);
  }

  target(example: i32, parts: Parts): void {
    this.inner.target(example, parts);
    const softening = this.softenings[example];
    if (softening) parts.addAll(softening.data, softening.count, 1);
  }

  violate(example: i32, scores: usize, lossScale: f32, difference: Parts, longestPiece: i32): f64 {
    const inner = this.inner;
    inner.gap = this.gap;
    if (!this.isPartial(example)) return inner.violate(example, scores, lossScale, difference, longestPiece);
    const count = this.store.partCount(example);
    const losses = this.lossesOf(example);
    const augmented = this.augmented.copyOf(scores, count);
    Row.addScaled(augmented, losses, lossScale, count);
    inner.addLoss(example, augmented, -lossScale);
    const softening = this.softenings[example];
    if (!softening) {
      const hinge = inner.violate(example, augmented, lossScale, difference, longestPiece);
      difference.recost(this.store, losses);
      return hinge;
    }
    const hinge = inner.violate(example, augmented, lossScale, this.whole, i32.MAX_VALUE);
    difference.clear();
    difference.addAll(this.whole.data, this.whole.count, 1);
    difference.addAll(softening.data, softening.count, 1);
    difference.endPiece(0, 0, -this.whole.dot(this.store, losses));
    return max(0, hinge - softening.dot(this.store, scores));
  }

  addLoss(example: i32, scores: usize, scale: f32): void {
    if (this.isPartial(example))
      Row.addScaled(scores, this.lossesOf(example), scale, this.store.partCount(example));
    else this.inner.addLoss(example, scores, scale);
  }

  placeCount(example: i32): i32 {
    return this.inner.placeCount(example);
  }

  marginals(example: i32, scores: usize, marginals: usize): f64 {
    return this.inner.marginals(example, this.held(example, scores), marginals);
  }

  logZ(example: i32, scores: usize, scratch: usize): f64 {
    return this.inner.logZ(example, this.held(example, scores), scratch);
  }

  describe(example: i32, polytope: Polytope): void {
    this.inner.describe(example, polytope);
  }

  repair(example: i32, z: usize): void {
    this.inner.repair(example, z);
  }

  /** Scores with which the log loss holds the guesses, as `lossesOf` makes the hinge do. */
  private held(example: i32, scores: usize): usize {
    if (!this.holdsGuesses || !this.isPartial(example)) return scores;
    const count = this.store.partCount(example);
    const losses = this.lossesOf(example);
    const held = this.augmented.resize(count);
    for (let at: usize = 0; at < Row.bytes(count); at += 16)
      v128.store(
        held + at,
        f32x4.add(v128.load(scores + at), f32x4.pmin(v128.load(losses + at), f32x4.splat(0))),
      );
    return held;
  }

  /** `clamp` without the rules. */
  forbid(example: i32, scores: usize): void {
    this.constraints.seek(this.starts[example]);
    this.decoder.constrain(example, scores, this.constraints);
  }

  private lossesOf(example: i32): usize {
    const count = this.store.partCount(example);
    const mask = this.mask.zeros(count);
    const losses = this.losses.zeros(count);
    this.forbid(example, mask);
    this.inner.addLoss(example, losses, 1);
    for (let at: usize = 0; at < Row.bytes(count); at += 16) {
      const loss = v128.load(losses + at);
      const isForbidden = f32x4.lt(v128.load(mask + at), f32x4.splat(0));
      // A mistake that a layer of costs spares has a loss below 0, which holds the guess as it is.
      const ifAllowed = this.holdsGuesses
        ? f32x4.pmin(f32x4.mul(loss, f32x4.splat(-HOLD)), loss)
        : f32x4.splat(0);
      v128.store(losses + at, v128.bitselect(loss, ifAllowed, isForbidden));
    }
    return losses;
  }
}
