import { Exp } from '../../numeric/exp';
import { Log } from '../../numeric/log';
import { Quad, Row } from '../../numeric/simd';
import { Doubles, Floats } from '../../numeric/vector';
import { Chart, Line } from './chart';

/** A term this far below the largest of its sum is left out, and so is an item with a smaller probability. */
const NEGLIGIBLE_EXPONENT: f32 = -25;
const NEGLIGIBLE_MASS: f32 = 1e-12;

/** What a sweep does with the terms of a row of items. */
enum Pass {
  Max,
  Sum,
  Share,
}

/**
 * Sums over derivations. Inside scores are logs in f64, so that no size of score costs precision. On the way down
 * each item shares its probability out among its steps, in proportion to their terms of its inside sum.
 */
export class InsideOutside {
  private readonly inside: Doubles = new Doubles();
  private readonly masses: Floats = new Floats();
  private readonly splitMasses: Floats = new Floats();
  private readonly ruleMasses: Doubles = new Doubles();
  /** For the row at hand: each item's largest term, and its sum over that or, for `Share`, its mass over the sum. */
  private readonly tops: Doubles = new Doubles();
  private readonly sums: Floats = new Floats();

  constructor(private readonly chart: Chart) {}

  /** Returns log Z, which is not finite if there is no derivation. */
  sum(): f64 {
    const chart = this.chart;
    const rules = chart.rules;
    if (chart.length == 0) return -Infinity;
    this.inside.zeros(chart.itemCount);
    chart.beginFilling();
    for (let width = 1; width <= chart.length; width++) {
      for (let symbol = 0; symbol < rules.symbolCount; symbol++) {
        this.sumRow(symbol, width);
        const row = chart.item(symbol, 0, width);
        const spans = rules.symbols[symbol].label * chart.planeSize + chart.cell(0, width);
        for (let start = 0; start + width <= chart.length; start++) {
          if ((start & 3) == 0) v128.store(this.sums.at(start), Log.quad(v128.load(this.sums.at(start))));
          const total = this.tops[start] + this.sums[start] + chart.spans[spans + start];
          this.inside[row + start] = total;
          if (total > -Infinity) chart.noteDerived(symbol, width);
        }
      }
    }
    return this.inside[chart.item(rules.root, 0, chart.length)];
  }

  /** After a finite `sum`, adds the expected use of each score to vectors laid out as for `Chart.setScores`. */
  addMarginals(spans: usize, ruleCounts: usize, words: usize): void {
    const chart = this.chart;
    const rules = chart.rules;
    const length = chart.length;
    const rowBytes = Row.bytes(Quad.pad(rules.labelCount));
    this.masses.zeros(chart.itemCount);
    this.splitMasses.zeros(chart.splits.length);
    this.ruleMasses.zeros(rules.slotCount + 1);
    this.masses[chart.item(rules.root, 0, length)] = 1;
    for (let width = length; width > 0; width--) {
      for (let symbol = rules.root; symbol >= 0; symbol--) {
        const row = this.masses.at(chart.item(symbol, 0, width));
        if (Row.max(row, Quad.pad(length - width + 1)) < NEGLIGIBLE_MASS) continue;
        const label = rules.symbols[symbol].label;
        this.sumRow(symbol, width);
        for (let start = 0; start < this.sums.length; start++) {
          const mass = Row.get(row, start);
          this.sums[start] = mass < NEGLIGIBLE_MASS ? 0 : mass / this.sums[start];
          if (mass < NEGLIGIBLE_MASS || label == rules.labelCount) continue;
          Row.bump(spans + rowBytes * Chart.spanIndex(length, start, width), label, mass);
          if (words == 0) continue;
          Row.bump(words + rowBytes * (3 * start + Line.Start), label, mass);
          Row.bump(words + rowBytes * (3 * (start + width - 1) + Line.End), label, mass);
        }
        this.sweep(Pass.Share, symbol, width);
      }
    }
    for (let slot = 0; slot < rules.slotCount; slot++) Row.bump(ruleCounts, slot, <f32>this.ruleMasses[slot]);
    for (let at = 1; words != 0 && at < length; at++) {
      for (let label = 0; label < rules.labelCount; label++)
        Row.bump(
          words + rowBytes * (3 * at + Line.Split),
          label,
          this.splitMasses[label * chart.stride + at],
        );
    }
  }

