import { Packet } from '../../numeric/packet';
import { Records } from '../../numeric/records';

/** parent → left right. `right` is −1 in a unary rule, and `left` too in one that covers a word. */
@unmanaged
@final
export class Rule {
  parent: i32;
  left: i32;
  right: i32;
  /** Which of the rule scores it takes, or `slotCount` for none. */
  slot: i32;
}

/** A symbol of the grammar. Either label may be `labelCount`, for none. */
@unmanaged
@final
class Category {
  firstRule: i32;
  endRule: i32;
  /** The label whose score it takes over its span. */
  label: i32;
  /** The label whose score its binary rules take at their split. */
  splitLabel: i32;
}

/** A context-free grammar. The child of a unary rule has a lower number than its parent, and the root is last. */
export class Rules {
  labelCount: i32 = 0;
  slotCount: i32 = 0;
  symbolCount: i32 = 0;
  readonly symbols: Records<Category> = new Records<Category>();
  readonly productions: Records<Rule> = new Records<Rule>();

  /** Reads the counts of labels, slots, symbols and rules; then the symbols; then the rules, in order of parent. */
  read(packet: Packet): void {
    this.labelCount = packet.int();
    this.slotCount = packet.int();
    this.symbolCount = packet.int();
    const ruleCount = packet.int();
    this.symbols.words.copyOf(packet.take(4 * this.symbolCount), 4 * this.symbolCount);
    this.productions.words.copyOf(packet.take(4 * ruleCount), 4 * ruleCount);
  }

  get root(): i32 {
    return this.symbolCount - 1;
  }
}
