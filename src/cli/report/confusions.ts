import type { Pair } from './views/types';

type Label = Pair[0];

export interface Confusion {
  readonly pair: Pair;
  readonly count: number;
}

export interface Matrix {
  /** Those of the rows, and of the columns. */
  readonly labels: readonly Label[];
  /** How many more there are. If any, they share a last row and column, whose corner counts only mistakes. */
  readonly pooled: number;
  /** A row for each true label. */
  readonly counts: readonly (readonly number[])[];
}

/** Counts how often each true label met each predicted one. */
export class Confusions {
  readonly #rows = new Map<Label, Map<Label, number>>();

  add([truth, guess]: Pair): void {
    const row = this.#rows.get(truth) ?? new Map<Label, number>();
    this.#rows.set(truth, row.set(guess, (row.get(guess) ?? 0) + 1));
  }

  /** Commonest first. */
  mistakes(): Confusion[] {
    return this.#all()
      .filter(({ pair }) => pair[0] !== pair[1])
      .sort((a, b) => b.count - a.count);
  }

  /** Keeps the `size` labels that are in the most mistakes, in sorted order with `null` last. */
  matrix(size: number): Matrix {
    const all = this.#all();
    const loads = new Map<Label, { wrong: number; total: number }>();
    for (const { pair, count } of all) {
      for (const label of pair) {
        const { wrong = 0, total = 0 } = loads.get(label) ?? {};
        loads.set(label, { wrong: wrong + (pair[0] === pair[1] ? 0 : count), total: total + count });
      }
    }
    const kept = [...loads]
      .sort(([, a], [, b]) => b.wrong - a.wrong || b.total - a.total)
      .slice(0, loads.size > size + 1 ? size : undefined)
      .map(([label]) => label);
    const labels = [
      ...kept.filter((label) => label !== null).sort(new Intl.Collator('en', { numeric: true }).compare),
      ...kept.filter((label) => label === null),
    ];
    const pooled = loads.size - labels.length;
    const length = labels.length + Math.sign(pooled);
    const counts = Array.from({ length }, () => new Array<number>(length).fill(0));
    const indices = new Map(labels.map((label, index) => [label, index]));
    for (const { pair, count } of all) {
      const [row, column] = pair.map((label) => indices.get(label) ?? labels.length);
      if (row < labels.length || pair[0] !== pair[1]) counts[row][column] += count;
    }
    return { labels, pooled, counts };
  }

  #all(): Confusion[] {
    return [...this.#rows].flatMap(([truth, row]) =>
      Array.from(row, ([guess, count]): Confusion => ({ pair: [truth, guess], count })),
    );
  }
}