  private sumRow(symbol: i32, width: i32): void {
    const count = Quad.pad(this.chart.length - width + 1);
    this.sums.zeros(count);
    this.tops.resize(count);
    for (let start = 0; start < count; start++) this.tops[start] = -Infinity;
    this.sweep(Pass.Max, symbol, width);
    this.sweep(Pass.Sum, symbol, width);
  }

  private sweep(pass: Pass, symbol: i32, width: i32): void {
    const chart = this.chart;
    const category = chart.rules.symbols[symbol];
    for (let index = category.firstRule; index < category.endRule; index++) {
      const rule = chart.rules.productions[index];
      if (!chart.open(rule, category.splitLabel, width)) continue;
      for (let start = 0; start < this.sums.length; start += 4) this.visit(pass, rule.slot, start, width);
    }
  }

  /** The open rule's terms for four spans. */
  @inline
  private visit(pass: Pass, slot: i32, start: i32, width: i32): void {
    const chart = this.chart;
    const stride = chart.stride;
    const inside = this.inside.data;
    const tops = this.tops.at(start);
    const own = chart.ruleQuad(slot, chart.cell(start, width));
    const shares = v128.load(this.sums.at(start));
    const isWanted = pass == Pass.Share ? f32x4.gt(shares, f32x4.splat(0)) : chart.fits(start, width);
    let topLow = v128.load(tops);
    let topHigh = v128.load(tops, 16);
    let total = f32x4.splat(0);
    let left = chart.left + start;
    let right = chart.right + start;
    let split = chart.split + start;
    const end = v128.any_true(isWanted) ? split + chart.count : split;
    for (; split < end; split++, left += stride, right += 1 - stride) {
      const atSplit = v128.load(chart.splits.at(split));
      const leftAt = inside + 2 * Row.bytes(left);
      const rightAt = inside + 2 * Row.bytes(right);
      const low = InsideOutside.term(leftAt, rightAt, Quad.low(atSplit), Quad.low(own));
      const high = InsideOutside.term(leftAt + 16, rightAt + 16, Quad.high(atSplit), Quad.high(own));
      if (pass == Pass.Max) {
        topLow = f64x2.pmax(topLow, low);
        topHigh = f64x2.pmax(topHigh, high);
        continue;
      }
      const exponent = v128.shuffle<i64>(
        f32x4.demote_f64x2_zero(f64x2.sub(low, topLow)),
        f32x4.demote_f64x2_zero(f64x2.sub(high, topHigh)),
        0,
        2,
      );
      const counts = v128.and(isWanted, f32x4.gt(exponent, f32x4.splat(NEGLIGIBLE_EXPONENT)));
      if (!v128.any_true(counts)) continue;
      let amount = v128.and(Exp.quad(exponent), counts);
      if (pass == Pass.Share) {
        amount = f32x4.mul(amount, shares);
        InsideOutside.add(this.masses.at(left), amount);
        InsideOutside.add(this.masses.at(right), amount);
        InsideOutside.add(this.splitMasses.at(split), amount);
      }
      total = f32x4.add(total, amount);
    }
    v128.store(tops, topLow);
    v128.store(tops, topHigh, 16);
    if (pass == Pass.Share) this.ruleMasses[slot] += Quad.sum(total);
    else InsideOutside.add(this.sums.at(start), total);
  }

  private static term(left: usize, right: usize, split: v128, rule: v128): v128 {
    return f64x2.add(f64x2.add(v128.load(left), v128.load(right)), f64x2.add(split, rule));
  }

  @inline
  private static add(target: usize, amount: v128): void {
    v128.store(target, f32x4.add(v128.load(target), amount));
  }
}
