import { Parts } from '../../features/store/parts';
import { Arcs } from '../../inference/trees/arcs';
import { Relations } from '../../inference/trees/n-best';
import { Exp } from '../../numeric/exp';
import { Quad, Row } from '../../numeric/simd';
import { Floats } from '../../numeric/vector';
import { ArcFeatures } from './arc-features';
import { Group } from './arc-templates';

/** A word's sites: as a dependent right of its head, left of it, or of the root; as a head, in the first two ways. */
export const DEPENDENT_SITES = 3;
export const WORD_SITES = 5;
/** An arc's site has a state that it always uses, and one for each class of distance. */
export const ARC_STATES = 4;
/** A less probable arc adds nothing to the marginals of its relations. */
const UNLIKELY: f64 = 1e-20;

/**
 * The first-order parts of one sentence. The score of an arc with a relation is that of the arc, plus those of the
 * relation at its two words. So a relation costs an arc one addition, and no attributes. The sites are those of each
 * word, and then for each word an arc from each head, with that from the root in the place of the word itself.
 */
export class LabelledArcs extends Relations {
  length: i32 = 0;
  /** A copy of the sentence's scores, with padding forbidden. */
  scores: usize = 0;
  readonly stride: i32;
  private readonly copy: Floats = new Floats();
  private readonly zeros: Floats = new Floats();
  /** The results of `logSumExp`. */
  private readonly shares: Floats = new Floats();
  private shareSum: f32 = 0;

  constructor(count: i32) {
    super();
    this.count = count;
    this.stride = Quad.pad(count);
    this.zeros.zeros(this.stride);
    this.shares.zeros(this.stride);
  }

  static addSites(features: ArcFeatures, length: i32): void {
    for (let word = 1; word <= length; word++) {
      for (let site = 0; site < WORD_SITES; site++) {
        const group = site < DEPENDENT_SITES ? Group.Dependent : Group.Head;
        features.addSite(group, word, word, word + (site % DEPENDENT_SITES));
      }
    }
    for (let word = 1; word <= length; word++) {
      for (let place = 1; place <= length; place++) {
        const head = place == word ? 0 : place;
        features.addSite(Group.Arc, head, word, head);
      }
    }
  }

  /** The site of an arc, among those of a sentence of this length. */
  static arcSite(length: i32, word: i32, head: i32): i32 {
    return (WORD_SITES + word - 1) * length + (head == 0 ? word : head) - 1;
  }

  /** Distances of 1, of 2 to 4, and of more. */
  static distanceState(a: i32, b: i32): i32 {
    return 1 + i32(abs(a - b) > 1) + i32(abs(a - b) > 4);
  }

  open(length: i32, scores: usize, partCount: i32): void {
    this.length = length;
    this.scores = this.copy.copyOf(scores, partCount);
    for (let site = 0; site < WORD_SITES * length; site++)
      Row.forbidPadding(this.row(this.scores, site), this.count);
  }

  /** The row of one of the words' sites, in a vector over the parts. */
  row(parts: usize, site: i32): usize {
    return parts + Row.bytes(site * this.stride);
  }

  /** The states of an arc, in a vector over the parts. */
  quad(parts: usize, word: i32, head: i32): usize {
    return this.row(parts, WORD_SITES * this.length) + Row.bytes(ARC_STATES * this.arcIndex(word, head));
  }

  /** Lists an amount of an arc with its relation. */
  list(firstSite: i32, word: i32, head: i32, relation: i32, amount: f32, parts: Parts): void {
    const site = firstSite + LabelledArcs.arcSite(this.length, word, head);
    parts.add(site, 0, amount);
    parts.add(site, LabelledArcs.distanceState(word, head), amount);
    this.listRelation(firstSite, word, head, relation, amount, parts);
  }

  listRelation(firstSite: i32, word: i32, head: i32, relation: i32, amount: f32, parts: Parts): void {
    parts.add(firstSite + LabelledArcs.dependentSite(word, head), relation, amount);
    if (head > 0) parts.add(firstSite + LabelledArcs.headSite(word, head), relation, amount);
  }

