import { type ChartRule, ChartRules, type ChartSymbol, NONE, stepOf } from '../../inference/chart/rules';
import { isStack, Kind, PARTIAL, type Production, type Use, WORD } from './productions';

/** What the chart scores a span with. A label that a stack repeats has a column for each time, so that the loss counts each. */
interface Column {
  readonly label: number;
  readonly repeat: number;
}

/**
 * Turns productions into the chart's symbols, which are numbers and so cannot clash with a label. They are, in
 * order: the word; phrases and their first children; each stack and its lower parts; the tops of stacks; the root.
 * A production's slot is its index.
 */
export class Symbols {
  readonly columns: Column[] = [];
  readonly chart: ChartRules;
  /** The first of the tops. */
  readonly firstWhole: number;
  readonly #symbols: ChartSymbol[] = [];
  readonly #ids = new Map<string, number>();
  readonly #columnIds = new Map<string, number>();
  readonly #slots: Map<string, number>;
  readonly #ruleOfSlot: number[] = [];
  readonly #firstRules: number[] = [];

  constructor(readonly productions: readonly Production[]) {
    this.#slots = new Map(productions.map((production, slot) => [production.join(), slot]));
    this.#addRule(this.#symbol(`${WORD}`), NONE, NONE, NONE);
    const lower = productions.map(([kind, ...ids]) => {
      if (kind <= Kind.root) return this.#stack(ids);
      const partial = this.#symbol(`partial ${ids[0]}`, NONE, this.#column(ids[0], 0));
      return kind === Kind.partial ? partial : this.#stack([ids[0]]);
    });
    this.firstWhole = this.#symbols.length;
    const top = (label: number): number => this.#symbol(`top ${label}`);
    productions.forEach(([kind, ...ids], slot) => {
      if (kind === Kind.child) this.#addRule(top(ids[ids.length - 1]), lower[slot], NONE, slot);
      if (kind <= Kind.root) return;
      const left = ids[1] === PARTIAL ? this.#symbol(`partial ${ids[0]}`) : top(ids[1]);
      this.#addRule(lower[slot], left, top(ids[2]), slot);
    });
    const root = this.#symbol('root');
    for (const [slot, [kind]] of productions.entries())
      if (kind === Kind.root) this.#addRule(root, lower[slot], NONE, slot);
    this.chart = new ChartRules(this.#symbols, this.columns.length, productions.length);
    for (const [index, { parent, slot }] of this.chart.rules.entries()) {
      this.#firstRules[parent] ??= index;
      if (slot !== NONE) this.#ruleOfSlot[slot] = index;
    }
  }

  slotOf(production: Production): number | undefined {
    return this.#slots.get(production.join());
  }

  /** The derivation of uses that all have a slot. */
  stepsOf(uses: readonly Use[]): number[] {
    const steps: number[] = [];
    for (const { production, leftWidth } of uses) {
      let rule = this.#ruleOfSlot[this.slotOf(production) as number];
      steps.push(stepOf(rule, leftWidth));
      // Each symbol down a stack has one rule, and so has the word; a phrase's is the next use.
      const below = isStack(production) ? production.length - (production[1] === WORD ? 1 : 2) : 0;
      for (let i = 0; i < below; i++) {
        rule = this.#firstRules[this.chart.rules[rule].left];
        steps.push(stepOf(rule));
      }
    }
    return steps;
  }

  #column(label: number, repeat: number): number {
    const key = `${label} ${repeat}`;
    if (!this.#columnIds.has(key)) this.#columnIds.set(key, this.columns.push({ label, repeat }) - 1);
    return this.#columnIds.get(key) as number;
  }

  #symbol(key: string, label = NONE, splitLabel = NONE): number {
    if (!this.#ids.has(key)) this.#ids.set(key, this.#symbols.push({ label, splitLabel, rules: [] }) - 1);
    return this.#ids.get(key) as number;
  }

  #stack(ids: readonly number[]): number {
    const known = this.#ids.get(ids.join());
    if (known !== undefined) return known;
    const [label, lower] = [ids[ids.length - 1], ids.slice(0, -1)];
    const below = lower.length === 0 ? NONE : this.#stack(lower);
    const column = this.#column(label, lower.filter((id) => id === label).length);
    const symbol = this.#symbol(ids.join(), column, below === NONE ? column : NONE);
    if (below !== NONE) this.#addRule(symbol, below, NONE, NONE);
    return symbol;
  }

  #addRule(parent: number, left: number, right: number, slot: number): void {
    const rule: ChartRule = { parent, left, right, slot };
    this.#symbols[parent].rules.push(rule);
  }
}
