import { Parts } from '../../features/store/parts';
import { Archive } from '../../numeric/archive';
import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Polytope } from '../polytope';
import { LoneSite } from '../structure';
import { IndependentDecoder } from './independent-decoder';
import { LabelSets } from './label-sets';
import { Shortlists } from './shortlists';

/** The train half of `IndependentDecoder`. Each wrong label is a piece. */
export class IndependentLabels extends LabelSets {
  /** If set, `violate` gives the full bound but lists only some of the wrong labels. */
  private shortlists: Shortlists | null = null;
  private readonly augmented: Floats = new Floats();
  private readonly wrong: Ints = new Ints();
  private readonly violations: Floats = new Floats();

  constructor(decoder: IndependentDecoder) {
    super(decoder);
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

  /** The unit box. */
  describe(_example: i32, polytope: Polytope): void {
    for (let label = 0; label < this.labels; label++) {
      polytope.addPart(label);
      polytope.endVariable();
    }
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
