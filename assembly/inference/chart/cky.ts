import { Quad, Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Chart } from './chart';
import { Step, Walk } from './derivation';

/** The best derivation of every item: best(A, i, j) = span(A, i, j) + max of rule + split + best(B, i, k) + best(C, k, j). */
export class Cky {
  readonly best: Floats = new Floats();
  readonly walk: Walk;
  /** The result of `listSteps`. A value leaves out the score of the item's own span. */
  readonly steps: Ints = new Ints();
  readonly values: Floats = new Floats();

  constructor(readonly chart: Chart) {
    this.walk = new Walk(chart.rules);
  }

  /** Returns the best score of the root, which is not finite if there is no derivation. */
  run(): f64 {
    const chart = this.chart;
    if (chart.length == 0) return -Infinity;
    Row.fill(this.best.resize(chart.itemCount), 0, chart.stride);
    chart.beginFilling();
    for (let width = 1; width <= chart.length; width++) this.fill(width);
    return this.best[chart.item(chart.rules.root, 0, chart.length)];
  }

  /** Lists the first steps of the item's derivations, and returns the index of the best. */
  listSteps(symbol: i32, start: i32, width: i32): i32 {
    const chart = this.chart;
    const category = chart.rules.symbols[symbol];
    let chosen = 0;
    this.steps.length = this.values.length = 0;
    for (let index = category.firstRule; index < category.endRule; index++) {
      const rule = chart.rules.productions[index];
      if (!chart.open(rule, category.splitLabel, width)) continue;
      const own = chart.ruleScore(rule.slot, chart.cell(start, width));
      for (let i = 0; i < chart.count; i++) {
        const left = this.best[chart.left + start + i * chart.stride];
        const right = this.best[chart.right + start + i * (1 - chart.stride)];
        const value = left + right + chart.splits[chart.split + start + i] + own;
        if (!(value > -Infinity)) continue;
        this.steps.push(Step.of(index, chart.leftWidth + i));
        this.values.push(value);
        if (value > this.values[chosen]) chosen = this.values.length - 1;
      }
    }
    return chosen;
  }

  /** Appends the best derivation of an item whose score is finite. */
  trace(symbol: i32, start: i32, width: i32, derivation: Ints): void {
    this.walk.begin(symbol, start, width);
    this.finishWalk(derivation);
  }

  /** Appends the best derivations of the items that `walk` has yet to reach. */
  finishWalk(derivation: Ints): void {
    const walk = this.walk;
    while (walk.next()) {
      const chosen = this.listSteps(walk.symbol, walk.start, walk.width);
      derivation.push(this.steps[chosen]);
      walk.take(this.steps[chosen]);
    }
  }

  private fill(width: i32): void {
    const chart = this.chart;
    const rules = chart.rules;
    const count = Quad.pad(chart.length - width + 1);
    const cell = chart.cell(0, width);
    const none = f32x4.splat(-Infinity);
    for (let symbol = 0; symbol < rules.symbolCount; symbol++) {
      const category = rules.symbols[symbol];
      const row = this.best.at(chart.item(symbol, 0, width));
      Row.fill(row, -Infinity, count);
      for (let index = category.firstRule; index < category.endRule; index++) {
        const rule = rules.productions[index];
        if (chart.open(rule, category.splitLabel, width)) this.apply(rule.slot, row, cell, count);
      }
      const spans = chart.spans.at(category.label * chart.planeSize + cell);
      let top = none;
      for (let start = 0; start < count; start += 4) {
        const sum = f32x4.add(v128.load(row + Row.bytes(start)), v128.load(spans + Row.bytes(start)));
        v128.store(row + Row.bytes(start), sum);
        top = f32x4.pmax(top, v128.bitselect(sum, none, chart.fits(start, width)));
      }
      if (v128.any_true(f32x4.gt(top, none))) chart.noteDerived(symbol, width);
    }
  }

  /** Raises a row of items to what the open rule gives them, eight spans at a time. */
  @inline
  private apply(slot: i32, row: usize, cell: i32, count: i32): void {
    const chart = this.chart;
    const rowBytes = Row.bytes(chart.stride);
    for (let start = 0; start < count; start += 8, row += 32) {
      let left = this.best.at(chart.left + start);
      let right = this.best.at(chart.right + start);
      let split = chart.splits.at(chart.split + start);
      const end = split + Row.bytes(chart.count);
      let low = f32x4.splat(-Infinity);
      if (start + 4 == count) {
        for (; split < end; split += 4, left += rowBytes, right += 4 - rowBytes)
          low = Cky.raise(low, left, right, split);
      } else {
        let high = low;
        for (; split < end; split += 4, left += rowBytes, right += 4 - rowBytes) {
          low = Cky.raise(low, left, right, split);
          high = Cky.raise(high, left + 16, right + 16, split + 16);
        }
        high = f32x4.add(high, chart.ruleQuad(slot, cell + start + 4));
        v128.store(row, f32x4.pmax(v128.load(row, 16), high), 16);
      }
      v128.store(row, f32x4.pmax(v128.load(row), f32x4.add(low, chart.ruleQuad(slot, cell + start))));
    }
  }

  private static raise(top: v128, left: usize, right: usize, split: usize): v128 {
    return f32x4.pmax(top, f32x4.add(f32x4.add(v128.load(left), v128.load(right)), v128.load(split)));
  }
}
