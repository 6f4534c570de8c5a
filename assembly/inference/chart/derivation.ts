import { Ints } from '../../numeric/vector';
import { Rule, Rules } from './rules';

const WIDTH_BITS = 10;

/** A derivation is its steps in preorder. A step is a rule and, if that is binary, the width of its left child. */
export class Step {
  static of(rule: i32, leftWidth: i32): i32 {
    return (rule << WIDTH_BITS) | leftWidth;
  }

  static rule(step: i32): i32 {
    return step >> WIDTH_BITS;
  }

  static leftWidth(step: i32): i32 {
    return step & ((1 << WIDTH_BITS) - 1);
  }
}

/** Walks down a derivation. `next` moves to an item, a symbol over a span, and `take` expands it. */
export class Walk {
  symbol: i32 = 0;
  start: i32 = 0;
  width: i32 = 0;
  private readonly pending: Ints = new Ints();

  constructor(private readonly rules: Rules) {}

  begin(symbol: i32, start: i32, width: i32): void {
    this.pending.length = 0;
    this.push(symbol, start, width);
  }

  next(): bool {
    const pending = this.pending;
    const top = pending.length - 3;
    if (top < 0) return false;
    this.symbol = pending[top];
    this.start = pending[top + 1];
    this.width = pending[top + 2];
    pending.length = top;
    return true;
  }

  take(step: i32): Rule {
    const rule = this.rules.productions[Step.rule(step)];
    const leftWidth = rule.right < 0 ? this.width : Step.leftWidth(step);
    if (rule.right >= 0) this.push(rule.right, this.start + leftWidth, this.width - leftWidth);
    if (rule.left >= 0) this.push(rule.left, this.start, leftWidth);
    return rule;
  }

  private push(symbol: i32, start: i32, width: i32): void {
    const item = this.pending.extend(3);
    store<i32>(item, symbol);
    store<i32>(item, start, 4);
    store<i32>(item, width, 8);
  }
}
