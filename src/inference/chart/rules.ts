// A grammar as assembly/inference/chart/ takes it, and the derivations that come back.

import { LimitError } from '../../../bindings/errors';
import type { PacketWriter } from '../../../bindings/packet';

/** Parsing takes time in the cube of the length. */
export const MAX_WORDS = 400;
export const MAX_LABELS = 1000;
export const MAX_RULES = 100_000;

/** For a child, a label or a slot that is absent. */
export const NONE = -1;
const WIDTH_BITS = 10;

export interface ChartRule {
  readonly parent: number;
  /** A rule without children covers one word. */
  readonly left: number;
  readonly right: number;
  /** Which of the rule scores it takes. */
  readonly slot: number;
}

export interface ChartSymbol {
  /** The label that it shows, and takes the span scores of. */
  readonly label: number;
  /** The label whose scores its splits take. */
  readonly splitLabel: number;
  readonly rules: ChartRule[];
}

/** A rule over a span. */
export interface Item {
  readonly rule: ChartRule;
  readonly start: number;
  readonly end: number;
  /** Where the right child starts, if there is one. */
  readonly split: number;
  /** The index of the item above, or `NONE`. */
  readonly above: number;
}

/** Where a span comes in the order of start and then end. */
export const spanIndex = (length: number, start: number, end: number): number =>
  start * length - (start * (start - 1)) / 2 + end - start - 1;

export const stepOf = (rule: number, leftWidth = 0): number => (rule << WIDTH_BITS) | leftWidth;

export function checkLimit(found: number, limit: number, what: string): void {
  if (found > limit) throw new LimitError(`a grammar may have ${limit} ${what}, and this one has more`);
}

/** The child of a unary rule must come before its parent, and the root last. */
export class ChartRules {
  readonly rules: readonly ChartRule[];

  constructor(
    readonly symbols: readonly ChartSymbol[],
    readonly labelCount: number,
    readonly slotCount: number,
  ) {
    this.rules = symbols.flatMap(({ rules }) => rules);
  }

  write(packet: PacketWriter): void {
    const { labelCount, slotCount } = this;
    const orElse = (value: number, none: number): number => (value === NONE ? none : value);
    packet.ints([labelCount, slotCount, this.symbols.length, this.rules.length]);
    let first = 0;
    for (const { label, splitLabel, rules } of this.symbols) {
      packet.ints([first, first + rules.length, orElse(label, labelCount), orElse(splitLabel, labelCount)]);
      first += rules.length;
    }
    for (const { parent, left, right, slot } of this.rules)
      packet.ints([parent, left, right, orElse(slot, slotCount)]);
  }

  /** The items, in preorder, of the derivation of a span that `steps` begins with: one for each step. */
  unfold(steps: Int32Array, from: number, to: number): Item[] {
    const items: Item[] = [];
    const pending = [{ start: from, end: to, above: NONE }];
    for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
      const { start, end } = next;
      const step = steps[items.length];
      const rule = this.rules[step >> WIDTH_BITS];
      const split = rule.right === NONE ? end : start + (step & ((1 << WIDTH_BITS) - 1));
      const above = items.push({ rule, start, end, split, above: next.above }) - 1;
      if (rule.right !== NONE) pending.push({ start: split, end, above });
      if (rule.left !== NONE) pending.push({ start, end: split, above });
    }
    return items;
  }

  /**
   * The trees that the items make once symbols without a label give way to their children. `nodeOf` makes a node
   * around a list that is filled later, and `leavesOf` what stands for a word.
   */
  assemble<Node>(
    items: readonly Item[],
    nodeOf: (label: number, children: Node[], item: Item) => Node,
    leavesOf: (position: number) => Node[],
  ): Node[] {
    const top: Node[] = [];
    const lists: Node[][] = [];
    for (const item of items) {
      const { label } = this.symbols[item.rule.parent];
      const outer = item.above === NONE ? top : lists[item.above];
      const inner = label === NONE ? outer : [];
      if (label !== NONE) outer.push(nodeOf(label, inner, item));
      if (item.rule.left === NONE) inner.push(...leavesOf(item.start));
      lists.push(inner);
    }
    return top;
  }
}