  /** Scores each arc with its best relation or, if `sums`, with log Σ exp over its relations. */
  collapse(arcs: Arcs, sums: bool): void {
    arcs.reset(this.length, -Infinity);
    for (let word = 1; word <= this.length; word++) {
      for (let head = 0; head <= this.length; head++)
        if (head != word) arcs.set(word, head, this.collapseArc(word, head, sums));
    }
  }

  @inline
  collapseArc(word: i32, head: i32, sums: bool): f64 {
    const quad = this.quad(this.scores, word, head);
    const own = <f64>Row.get(quad, 0) + Row.get(quad, LabelledArcs.distanceState(word, head));
    if (own == -Infinity) return own;
    return own + (sums ? this.logSumExp(word, head) : <f64>this.top(word, head));
  }

  /** Adds the arcs' probabilities to a vector over the parts, each shared out among its relations. */
  spread(probabilities: Arcs, parts: usize): void {
    for (let word = 1; word <= this.length; word++) {
      for (let head = 0; head <= this.length; head++) {
        const probability = probabilities.get(word, head);
        if (head == word || !(probability > UNLIKELY)) continue;
        const quad = this.quad(parts, word, head);
        Row.set(quad, 0, <f32>probability);
        Row.set(quad, LabelledArcs.distanceState(word, head), <f32>probability);
        this.logSumExp(word, head);
        const scale = <f32>probability / this.shareSum;
        for (let end = 0; end <= i32(head > 0); end++) {
          const site = end == 0 ? LabelledArcs.dependentSite(word, head) : LabelledArcs.headSite(word, head);
          Row.addScaled(this.row(parts, site), this.shares.data, scale, this.stride);
        }
      }
    }
  }

  score(word: i32, head: i32, relation: i32): f64 {
    return Row.get(this.dependentRow(word, head), relation) + Row.get(this.headRow(word, head), relation);
  }

  best(word: i32, head: i32): i32 {
    const top = <f64>this.top(word, head);
    const dependent = this.dependentRow(word, head);
    const governor = this.headRow(word, head);
    let relation = 0;
    while (relation < this.count - 1 && Row.get(dependent, relation) + Row.get(governor, relation) != top)
      relation++;
    return relation;
  }

  private arcIndex(word: i32, head: i32): i32 {
    return (word - 1) * this.length + (head == 0 ? word : head) - 1;
  }

  private static dependentSite(word: i32, head: i32): i32 {
    return WORD_SITES * (word - 1) + (head == 0 ? 2 : i32(word < head));
  }

  private static headSite(word: i32, head: i32): i32 {
    return WORD_SITES * (head - 1) + DEPENDENT_SITES + i32(word < head);
  }

  private dependentRow(word: i32, head: i32): usize {
    return this.row(this.scores, LabelledArcs.dependentSite(word, head));
  }

  private headRow(word: i32, head: i32): usize {
    return head == 0 ? this.zeros.data : this.row(this.scores, LabelledArcs.headSite(word, head));
  }

  private top(word: i32, head: i32): f32 {
    const dependent = this.dependentRow(word, head);
    const governor = this.headRow(word, head);
    let top = f32x4.splat(-Infinity);
    for (let at: usize = 0, end = Row.bytes(this.stride); at < end; at += 16)
      top = f32x4.pmax(top, f32x4.add(v128.load(dependent + at), v128.load(governor + at)));
    return Quad.max(top);
  }

  /** log Σ exp over an arc's relations. Its terms, but for a common factor, are left in `shares`. */
  private logSumExp(word: i32, head: i32): f64 {
    const dependent = this.dependentRow(word, head);
    const governor = this.headRow(word, head);
    const top = this.top(word, head);
    if (this.count == 1) {
      this.shares[0] = this.shareSum = 1;
      return top;
    }
    let sum = f32x4.splat(0);
    for (let at: usize = 0, end = Row.bytes(this.stride); at < end; at += 16) {
      const score = f32x4.add(v128.load(dependent + at), v128.load(governor + at));
      const share = Exp.quad(f32x4.sub(score, f32x4.splat(top)));
      v128.store(this.shares.data + at, share);
      sum = f32x4.add(sum, share);
    }
    this.shareSum = Quad.sum(sum);
    return top + Math.log(this.shareSum);
  }
}
