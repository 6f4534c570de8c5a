import { Parts } from '../../features/store/parts';
import { Store } from '../../features/store/store';
import { SubsetSums } from '../../inference/shared/subset-sums';
import { Archive } from '../../numeric/archive';
import { Exp } from '../../numeric/exp';
import { Log } from '../../numeric/log';
import { floatCount } from '../../numeric/memory';
import { Quad, Row } from '../../numeric/simd';
import { Doubles, Floats, Ints } from '../../numeric/vector';
import { Polytope } from '../polytope';
import { LoneSite } from '../structure';
import { LabelSets } from './label-sets';
import { Shortlists } from './shortlists';

/** Labels without edges: each is present if it scores above 0, and each wrong one is a piece. */
export class IndependentLabels extends LabelSets {
  /** If set, `violate` gives the full bound but lists only some of the wrong labels. */
  private shortlists: Shortlists | null = null;
  private readonly augmented: Floats = new Floats();
  private readonly wrong: Ints = new Ints();
  private readonly violations: Floats = new Floats();
  private readonly flips: SubsetSums = new SubsetSums();

  constructor(store: Store, labels: i32) {
    super(store, labels);
    this.loneSite = LoneSite.AnyStates;
  }

  /** Only for a solver that needs no more of `violate` than a bound and some pieces that are violated. */
  shortlist(size: i32): void {
    this.shortlists = new Shortlists(this.store.exampleCount, this.labels, size);
  }

  placeCount(example: i32): i32 {
    const shortlists = this.shortlists;
    return shortlists ? shortlists.placeCount(example) : this.labels;
  }

  transfer(example: i32, archive: Archive): void {
    const shortlists = this.shortlists;
    if (shortlists) archive.vector<i32>(shortlists.lists[example]);
  }

  violate(example: i32, scores: usize, lossScale: f32, difference: Parts, _longestPiece: i32): f64 {
    const hinge = this.findWrong(example, scores, lossScale);
    const shortlists = this.shortlists;
    const site = this.store.firstSite(example);
    const end = this.truthStarts[example + 1];
    if (shortlists) shortlists.choose(example, this.wrong, this.violations);
    difference.clear();
    for (let i = 0, next = this.truthStarts[example]; i < this.wrong.length; i++) {
      const label = this.wrong[i];
      while (next < end && this.truth[next] < label) next++;
      const isMissed = next < end && this.truth[next] == label;
      const place = shortlists ? shortlists.placeOf(example, label) : label;
      difference.add(site, label, isMissed ? 1 : -1);
      difference.endPiece(place, place, this.lossOf(example, label, isMissed));
    }
    return hinge;
  }

  decode(example: i32, scores: usize, output: Ints): f64 {
    const absences = this.absences(example, scores);
    let score: f64 = 0;
    output.zeros(this.outputWords);
    for (let first = 0; first < this.labels; first += 4) {
      const present = v128.load(scores + Row.bytes(first));
      const absent = absences == 0 ? f32x4.splat(0) : v128.load(absences + Row.bytes(first));
      const best = f32x4.pmax(present, absent);
      output[first >> 5] |=
        i32x4.bitmask(f32x4.gt(v128.and(present, this.inside(first)), absent)) << (first & 31);
      score += Quad.wideSum(Quad.wideProduct(v128.and(best, this.inside(first)), f32x4.splat(1)));
    }
    return score;
  }

  /** Changing a label costs the size of its score, so the next outputs are the sets of changes that cost least. */
  nBest(example: i32, scores: usize, n: i32, outputs: Ints, outputScores: Doubles): f64 {
    const best = this.decode(example, scores, outputs);
    if (!isFinite(best)) return best;
    const absences = this.absences(example, scores);
    const words = this.outputWords;
    const flips = this.flips;
    flips.clear();
    for (let label = 0; label < this.labels; label++)
      flips.add(label, abs(Row.get(scores, label) - (absences == 0 ? 0 : Row.get(absences, label))));
    outputScores.length = 0;
    if (n > 0) outputScores.push(best);
    while (outputScores.length < n && flips.next()) {
      const start = outputs.length;
      outputs.resize(floatCount(<i64>start + words));
      memory.copy(outputs.at(start), outputs.data, Row.bytes(words));
      for (let i = 0; i < flips.subset.length; i++) LabelSets.flip(outputs.at(start), flips.subset[i]);
      outputScores.push(best - flips.sum);
    }
    return best;
  }

  /** With e = exp(−|present − absent|), the likelier state has the probability 1/(1 + e). */
  marginals(example: i32, scores: usize, marginals: usize): f64 {
    const absences = this.absences(example, scores);
    const one = f32x4.splat(1);
    let logZ = f64x2.splat(0);
    if (absences != 0) Row.fill(marginals + (absences - scores), 0, this.stride);
    for (let first = 0; first < this.labels; first += 4) {
      const present = v128.load(scores + Row.bytes(first));
      const absent = absences == 0 ? f32x4.splat(0) : v128.load(absences + Row.bytes(first));
      const odds = Exp.quad(f32x4.neg(f32x4.abs(f32x4.sub(present, absent))));
      const sum = f32x4.add(one, odds);
      const probability = f32x4.div(v128.bitselect(one, odds, f32x4.gt(present, absent)), sum);
      v128.store(marginals + Row.bytes(first), v128.and(probability, this.inside(first)));
      // Rounding 1 + e loses most of a small e, which thousands of labels would add up.
      const softplus = f32x4.add(Log.quad(sum), f32x4.div(f32x4.sub(odds, f32x4.sub(sum, one)), sum));
      logZ = f64x2.add(
        logZ,
        Quad.wideProduct(v128.and(f32x4.pmax(present, absent), this.inside(first)), one),
      );
      logZ = f64x2.add(logZ, Quad.wideProduct(v128.and(softplus, this.inside(first)), one));
    }
    return Quad.wideSum(logZ);
  }

  /** The unit box. */
  describe(_example: i32, polytope: Polytope): void {
    for (let label = 0; label < this.labels; label++) {
      polytope.addPart(label);
      polytope.endVariable();
    }
  }

  /** The lanes of a quad that are not padding. */
  @inline
  private inside(first: i32): v128 {
    return i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(this.labels - first));
  }

  /** Lists the labels that gain by being wrong, ascending, with their gains, and returns the sum of those. */
  private findWrong(example: i32, scores: usize, lossScale: f32): f64 {
    const gains = this.augmented.copyOf(scores, this.stride);
    this.addLoss(example, gains, lossScale);
    Row.forbidPadding(gains, this.labels);
    // A true label that scores exactly 0 is left out, as `decode` would.
    for (let i = this.truthStarts[example]; i < this.truthStarts[example + 1]; i++) {
      const gain = -Row.get(gains, this.truth[i]);
      Row.set(gains, this.truth[i], gain == 0 && lossScale == 0 ? f32.MIN_NORMAL_VALUE : gain);
    }
    let sum: f64 = 0;
    this.wrong.length = this.violations.length = 0;
    for (let first = 0; first < this.labels; first += 4) {
      // A NaN is listed too, so that an overflow shows.
      const isRight = f32x4.le(v128.load(gains + Row.bytes(first)), f32x4.splat(0));
      for (let lanes = i32x4.bitmask(isRight) ^ 15; lanes != 0; lanes &= lanes - 1) {
        const label = first + ctz(lanes);
        this.wrong.push(label);
        this.violations.push(Row.get(gains, label));
        sum += Row.get(gains, label);
      }
    }
    return sum;
  }
}
