import { Exp } from '../../numeric/exp';
import { Log } from '../../numeric/log';
import { Quad, Row } from '../../numeric/simd';
import { Doubles, Ints } from '../../numeric/vector';
import { LabelSetDecoder } from './decoder';
import { NBestSets } from './n-best';

/** Labels without edges: each is present if it scores above 0. */
export class IndependentDecoder extends LabelSetDecoder {
  private readonly ranking: NBestSets = new NBestSets();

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

  nBest(example: i32, scores: usize, n: i32, outputs: Ints, outputScores: Doubles): f64 {
    const best = this.decode(example, scores, outputs);
    if (!isFinite(best)) return best;
    const losses = this.ranking.run(scores, this.absences(example, scores), this.labels, n, outputs);
    outputScores.length = 0;
    for (let rank = 0; rank < min(n, losses.length); rank++) outputScores.push(best - losses[rank]);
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

  /** The lanes of a quad that are not padding. */
  private inside(first: i32): v128 {
    return i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(this.labels - first));
  }
}
