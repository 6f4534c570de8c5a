import { Parts } from '../../features/store/parts';
import { refuse } from '../../host';
import { Chart, Line } from '../../inference/chart/chart';
import { Cky } from '../../inference/chart/cky';
import { Step } from '../../inference/chart/derivation';
import { Forest } from '../../inference/chart/forest';
import { Rules } from '../../inference/chart/rules';
import { Packet } from '../../numeric/packet';
import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Polytope } from '../polytope';
import { Structure } from '../structure';
import { GrammarDecoder, Refusal } from './decoder';

const MAX_VARIABLES = 100_000;

/** The train half of `GrammarDecoder`. The loss counts the labelled spans that only one of two derivations has. */
export class Grammar extends Structure {
  private readonly rules: Rules;
  private readonly cky: Cky;
  private readonly forest: Forest;
  /** The true derivations, end to end, and where each starts. */
  private readonly truth: Ints = new Ints();
  private readonly truthStarts: Ints = new Ints();
  private readonly guess: Ints = new Ints();
  private readonly listed: Parts = new Parts();
  private readonly scratch: Floats = new Floats();
  /** Linked lists of the edges that lead to each item. Entry 2·edge + 1 is for its left child, the next for its right. */
  private readonly lastUses: Ints = new Ints();
  private readonly earlierUses: Ints = new Ints();

  constructor(private readonly parser: GrammarDecoder) {
    super(parser);
    this.rules = parser.rules;
    this.cky = parser.cky;
    this.forest = new Forest(parser.cky);
  }

  /** Reads a counted derivation for each example. */
  readTargets(packet: Packet): void {
    this.truth.length = this.truthStarts.length = 0;
    for (let example = 0; example < this.store.exampleCount; example++) {
      const count = packet.int();
      this.truthStarts.push(this.truth.length);
      this.truth.append(packet.take(count), count);
    }
  }

  target(example: i32, parts: Parts): void {
    parts.clear();
    this.list(example, this.truth.at(this.truthStarts[example]), 1, parts);
  }

  violate(example: i32, scores: usize, lossScale: f32, difference: Parts, _longestPiece: i32): f64 {
    const store = this.store;
    const augmented = this.scratch.copyOf(scores, store.partCount(example));
    difference.clear();
    if (store.nodeCount(example) == 0) return 0;
    this.addLoss(example, augmented, lossScale);
    this.parser.setScores(example, augmented);
    if (!isFinite(this.cky.run())) return Infinity;
    this.guess.length = 0;
    this.cky.trace(this.rules.root, 0, this.parser.chart.length, this.guess);
    this.target(example, difference);
    this.list(example, this.guess.data, -1, difference);
    difference.merge(store, this.scratch.zeros(store.partCount(example)));
    let loss = 0;
    for (let i = 0; i < difference.count; i++)
      loss += i32(Parts.at(difference.data, i).site > this.ruleSite(example));
    if (difference.count > 0) difference.endPiece(0, 0, loss);
    return max(0, lossScale * difference.loss - difference.dot(store, scores));
  }

  /** ℓ is 1 for a labelled span that is wrong, and −1 for one that is right. */
  addLoss(example: i32, scores: usize, scale: f32): void {
    const end = scores + Row.bytes(this.store.partCount(example));
    if (end == scores) return;
    for (let at = this.parser.spansIn(example, scores); at < end; at += 16)
      v128.store(at, f32x4.add(v128.load(at), f32x4.splat(scale)));
    this.target(example, this.listed);
    for (let i = 0; i < this.listed.count; i++) {
      const part = Parts.at(this.listed.data, i);
      if (part.site > this.ruleSite(example))
        Row.bump(scores, this.store.site(part.site).offset + part.state, -2 * scale);
    }
  }

  /** A variable for each edge of the forest, and a row for each item: it is derived as often as it is used. */
  describe(example: i32, polytope: Polytope): void {
    const forest = this.buildForest(example);
    this.lastUses.zeros(this.parser.chart.itemCount);
    this.earlierUses.zeros(1);
    for (let first = 0, end = 0; first < forest.edges.length; first = end) {
      end = forest.endOfItem(first);
      for (let index = first; index < end; index++) {
        const edge = forest.edges[index];
        this.listed.clear();
        this.listStep(example, edge.step, edge.start, edge.width, 1, this.listed);
        for (let i = 0; i < this.listed.count; i++) {
          const part = Parts.at(this.listed.data, i);
          polytope.addPart(this.store.site(part.site).offset + part.state);
        }
        polytope.addTerm(polytope.endVariable(), 1);
        this.noteUse(edge.left);
        this.noteUse(edge.right);
      }
      for (let use = this.lastUses[forest.edges[first].item]; use > 0; use = this.earlierUses[use])
        polytope.addTerm((use - 1) >> 1, -1);
      polytope.endRow(f32(first == 0));
    }
  }

  repair(example: i32, z: usize): void {
    this.buildForest(example).normalise(z);
  }

  private buildForest(example: i32): Forest {
    this.parser.setScores(example, this.scratch.zeros(this.store.partCount(example)));
    if (!this.forest.build(MAX_VARIABLES)) refuse(Refusal.LargePolytope, example, MAX_VARIABLES);
    return this.forest;
  }

  private noteUse(item: i32): void {
    this.earlierUses.push(this.lastUses[item]);
    this.lastUses[item] = this.earlierUses.length - 1;
  }

  private ruleSite(example: i32): i32 {
    return this.store.firstSite(example) + this.store.nodeCount(example);
  }

  private list(example: i32, derivation: usize, amount: f32, parts: Parts): void {
    const walk = this.cky.walk;
    const length = this.store.nodeCount(example);
    walk.begin(this.rules.root, 0, length);
    for (; length > 0 && walk.next(); derivation += 4) {
      walk.take(load<i32>(derivation));
      this.listStep(example, load<i32>(derivation), walk.start, walk.width, amount, parts);
    }
  }

  private listStep(example: i32, step: i32, start: i32, width: i32, amount: f32, parts: Parts): void {
    const rule = this.rules.productions[Step.rule(step)];
    const category = this.rules.symbols[rule.parent];
    const first = this.store.firstSite(example) + start;
    const ruleSite = this.ruleSite(example);
    if (rule.slot < this.rules.slotCount) parts.add(ruleSite, rule.slot, amount);
    if (rule.right >= 0)
      parts.add(first + Step.leftWidth(step), Line.Split * this.parser.stride + category.splitLabel, amount);
    if (category.label == this.rules.labelCount) return;
    parts.add(first, Line.Start * this.parser.stride + category.label, amount);
    parts.add(first + width - 1, Line.End * this.parser.stride + category.label, amount);
    parts.add(
      ruleSite + 1 + Chart.spanIndex(this.store.nodeCount(example), start, width),
      category.label,
      amount,
    );
  }
}
