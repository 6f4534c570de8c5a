import { Store } from '../../features/store/store';
import { refuse } from '../../host';
import { Chart } from '../../inference/chart/chart';
import { Cky } from '../../inference/chart/cky';
import { Cover } from '../../inference/chart/cover';
import { InsideOutside } from '../../inference/chart/inside-outside';
import { NBestParses } from '../../inference/chart/n-best';
import { Rules } from '../../inference/chart/rules';
import { Packet } from '../../numeric/packet';
import { Quad, Row } from '../../numeric/simd';
import { Doubles, Ints } from '../../numeric/vector';
import { Decoder } from '../../predict/decoder';
import { RULE_TABLE, SPAN_TABLE, WORD_TABLE } from './grammar-sites';

export enum Refusal {
  NoDerivation,
  LargePolytope,
}

/** Comes first in an output that is a cover, and no derivation. */
const FALLBACK = -1;

/**
 * A derivation of a sentence. An example's sites are its words, each with a line of labels for every `Line`; one
 * site with the rules; and its spans, in order of start and then end.
 * An example without words has no sites.
 */
export class GrammarDecoder extends Decoder {
  readonly stride: i32;
  readonly chart: Chart;
  readonly cky: Cky;
  private readonly sums: InsideOutside;
  private readonly ranking: NBestParses;
  private readonly cover: Cover;
  /**
   * That a span must appear cannot be said by forbidding parts, so such requirements are kept here. Those on
   * `ownScores` last until the next input; those on a copy, until its marginals have been taken.
   */
  private readonly requirements: Ints = new Ints();
  private lastingCount: i32 = 0;
  private ownScores: usize = 0;

  /** The symbols from `firstWhole` on are whole constituents, of which a fallback may be made. */
  constructor(
    store: Store,
    readonly rules: Rules,
    private readonly firstWhole: i32,
  ) {
    super(store);
    const chart = new Chart(rules);
    const cky = new Cky(chart);
    this.stride = Quad.pad(rules.labelCount);
    this.chart = chart;
    this.cky = cky;
    this.sums = new InsideOutside(chart);
    this.ranking = new NBestParses(cky);
    this.cover = new Cover(cky);
    store.table(WORD_TABLE).setShape(3, rules.labelCount);
    store.table(RULE_TABLE).setShape(1, rules.slotCount);
    store.table(SPAN_TABLE).setShape(1, rules.labelCount);
  }

  decode(example: i32, scores: usize, output: Ints): f64 {
    this.setScores(example, scores);
    const score = this.cky.run();
    output.length = 0;
    if (isFinite(score)) this.cky.trace(this.rules.root, 0, this.chart.length, output);
    if (!this.isUnderivable(score)) return score;
    output.push(FALLBACK);
    return this.cover.run(this.firstWhole, output);
  }

  nBest(example: i32, scores: usize, n: i32, outputs: Ints, outputScores: Doubles): f64 {
    this.setScores(example, scores);
    const best = this.ranking.run(n, outputs, outputScores);
    if (!this.isUnderivable(best)) return best;
    const score = this.decode(example, scores, outputs);
    if (n > 0) outputScores.push(score);
    return score;
  }

  marginals(example: i32, scores: usize, marginals: usize): f64 {
    const logZ = this.logZ(example, scores, 0);
    Row.fill(marginals, 0, this.store.partCount(example));
    if (isFinite(logZ))
      this.sums.addMarginals(this.spansIn(example, marginals), this.rulesIn(example, marginals), marginals);
    return logZ;
  }

  logZ(example: i32, scores: usize, _scratch: usize): f64 {
    this.setScores(example, scores);
    const logZ = this.sums.sum();
    if (this.isUnderivable(logZ)) refuse(Refusal.NoDerivation, example, 0);
    this.requirements.length = this.lastingCount;
    return logZ;
  }

  applyRules(_example: i32, scores: usize): void {
    this.ownScores = scores;
    this.requirements.length = this.lastingCount = 0;
  }

  /** Reads a count of words, which hold the arguments of `Chart.require` for each span: start, end, limit, list. */
  constrain(_example: i32, scores: usize, packet: Packet): void {
    const count = packet.int();
    this.requirements.append(packet.take(count), count);
    if (scores == this.ownScores) this.lastingCount = this.requirements.length;
  }

  setScores(example: i32, scores: usize): void {
    const length = this.store.nodeCount(example);
    const words = this.requirements;
    this.chart.setScores(length, this.spansIn(example, scores), this.rulesIn(example, scores), scores);
    for (let at = 0; at < words.length; at += 4 + words[at + 3])
      this.chart.require(words[at], words[at + 1], words[at + 2], words.at(at + 4), words[at + 3]);
  }

  spansIn(example: i32, parts: usize): usize {
    return this.rulesIn(example, parts) + Row.bytes(Quad.pad(this.rules.slotCount));
  }

  private rulesIn(example: i32, parts: usize): usize {
    return parts + Row.bytes(3 * this.stride * this.store.nodeCount(example));
  }

  private isUnderivable(score: f64): bool {
    return score == -Infinity && !this.chart.hasRequirements;
  }
}
