import { floatCount } from '../../numeric/memory';
import { Quad, Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Rule, Rules } from './rules';

/** The three rows of label scores that a word has: for a span's first word, its last, and the word after a split. */
export enum Line {
  Start,
  End,
  Split,
}

/**
 * The scores of one sentence under a grammar. A derivation scores the sum of its rules, of its symbols' labels over
 * their spans, and of their labels at its splits. A plane has a cell for each span, with the spans of one width side
 * by side, so that a quad holds four of them and one rule serves all four with plain loads.
 */
export class Chart {
  length: i32 = 0;
  stride: i32 = 0;
  planeSize: i32 = 0;
  /** A plane for each label, and one of zeros. */
  readonly spans: Floats = new Floats();
  /** A row of positions for each label, and one of zeros. */
  readonly splits: Floats = new Floats();

  /** Set by `open`: how many splits the rule has, and at the first of them its items, left width and split score. */
  count: i32 = 0;
  left: i32 = 0;
  right: i32 = 0;
  leftWidth: i32 = 0;
  split: i32 = 0;

  /** Rows of rule scores: the usual one, one that forbids all, and one for each span that `require` named. */
  private readonly ruleRows: Floats = new Floats();
  /** Where each cell's row starts. Empty without requirements. */
  private readonly rowOfCell: Ints = new Ints();
  private readonly kept: Floats = new Floats();
  /** The least and the greatest width at which each symbol has been derived so far. */
  private readonly narrowest: Ints = new Ints();
  private readonly widest: Ints = new Ints();

  constructor(readonly rules: Rules) {}

  /** Where a span comes in the order of start and then end. */
  static spanIndex(length: i32, start: i32, width: i32): i32 {
    return start * length - ((start * (start - 1)) >> 1) + width - 1;
  }

  cell(start: i32, width: i32): i32 {
    return (width - 1) * this.stride + start;
  }

  /** A vector over items has a row of blanks, which stand for missing children, and then a plane for each symbol. */
  item(symbol: i32, start: i32, width: i32): i32 {
    return this.stride + symbol * this.planeSize + this.cell(start, width);
  }

  get itemCount(): i32 {
    return floatCount(<i64>this.rules.symbolCount * this.planeSize + this.stride);
  }

  get hasRequirements(): bool {
    return this.rowOfCell.length > 0;
  }

  /** `spans` has a padded row of labels for each span, and `words`, unless it is 0, three for each word. */
  setScores(length: i32, spans: usize, ruleScores: usize, words: usize): void {
    const labels = this.rules.labelCount;
    const rowBytes = Row.bytes(Quad.pad(labels));
    this.length = length;
    this.stride = Quad.pad(length);
    this.planeSize = length * this.stride;
    const planeBytes = Row.bytes(this.planeSize);
    this.spans.zeros(floatCount(<i64>(labels + 1) * this.planeSize));
    this.splits.zeros((labels + 1) * this.stride);
    for (let start = 0; start < length; start++) {
      const first = words + 3 * rowBytes * start;
      for (let label = 0; words != 0 && label < labels; label++)
        this.splits[label * this.stride + start] = Row.get(first + rowBytes * Line.Split, label);
      for (let width = 1; start + width <= length; width++, spans += rowBytes) {
        const last = first + rowBytes * (3 * (width - 1) + Line.End);
        let cell = this.spans.at(this.cell(start, width));
        for (let label = 0; label < labels; label++, cell += planeBytes) {
          const ends = words == 0 ? <f32>0 : Row.get(first, label) + Row.get(last, label);
          store<f32>(cell, Row.get(spans, label) + ends);
        }
      }
    }
    this.ruleRows.copyOf(ruleScores, length == 0 ? 0 : this.rules.slotCount);
    this.ruleRows.push(0);
    this.rowOfCell.length = 0;
  }

  /**
   * Forbids every span that crosses this one, which makes it a node of any derivation. Over it, the rules with a
   * slot below `limit` are forbidden too, but for `count` slots that `exceptions` lists.
   */
  require(start: i32, end: i32, limit: i32, exceptions: usize, count: i32): void {
    const rows = this.ruleRows;
    const size = this.rules.slotCount + 1;
    if (!this.hasRequirements) {
      this.rowOfCell.zeros(this.planeSize);
      for (let slot = 0; slot < size; slot++) rows.push(-Infinity);
    }
    for (let inner = start + 1; inner < end; inner++) {
      for (let outer = 0; outer <= this.length; outer++) {
        if (outer < start || outer > end)
          this.rowOfCell[this.cell(min(inner, outer), abs(inner - outer))] = size;
      }
    }
    const cell = this.cell(start, end - start);
    if (this.rowOfCell[cell] == 0) {
      this.rowOfCell[cell] = rows.length;
      const copy = rows.extend(size);
      memory.copy(copy, rows.data, Row.bytes(size));
    }
    const row = rows.at(this.rowOfCell[cell]);
    const before = this.kept.copyOf(row, limit);
    for (let slot = 0; slot < limit; slot++) Row.set(row, slot, -Infinity);
    for (let i = 0; i < count; i++) {
      const slot = load<i32>(exceptions + Row.bytes(i));
      Row.set(row, slot, Row.get(before, slot));
    }
  }

  ruleScore(slot: i32, cell: i32): f32 {
    return this.ruleRows[this.rowOfCell.length == 0 ? slot : this.rowOfCell[cell] + slot];
  }

  /** A rule's scores over four cells. */
  ruleQuad(slot: i32, cell: i32): v128 {
    return this.rowOfCell.length == 0 ? v128.load32_splat(this.ruleRows.at(slot)) : this.gather(slot, cell);
  }

  /** Must come before a pass that fills items, from narrow to wide. */
  beginFilling(): void {
    this.widest.zeros(this.rules.symbolCount);
    this.narrowest.length = 0;
    for (let symbol = 0; symbol < this.rules.symbolCount; symbol++) this.narrowest.push(this.length + 1);
  }

  @inline
  noteDerived(symbol: i32, width: i32): void {
    this.narrowest[symbol] = min(this.narrowest[symbol], width);
    this.widest[symbol] = width;
  }

  /** All ones in the lanes of a quad whose spans end within the sentence. */
  fits(start: i32, width: i32): v128 {
    return i32x4.le_s(i32x4(0, 1, 2, 3), i32x4.splat(this.length - width - start));
  }

  /**
   * Finds the splits at which a rule could cover the first span of this width, and returns whether there are any.
   * From one split to the next `left` gains a stride, `right` one less a stride, and `split` one.
   */
  @inline
  open(rule: Rule, splitLabel: i32, width: i32): bool {
    if (rule.right < 0) {
      this.count = i32(rule.left < 0 ? width == 1 : this.widest[rule.left] >= width);
      this.left = rule.left < 0 ? 0 : this.item(rule.left, 0, width);
      this.right = this.leftWidth = 0;
      this.split = this.rules.labelCount * this.stride;
    } else {
      const first = max(this.narrowest[rule.left], width - this.widest[rule.right]);
      this.count = min(this.widest[rule.left], width - this.narrowest[rule.right]) - first + 1;
      this.leftWidth = first;
      this.left = this.item(rule.left, 0, first);
      this.right = this.item(rule.right, first, width - first);
      this.split = splitLabel * this.stride + first;
    }
    return this.count > 0;
  }

  private gather(slot: i32, cell: i32): v128 {
    return f32x4(
      this.ruleScore(slot, cell),
      this.ruleScore(slot, cell + 1),
      this.ruleScore(slot, cell + 2),
      this.ruleScore(slot, cell + 3),
    );
  }
}
